#include "tests/scoreboard/judge/scoreboard.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch::scoreboard;

/// The scoreboard's truth against arithmetic, and its judge against answers that are wrong on purpose.
class ScoreboardRigTest : public QObject
{
    Q_OBJECT

    /// Asks for 20 + 2 × 8 documents a second, and can write 200.
    static Scenario shop(SyncKind sync, const Fault &fault = {})
    {
        return {.products = 40'000,
                .changesPerSecond = {20, 2, 0, 0},
                .deleteShare = 0,
                .sync = sync,
                .speed = 200,
                .pollPeriod = sync == SyncKind::Polling ? 10 : 0,
                .partitions = sync == SyncKind::Partitioned ? 4 : 1,
                .fault = fault};
    }

    static Fault burstOf(double documents)
    {
        return {.kind = FaultKind::Burst, .table = Sellers, .from = 100, .until = 101, .size = documents};
    }

    static bool isAbout(double value, double expected, double share)
    {
        return std::abs(value - expected) <= share * expected;
    }

    /// Gives one answer in each second from 1 to `until`.
    static Scoreboard scoreOf(const Scenario &scenario, int until, const std::function<Answer(int second)> &answerAt)
    {
        World world(scenario);
        world.runUntil(until);
        std::vector<Answer> answers;
        for (int second = 1; second <= until; ++second) {
            answers.push_back(answerAt(second));
            answers.back().second = second;
        }
        Scoreboard board;
        board.add(judge(world, answers, std::nullopt));
        return board;
    }

