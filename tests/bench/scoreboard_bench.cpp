#include "tests/scoreboard/judge/scoreboard.h"
#include "tests/scoreboard/simulated/simulation.h"
#include "tests/support/suite.h"

#include <QTest>
#include <QTextStream>

using namespace joinwatch;

/// JoinWatch's answers against the truth, on syncs that share no logic with it. See docs/scoreboard.md.
class ScoreboardBench : public QObject
{
    Q_OBJECT

private slots:
    void simulated()
    {
        QTextStream out(stdout);
        if (qEnvironmentVariableIsSet("JOINWATCH_TRACE")) {
            out << traceOf(simulate(scoreboard::scenarioOf(qEnvironmentVariableIntValue("JOINWATCH_TRACE")), true));
            return;
        }
        const int first = qEnvironmentVariable("JOINWATCH_FIRST_SEED", "1000000").toInt();
        const int count = qEnvironmentVariable("JOINWATCH_SEEDS", "1035").toInt();
        scoreboard::Scoreboard board;
        for (int seed = first; seed < first + count; ++seed) {
            board.add(simulate(scoreboard::scenarioOf(seed)));
        }
        out << board.text();
    }
};

JOINWATCH_SUITE(ScoreboardBench)
#include "scoreboard_bench.moc"
