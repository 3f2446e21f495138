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

    void aHardCaseKeepsItsRule_data()
    {
        QTest::addColumn<int>("seed");
        QTest::addColumn<int>("rule");
        QTest::addColumn<int>("percentMissed");
        QTest::newRow("opened while one partition is stuck") << 10289 << int(NotOkWhileStale) << 0;
        QTest::newRow("other partitions overtake the stuck one") << 10064 << int(RightBacklog) << 10;
        QTest::newRow("a burst in many transactions between two refreshes") << 10486 << int(RightBacklog) << 10;
        QTest::newRow("a flood that shows early in search") << 20244 << int(RightTimeToClear) << 10;
        QTest::newRow("a poll that begins late") << 10018 << int(RightTimeToClear) << 10;
        QTest::newRow("a throttled join is late and not lost") << 11045 << int(RightDiagnosis) << 0;
        QTest::newRow("a hot key that polls merge away") << 11108 << int(NoFalseAlarm) << 0;
    }

    void aHardCaseKeepsItsRule()
    {
        QFETCH(int, seed);
        QFETCH(int, rule);
        QFETCH(int, percentMissed);
        Scoreboard board;
        board.add(simulate(scenarioOf(seed)));
        const Scoreboard::Count count = board.total(static_cast<Rule>(rule));
        QVERIFY(count.judged > 50);
        QVERIFY2(100 * count.missed <= percentMissed * count.judged, qPrintable(board.text()));
    }
};

JOINWATCH_SUITE(ScoreboardTest)
#include "scoreboard_test.moc"