    static void addSyncRows()
    {
        QTest::addColumn<SyncKind>("sync");
        for (int sync = 0; sync < syncKindCount; ++sync) {
            QTest::newRow(qPrintable(nameOf(static_cast<SyncKind>(sync)))) << static_cast<SyncKind>(sync);
        }
    }

private slots:
    void behindIsTheAgeOfTheOldestChangeThatADocumentLacks_data() { addSyncRows(); }
    void behindIsTheAgeOfTheOldestChangeThatADocumentLacks()
    {
        QFETCH(SyncKind, sync);
        World world(shop(sync, burstOf(20'000)));
        for (const int second : {50, 130, 170, 400}) {
            world.runUntil(second);
            const Database &database = world.database();
            std::map<std::tuple<int, int, Version>, double> commitTimes;
            for (const Change &change : database.log()) {
                commitTimes.try_emplace({change.table, change.key, change.version}, change.committed);
            }
            double oldest = second;
            for (const int product : database.liveProducts()) {
                const Document document = world.index().searchable(product);
                for (const Table table : {Products, Sellers}) {
                    const auto next = commitTimes.find({table, database.keyOf(table, product), document[table] + 1});
                    if (next != commitTimes.end() && (table == Products || document[Products] != 0)) {
                        oldest = std::min(oldest, next->second);
                    }
                }
            }
            QCOMPARE(world.truths()[second].behind, second - oldest);
        }
    }

    void everySyncKeepsUpWithTheOrdinaryLoad_data() { addSyncRows(); }
    void everySyncKeepsUpWithTheOrdinaryLoad()
    {
        QFETCH(SyncKind, sync);
        World world(shop(sync));
        world.runUntil(300);
        const double worst = std::ranges::max(world.truths(), {}, &Truth::behind).behind;
        QVERIFY2(worst > world.scenario().pollPeriod && worst < world.scenario().warningDelay(),
                 qPrintable(QString::number(worst)));
    }

    void aDeadSyncFallsBehindByASecondEachSecond_data() { addSyncRows(); }
    void aDeadSyncFallsBehindByASecondEachSecond()
    {
        QFETCH(SyncKind, sync);
        World world(shop(sync, {.kind = FaultKind::Dead, .from = 102}));
        world.runUntil(402);
        QVERIFY(isAbout(world.truths().back().behind, 300, 0.02));
        QVERIFY(isAbout(static_cast<double>(world.truths().back().queue.fewestDocuments), 300 * 36, 0.2));
    }

    void aBurstClearsAtTheSpeedThatTheLoadLeaves()
    {
        World world(shop(SyncKind::Rereading, burstOf(30'000)));
        world.runUntil(101);
        const Outcome outcome = judge(world, {{.second = 101}}, std::nullopt);
        QVERIFY(isAbout(static_cast<double>(outcome.answers.front().truth.queue.fewestDocuments), 30'000, 0.02));
        QVERIFY(isAbout(outcome.answers.front().clearsIn, 30'000.0 / (200 - 36), 0.08));
    }

    void theThrottledSyncHoldsTriggeredWritesToTheirLimit()
    {
        Scenario scenario = shop(SyncKind::Throttled, burstOf(30'000));
        scenario.speed = 2500;
        World world(scenario);
        world.runUntil(120);
        QVERIFY(isAbout(static_cast<double>(world.truths().back().queue.fewestDocuments), 30'000 - 19'500 + 320, 0.05));
    }

    void aRestartedSyncRepeatsWorkBeforeItGoesOn()
    {
        World world(shop(SyncKind::Rereading, {.kind = FaultKind::Restart, .from = 300, .until = 320, .size = 250}));
        world.runUntil(500);
        const auto repeating = std::ranges::count_if(world.truths(), &Truth::isRepeating);
        QVERIFY(isAbout(static_cast<double>(repeating), 250.0 * 36 / 200, 0.2));
        QVERIFY(isAbout(world.truths()[350].behind, 50, 0.05));
        QVERIFY(world.truths().back().behind < 5);
    }

    void aDroppedJoinIsLostAndNotLate_data() { addSyncRows(); }
    void aDroppedJoinIsLostAndNotLate()
    {
        QFETCH(SyncKind, sync);
        World world(shop(sync, {.kind = FaultKind::DroppedJoin, .table = Sellers, .from = 100, .size = 1}));
        world.runUntil(200);
        QCOMPARE(world.truths()[160].lostForLong, 0);
        QVERIFY(world.truths()[170].lostForLong > 0);
        QVERIFY(world.truths().back().behind < world.scenario().warningDelay());
    }

    void alwaysSayingOkMissesEveryStaleSecond()
    {
        const Scoreboard board = scoreOf(shop(SyncKind::Rereading, {.kind = FaultKind::Dead, .from = 100}), 260,
                                         [](int) { return Answer{.status = "ok", .diagnosis = "healthy"}; });
        QVERIFY(isAbout(board.total(NotOkWhileStale).missed, 100, 0.03));
        for (const Rule rule : {RightDiagnosis, RightBacklog, RightStop}) {
            QVERIFY(board.total(rule).missed >= 97);
        }
        QCOMPARE(board.total(NoFalseAlarm).missed, 0);
    }

    void theTrueStoryOfAStopMissesNothing()
    {
        const Scoreboard board =
            scoreOf(shop(SyncKind::Rereading, {.kind = FaultKind::Dead, .from = 100}), 260, [](int second) {
                return second <= 110 ? Answer{.status = "ok", .diagnosis = "healthy"}
                                     : Answer{.status = "critical", .diagnosis = "sync_stopped", .stoppedSince = 103};
            });
        for (const Rule rule :
             {NotOkWhileStale, NoFalseAlarm, RightDiagnosis, NoFalsePromise, RightStop, SteadyStory}) {
            QVERIFY(board.total(rule).judged > 0);
            QCOMPARE(board.total(rule).missed, 0);
        }
    }

    void alarmsThatComeAndGoAreFalseAndFlap()
    {
        const Scoreboard board = scoreOf(shop(SyncKind::Merging), 104, [](int second) {
            return second % 10 == 0 ? Answer{.status = "critical", .diagnosis = "sync_stopped"}
                                    : Answer{.status = "ok", .diagnosis = "healthy"};
        });
        QCOMPARE(board.total(NoFalseAlarm).judged, 100);
        QCOMPARE(board.total(NoFalseAlarm).missed, 10);
        QCOMPARE(board.total(SteadyStory).missed, 19);
    }
};

JOINWATCH_SUITE(ScoreboardRigTest)
#include "scoreboard_rig_test.moc"
