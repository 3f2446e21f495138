#include "tests/scoreboard/judge/scoreboard.h"
#include "tests/scoreboard/simulated/simulation.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch::scoreboard;

/// A few of the scoreboard's scenarios, held to the rule that allows no miss. See docs/scoreboard.md.
class ScoreboardTest : public QObject
{
    Q_OBJECT

private slots:
    void noSyncWithAnyFaultIsOkWhileSearchIsStale()
    {
        Scoreboard board;
        for (int seed = 0; seed < syncKindCount * faultKindCount; ++seed) {
            const Outcome outcome = simulate(scenarioOf(seed));
            for (const JudgedAnswer &judged : outcome.answers) {
                QVERIFY2(
                    judged.marks[NotOkWhileStale] != false,
                    qPrintable(
                        QString("Ok in second %1 of %2").arg(judged.answer.second).arg(describe(outcome.scenario))));
            }
            board.add(outcome);
        }
        QVERIFY(board.total(NotOkWhileStale).judged > 1000);
        // Never saying ok would keep the first rule too.
        const Scoreboard::Count alarms = board.total(NoFalseAlarm);
        QVERIFY2(alarms.missed < alarms.judged / 10, qPrintable(board.text()));
    }
};

JOINWATCH_SUITE(ScoreboardTest)
#include "scoreboard_test.moc"
