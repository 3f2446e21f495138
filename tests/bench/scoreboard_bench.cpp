#include "tests/lab/require.h"
#include "tests/scoreboard/judge/scoreboard.h"
#include "tests/scoreboard/served/served_run.h"
#include "tests/scoreboard/served/served_scenarios.h"
#include "tests/scoreboard/simulated/simulation.h"
#include "tests/support/suite.h"

#include <QTextStream>

using namespace joinwatch;

/// JoinWatch's answers against the truth, on syncs that share no logic with it. See docs/scoreboard.md.
class ScoreboardBench : public QObject
{
    Q_OBJECT

    static int firstSeed() { return qEnvironmentVariable("JOINWATCH_FIRST_SEED", "1000000").toInt(); }
    static bool traces() { return qEnvironmentVariableIsSet("JOINWATCH_TRACE"); }

    static void add(const scoreboard::Outcome &outcome, scoreboard::Scoreboard &board)
    {
        board.add(outcome);
        if (traces()) {
            QTextStream(stdout) << traceOf(outcome) << '\n';
        }
    }

private slots:
    void simulated()
    {
        const int count = qEnvironmentVariable("JOINWATCH_SEEDS", traces() ? "1" : "1035").toInt();
        scoreboard::Scoreboard board;
        for (int seed = firstSeed(); seed < firstSeed() + count; ++seed) {
            add(simulate(scoreboard::scenarioOf(seed), traces()), board);
        }
        QTextStream(stdout) << board.text();
    }

    void served()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        LAB_REQUIRE_OPENSEARCH();
        const lab::MysqlServer mysql(lab::Flavour::MySql);
        const lab::OpenSearchServer search;

        const scoreboard::ServedRun run = serve(scoreboard::servedScenarios(firstSeed()), mysql, search);
        scoreboard::Scoreboard board;
        for (const scoreboard::Outcome &outcome : run.outcomes) {
            add(outcome, board);
        }
        QTextStream(stdout) << board.text();
        qInfo("The servers were at most %.1f s behind the truth", run.worstLag);
        QVERIFY2(run.worstLag < 5, "The machine could not keep up, so these figures mean nothing.");
        QCOMPARE(run.departures, 0);
    }
};

JOINWATCH_SUITE(ScoreboardBench)
#include "scoreboard_bench.moc"
