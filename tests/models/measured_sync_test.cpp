#include "models/analysis/replay.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch {

using namespace std::chrono_literals;
using test::Scenario;

/// What is made of polls, the probe and CloudMonitor.
class MeasuredSyncTest : public QObject
{
    Q_OBJECT

    static Scenario::Traffic usual() { return {.primary = 9, .triggered = 8}; }

    static Scenario calmShop(bool isWatched = true)
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, usual(), 250, isWatched);
        return scenario;
    }

    /// The sync writes `delivered` a second, and the probe sees every join on time but for what `alter` changes.
    static void read(Scenario &scenario, Seconds length, qint64 delivered,
                     const std::function<void(JoinReading &)> &alter)
    {
        for (const Time end = scenario.now + length; scenario.now < end;) {
            scenario.run(1s, {.primary = usual().primary, .triggered = usual().triggered, .delivered = delivered});
            for (const int role : {Scenario::items, Scenario::sellers, Scenario::brands}) {
                JoinReading reading{
                    .time = scenario.now, .role = role, .arrived = {3, 2s}, .delay = 1s, .compared = 100};
                alter(reading);
                scenario.observation.apply({.readings = {reading}});
            }
        }
    }

    /// No change of sellers has arrived since `oldest`.
    static std::function<void(JoinReading &)> waitsSince(Time oldest)
    {
        return [oldest](JoinReading &reading) {
            if (const Seconds age = reading.time - oldest; reading.role == Scenario::sellers) {
                reading = {reading.time, reading.role, 1s, {3, age + 1s}, {9, age}};
            }
        };
    }

private slots:
    void aSelfHostedSyncGetsABacklogASpeedAndATimeToClear()
    {
        for (const bool wasWatched : {true, false}) {
            Scenario scenario = calmShop(wasWatched);
            scenario.commit(Scenario::brands, 420, 76'522);
            scenario.sync(2min, usual(), 250, wasWatched);
            scenario.sync(5s, usual(), 250);
            const Analysis analysis = scenario.analysis();
            QCOMPARE(analysis.status, Status::Critical);
            QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ThrottledByFanout);
            QCOMPARE(analysis.verdict.suspect->table, Scenario::brands);
            QCOMPARE(analysis.verdict.suspect->documents, 76'522);
            QCOMPARE(qRound64(*analysis.backlog.documents), scenario.queued());
            QCOMPARE(analysis.backlog.speed, 250.0);
            QCOMPARE(qRound(analysis.backlog.clearsIn->count()), qRound(scenario.queued() / (250.0 - 17)));
            QCOMPARE(analysis.backlog.basis, wasWatched ? Basis::Measured : Basis::Estimated);
            QVERIFY(analysis.verdict.action.startsWith("Wait"));
        }
    }

    void aLoadThatBypassedTheSyncIsNotBlamedForALaterQueue()
    {
        Scenario scenario = calmShop(false);
        scenario.run(20s, {.primary = 25'000});
        scenario.sync(5min, usual(), 250, false);
        const Time burst = scenario.now;
        scenario.commit(Scenario::brands, 420, 76'522);
        scenario.sync(2min, usual(), 250, false);
        scenario.sync(5s, usual(), 250);
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ThrottledByFanout);
        QCOMPARE(analysis.verdict.suspect->table, Scenario::brands);
        QCOMPARE(analysis.backlog.began, burst);
        QCOMPARE(qRound64(*analysis.backlog.documents), scenario.queued());
        QVERIFY(!analysis.replay->at(burst - 1min)->isKnown);
    }

    void theFirstRowsOfABurstDoNotProveThatItIsDone()
    {
        Scenario scenario = calmShop(false);
        const Time burst = scenario.now;
        scenario.commit(Scenario::brands, 80, 53'000);
        scenario.sync(30s, usual(), 250, false);
        // All that was sampled of its second has arrived, and what came after it has not.
        read(scenario, 5s, 250, [&](JoinReading &reading) {
            reading = {reading.time, reading.role, 1s, {3, reading.time - burst}};
            if (reading.role != Scenario::brands) {
                reading.waiting = {9, reading.time - burst - 1s};
            }
        });
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ThrottledByFanout);
        QCOMPARE(qRound(*analysis.backlog.documents), 53'000 - 35 * (250 - 17));
    }

    void aBurstIsNotTakenForDoneBetweenTwoReadings()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 80, 53'000);
        // Its first row has arrived, and the others are too young to show a queue.
        read(scenario, 1s, 250, [](JoinReading &reading) {
            if (reading.role == Scenario::brands) {
                reading = {reading.time, reading.role, 1s, {1, 900ms}, {7, 900ms}};
            }
        });
        for (int second = 2; second <= 4; ++second) {
            scenario.run(1s, {.primary = usual().primary, .triggered = usual().triggered, .delivered = 250});
            QCOMPARE(qRound(*scenario.analysis().backlog.documents), 53'000 - second * (250 - 17));
        }
    }

    void aBatchThatIsWrittenInAnyOrderShrinksWhileItsOldestChangeWaits()
    {
        for (const bool wasWatched : {true, false}) {
            Scenario scenario = calmShop(wasWatched);
            const Time oldest = scenario.now - 2s;
            scenario.commit(Scenario::sellers, 20, 24'000);
            if (!wasWatched) {
                scenario.run(40s, usual());
            }
            read(scenario, wasWatched ? 45s : 5s, 250, waitsSince(oldest));
            const Backlog backlog = scenario.analysis().backlog;
            QVERIFY(std::abs(*backlog.documents - (24'000 - 45 * (250 - 17))) < 500);
            QCOMPARE(backlog.speed, 250.0);
            QCOMPARE(backlog.basis, wasWatched ? Basis::Measured : Basis::Estimated);

            read(scenario, 15s, 250, waitsSince(oldest));
            read(scenario, 3s, 250, waitsSince(oldest + 1s));
            QVERIFY(std::abs(*scenario.analysis().backlog.documents - (24'000 - 63 * (250 - 17))) < 500);
        }
    }

    void theLastArrivalsOfAQueueDoNotMakeTheNextChangesLate()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 80, 50 * (250 - 17));
        scenario.sync(51s, usual(), 250);
        read(scenario, 2s, 0, [](JoinReading &reading) { reading.delay = 40s; });
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::ThrottledByFanout);
        QVERIFY(scenario.analysis().backlog.clearsSoon());
        read(scenario, 1s, 0, [](JoinReading &) {});
        QCOMPARE(scenario.analysis().backlog.status, Status::Ok);
    }

    void aLaterQueueDoesNotRewriteAnEarlierOne()
    {
        Scenario scenario = calmShop();
        const Time burst = scenario.now;
        scenario.commit(Scenario::brands, 80, 60 * (250 - 17));
        read(scenario, 60s, 250, [&](JoinReading &reading) {
            if (const Seconds age = reading.time - burst; reading.role != Scenario::items) {
                reading = {reading.time, reading.role, 1s, {3, age + 1s}, {9, age}};
            }
        });
        read(scenario, 1min, usual().primary + usual().triggered, [](JoinReading &) {});
        const auto primaryDelayThen = [&] {
            return scenario.analysis().replay->at(burst + 50s)->delay.primary;
        };
        QVERIFY(primaryDelayThen() < 5);

        // Changes that arrive out of order put all in doubt for as long again before them.
        const Time second = scenario.now;
        read(scenario, 150s, 100, [&](JoinReading &reading) {
            if (const Seconds age = reading.time - second; reading.role == Scenario::sellers) {
                reading = {reading.time, reading.role, 1s, {3, age / 2 + 1s}, {3, age / 2}, {6, age}};
            }
        });
        QVERIFY(primaryDelayThen() < 5);
    }

    void aSyncThatAlwaysHasWorkInHandDoesNotJoinTwoQueues()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 80, 20'000);
        while (scenario.queued() > 400 || scenario.now == Scenario::start + 10min) {
            scenario.sync(1s, usual(), 250);
        }
        scenario.sync(1s, usual(), scenario.queued() + 17 - 100);
        scenario.sync(40s, usual(), 17);
        const Time slowed = scenario.now;
        scenario.sync(3min, usual(), 7);
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::SyncTooSlow);
        QVERIFY(std::chrono::abs(*analysis.backlog.began - slowed) < 10s);
    }

    void aSpeedThatTheSyncHasSinceOutdoneIsNotItsCapacity()
    {
        Scenario scenario = calmShop();
        scenario.sync(100s, usual(), 7);
        QCOMPARE(qRound(scenario.analysis().capacity.high), 7);
        // It is mended, and catches up too quickly to show its new speed.
        scenario.sync(2min, usual(), 2000);
        QVERIFY(scenario.analysis().capacity.origin != Capacity::Origin::Observed);
        scenario.sync(2min, {.primary = 2}, 2000);
        QVERIFY(scenario.analysis().capacity.origin != Capacity::Origin::Observed);
    }

    void theSecondsBeforeABurstReachesTheSyncAreNotItsSpeed()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 45, 9'000);
        scenario.sync(6s, usual(), 17);
        scenario.sync(7s, usual(), 250);
        QCOMPARE(scenario.analysis().backlog.speed, 250.0);
        QCOMPARE(scenario.analysis().status, Status::Warning);
    }

    void aSlowSyncThatIsMendedHasRoomAtOnce()
    {
        Scenario scenario = calmShop();
        scenario.sync(3min, usual(), 10);
        for (int second = 0; second < 30; ++second) {
            scenario.sync(1s, usual(), 250);
            const Analysis analysis = scenario.analysis();
            QVERIFY(analysis.verdict.diagnosis != Diagnosis::ThrottledByFanout);
            QVERIFY(second < 2 || analysis.capacity.high > 17);
        }
    }

    void theLastOfAQueueIsNotCalledNothing()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 80, 30 * 250 + 50);
        scenario.sync(30s, {}, 250);
        QCOMPARE(scenario.queued(), 50);
        QCOMPARE(scenario.analysis().verdict.action, "Wait: it clears in about 1 s.");
    }

    void aBurstWhoseLastWriteWillBeTooLateStaysCritical()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 80, 88 * 250);
        scenario.sync(12s, usual(), 250);
        for (int second = 12; second < 88; ++second) {
            scenario.sync(1s, usual(), 250);
            QCOMPARE(scenario.analysis().status, Status::Critical);
        }
    }

    void aLargeQueueIsNotOkBeforeAnyOfItIsLate()
    {
        Scenario scenario = calmShop();
        scenario.observation.pipeline.limits.delayWarningSeconds = 55;
        scenario.observation.apply({.search = SearchHealth{.state = ConnectionState::Live}});
        scenario.commit(Scenario::brands, 42'000, 76'522);
        scenario.sync(25s, usual(), 0); // Until the next poll.
        QCOMPARE(scenario.analysis().status, Status::Unknown);

        scenario.sync(7s, usual(), 250);
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Critical);
        QCOMPARE(analysis.backlog.speed, 250.0);
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ThrottledByFanout);
    }

    void aReadingThatStandsForAnotherSecondLeavesABurstQueued()
    {
        Scenario scenario = calmShop();
        const Time burst = scenario.now;
        scenario.commit(Scenario::brands, 420, 76'522);
        scenario.sync(30s, {}, 250);
        // The first rows of the transaction have arrived, and its last has not.
        const JoinReading::Witnesses ofTheBurst{3, scenario.now - burst};
        scenario.observation.apply({.readings = {{scenario.now, Scenario::brands, 1s, ofTheBurst, ofTheBurst}}});
        scenario.run(1s, {.delivered = 250});
        QCOMPARE(scenario.analysis().backlog.documents, 76'522.0 - 31 * 250);
    }

    void theSpeedIsRememberedAndDoesNotRewriteThePast()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 420, 76'522);
        scenario.sync(1min, usual(), 250);
        const Time then = scenario.now - 1s;
        const qint64 queuedThen = scenario.queued();
        scenario.sync(2h, usual(), 250);
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.backlog.documents, 0.0);
        QCOMPARE(qRound(*analysis.syncSpeed()), 250);
        QCOMPARE(qRound64(analysis.replay->at(then)->documents.sum()), queuedThen);
    }

    void aDeadSyncIsDatedHoweverLateJoinWatchOpens()
    {
        for (const bool wasWatched : {true, false}) {
            Scenario scenario = calmShop(wasWatched);
            const Time stop = scenario.now;
            scenario.sync(134s, usual(), 0, wasWatched);
            scenario.sync(5s, usual(), 0);
            const Analysis analysis = scenario.analysis();
            QCOMPARE(analysis.status, Status::Critical);
            QCOMPARE(analysis.verdict.diagnosis, Diagnosis::SyncStopped);
            QVERIFY(std::chrono::abs(*analysis.backlog.stoppedSince - stop) <= 1s);
            QVERIFY(std::abs(*analysis.backlog.documents - 139 * 17) <= 17);
            QVERIFY(!analysis.backlog.clearsIn);
        }
    }

    void aStopIsCalledOneAsSoonAsSearchIsLate()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::sellers, 1, 600);
        scenario.sync(2s, usual(), 250);
        while (!scenario.analysis().backlog.isLate()) {
            scenario.sync(1s, usual(), 0);
        }
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
    }

    void aStopAddsToTheBacklogThatItFinds()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 420, 76'522);
        scenario.sync(1min, usual(), 250);
        const TimeRange stop{scenario.now, scenario.now + 107s};
        scenario.sync(stop.length(), usual(), 0);
        QCOMPARE(scenario.analysis().backlog.stoppedSince, stop.from);
        QCOMPARE(qRound64(*scenario.analysis().backlog.documents), scenario.queued());

        scenario.sync(20s, usual(), 250);
        QCOMPARE(scenario.analysis().backlog.lastStop, stop);
        QCOMPARE(scenario.analysis().backlog.speed, 250.0);
        scenario.sync(10min, usual(), 250);
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QCOMPARE(scenario.analysis().notes.filter("Sync was stopped for 107 s").size(), 1);
    }

    void aStopIsRememberedWhileTheSyncRepeatsOldWork()
    {
        Scenario scenario = calmShop();
        const Time stopped = scenario.now;
        scenario.sync(80s, usual(), 0);
        read(scenario, 8s, 250, [stopped](JoinReading &reading) {
            reading = {reading.time, reading.role, 1s, {3, reading.time - stopped + 1s}, {9, reading.time - stopped}};
        });
        QCOMPARE(scenario.analysis().backlog.lastStop, TimeRange(stopped, stopped + 80s));
    }

    void whatQueuedDuringAStopIsNotBlamedOnFanout()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, {.primary = 2}, 25);
        scenario.sync(2min, {.primary = 2, .triggered = 5}, 0);
        scenario.sync(20s, {.primary = 2, .triggered = 5}, 25);
        const Verdict verdict = scenario.analysis().verdict;
        QCOMPARE(verdict.diagnosis, Diagnosis::StaleForOtherReason);
        QVERIFY2(verdict.detail.startsWith("Sync was stopped from"), qPrintable(verdict.detail));
    }

    void aSlowSyncIsToldWithBothRates()
    {
        for (const bool wasWatched : {true, false}) {
            Scenario scenario = calmShop(wasWatched);
            scenario.sync(70s, usual(), 7, wasWatched);
            scenario.sync(5s, usual(), 7);
            const Analysis analysis = scenario.analysis();
            QCOMPARE(qRound(analysis.backlog.delay.max() / 5s), 9); // 75 s of changes, of which 7 in 17 are written.
            QCOMPARE(analysis.verdict.diagnosis, Diagnosis::SyncTooSlow);
            QVERIFY2(analysis.verdict.detail.contains("does 7 documents a second, and 17 are asked"),
                     qPrintable(analysis.verdict.detail));
            QVERIFY(!analysis.backlog.inherited);
        }
    }

    void aSyncThatMergesChangesIsNotBehindForWritingFewer()
    {
        Scenario scenario = calmShop();
        read(scenario, 20min, 5, [](JoinReading &) {});
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QVERIFY(scenario.analysis().backlog.documents < 3 * 17);
    }

    void aDroppedJoinIsLostAndNotLate()
    {
        Scenario scenario = calmShop();
        const Time dropped = scenario.now;
        read(scenario, 70s, usual().primary, waitsSince(dropped));
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Critical);
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ChangesLost);
        QCOMPARE(analysis.verdict.headline, "Changes to sellers are not reaching search.");
        QCOMPARE(analysis.backlog.status, Status::Ok);
    }

    void aJoinThatIsWrittenInLargeBulksIsLateAndNotLost()
    {
        Scenario scenario = calmShop();
        const Time burst = scenario.now;
        scenario.commit(Scenario::brands, 80, 53'000);
        for (int second = 1; second <= 120; ++second) {
            read(scenario, 1s, second % 6 == 0 ? 1500 : 0, [&](JoinReading &reading) {
                if (const Seconds age = reading.time - burst; reading.role == Scenario::brands) {
                    reading = {reading.time, reading.role, 1s, {3, age + 1s}, {9, age}};
                }
            });
            QVERIFY2(scenario.analysis().verdict.diagnosis != Diagnosis::ChangesLost,
                     qPrintable(QString::number(second)));
        }
    }

    void aDroppedJoinIsLostThoughTheOthersAreWrittenInBulks()
    {
        Pipeline pipeline = Scenario::selfHostedShop();
        pipeline.limits.delayWarningSeconds = 25;
        Scenario scenario(pipeline);
        scenario.sync(10min, usual(), 250);
        const Time dropped = scenario.now;
        for (int second = 1; second <= 150; ++second) {
            read(scenario, 1s, second % 20 == 0 ? 20 * usual().primary : 0, waitsSince(dropped));
            QVERIFY2(second < 40 || scenario.analysis().verdict.diagnosis == Diagnosis::ChangesLost,
                     qPrintable(QString::number(second)));
        }
    }

    void thePausesBetweenBulksAreNoStopsAndCountInTheSpeed()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 80, 53'000);
        for (int second = 1; second <= 150; ++second) {
            scenario.sync(1s, usual(), second % 15 == 0 ? 15 * 300 : 0);
            if (second >= 30) {
                const Analysis analysis = scenario.analysis();
                QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ThrottledByFanout);
                QCOMPARE(analysis.backlog.speed, 300.0);
            }
        }
        const Time stopped = scenario.now;
        scenario.sync(25s, usual(), 0);
        QCOMPARE(scenario.analysis().backlog.stoppedSince, stopped);
    }

    void aSyncThatPollsSeldomIsNeitherStoppedNorSlow()
    {
        Scenario scenario(Scenario::selfHostedShop());
        for (int second = 1; second <= 150; ++second) {
            scenario.sync(1s, usual(), second % 30 == 0 ? 5000 : 0);
            if (second > 60 && second % 30 > 12) {
                const Analysis analysis = scenario.analysis();
                QCOMPARE(analysis.status, Status::Warning);
                QCOMPARE(analysis.verdict.diagnosis, Diagnosis::StaleForOtherReason);
                QCOMPARE(analysis.verdict.detail, "The sync writes in steps, about 30 s apart.");
                QVERIFY(analysis.capacity.origin != Capacity::Origin::Observed);
            }
        }
        scenario.sync(50s, usual(), 0);
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
    }

    void aDroppedJoinStaysLostWhileOtherWritesMendItsOldestChanges()
    {
        Scenario scenario = calmShop();
        const Time dropped = scenario.now;
        read(scenario, 5min, usual().primary, [&](JoinReading &reading) {
            if (reading.role == Scenario::sellers) {
                const Seconds oldest = std::min(reading.time - dropped, 100s);
                reading = {reading.time, reading.role, 1s, {3, oldest + 1s}, {9, oldest}};
            }
        });
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::ChangesLost);
    }

    void theWritesOfAMendedJoinAreNoSignOfAQueue()
    {
        for (const bool wasWatched : {true, false}) {
            Scenario scenario = calmShop(wasWatched);
            const Time dropped = scenario.now;
            const auto missesTheOutage = [&](std::optional<Milliseconds> delay) {
                return [dropped, delay](JoinReading &reading) {
                    if (reading.role == Scenario::sellers) {
                        const Seconds age = reading.time - dropped;
                        reading = {reading.time, reading.role, 1s, {3, age + 1s}, {9, age}, {}, delay};
                    }
                };
            };
            if (wasWatched) {
                read(scenario, 90s, usual().primary, missesTheOutage(std::nullopt));
            } else {
                scenario.run(90s, usual());
            }
            read(scenario, wasWatched ? 60s : 5s, usual().primary + usual().triggered, missesTheOutage(1s));
            const Analysis analysis = scenario.analysis();
            QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ChangesLost);
            QCOMPARE(analysis.backlog.status, Status::Ok);
        }
    }

    void aMendedJoinThatIsWrittenInStepsStaysLostAndNotLate()
    {
        Scenario scenario = calmShop();
        const auto missesTheOutage = waitsSince(scenario.now);
        read(scenario, 90s, usual().primary, missesTheOutage);
        for (int step = 0; step < 12; ++step) {
            read(scenario, 4s, 0, missesTheOutage);
            read(scenario, 1s, 5 * (usual().primary + usual().triggered), [&](JoinReading &reading) {
                missesTheOutage(reading);
                reading.delay = 5s;
            });
            QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::ChangesLost);
        }
    }

    void aFrontThatSticksAtALossDoesNotShowTheSyncsSpeed()
    {
        Scenario scenario = calmShop();
        scenario.commit(Scenario::brands, 80, 9'000);
        scenario.sync(2min, usual(), 250);
        const Time stuck = scenario.now;
        read(scenario, 13s, 12, [stuck](JoinReading &reading) {
            reading = {reading.time, reading.role, 1s, {3, reading.time - stuck + 1s}, {3, reading.time - stuck}};
            reading.lost = {9, 60s};
        });
        QCOMPARE(scenario.analysis().capacity.high, 250);
    }

    void oldLossesBlameNoTransaction()
    {
        Scenario scenario = calmShop();
        const Time lost = scenario.now - 5min;
        for (const auto &[count, status] : {std::pair(1, Status::Warning), {3, Status::Critical}}) {
            const int witnesses = count;
            read(scenario, 10s, 17, [&](JoinReading &reading) {
                reading.lost = reading.role == Scenario::items ? JoinReading::Witnesses{witnesses, reading.time - lost}
                                                               : reading.lost;
            });
            const Analysis analysis = scenario.analysis();
            QCOMPARE(analysis.status, status);
            QCOMPARE(analysis.verdict.diagnosis, Diagnosis::ChangesLost);
            QVERIFY(!analysis.verdict.suspect->transaction);
            QCOMPARE(analysis.freshness.primary.delay, 1s);
        }
    }

    void randomDocumentsShowALossThatNoHistoryDoes()
    {
        Scenario scenario = calmShop();
        scenario.observation.search = SearchHealth{.state = ConnectionState::Live, .documents = 37'973};
        read(scenario, 10s, 17,
             [](JoinReading &reading) { reading.differing = reading.role == Scenario::sellers ? 1 : 0; });
        QCOMPARE(scenario.analysis().status, Status::Ok);
        read(scenario, 10s, 17,
             [](JoinReading &reading) { reading.differing = reading.role == Scenario::sellers ? 7 : 0; });
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::ChangesLost);
        QCOMPARE(scenario.analysis().verdict.suspect->table, Scenario::sellers);
    }

    void nothingIsGreenBeforeTheProbeHasLooked()
    {
        Scenario scenario = calmShop(false);
        scenario.observation.search =
            SearchHealth{.state = ConnectionState::Live, .joins = std::vector<JoinCoverage>(3)};
        QCOMPARE(scenario.analysis().status, Status::Unknown);
        scenario.sync(1s, usual(), 250);
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void aBurstWhileSearchWasNotWatchedIsUnknown()
    {
        Scenario scenario = calmShop();
        scenario.observation.search = SearchHealth{.state = ConnectionState::Ended};
        scenario.commit(Scenario::brands, 420, 76'522);
        scenario.sync(10min, usual(), 250, false);
        QCOMPARE(scenario.analysis().status, Status::Unknown);
        scenario.sync(5s, usual(), 250);
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void anEmptyIndexIsNeverOk()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.observation.apply(
            {.censuses = {{1, true, 1, 8, 3}}, .search = SearchHealth{.state = ConnectionState::Live, .documents = 0}});
        scenario.run(5s, {.delivered = 0});
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
    }

    void aFrozenApplicationIsAProblemByName()
    {
        Scenario scenario;
        scenario.observation.apply({.events = {{scenario.now, EventKind::WritesRefused, QString("It is frozen.")},
                                               {scenario.now + 2min, EventKind::WritesAccepted}}});
        scenario.run(1min, {.primary = 10});
        QCOMPARE(scenario.analysis().status, Status::Critical);
        QCOMPARE(scenario.analysis().verdict.detail, "It is frozen.");
        scenario.run(2min, {.primary = 10});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void measurementOverrulesTheLimits()
    {
        Scenario scenario;
        scenario.sync(1min, {}, 10'000);
        scenario.commit(Scenario::brands, 1000, 300'000);
        scenario.sync(61s, {}, 10'000);
        QCOMPARE(scenario.analysis().backlog.documents, 0.0);
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QVERIFY(scenario.analysis().backlog.contradicted);
    }

    void cloudMonitorRaisesADelayAndNeverClearsOne()
    {
        Scenario queued = Scenario::brandsJob();
        const std::optional<double> modelled = queued.analysis().backlog.documents;
        queued.observation.apply({.delays = {{queued.now - 1min, Side::Secondary, 1s, false, 60s}}});
        QCOMPARE(queued.analysis().backlog.documents, modelled);

        Scenario calm;
        calm.run(30min, {.primary = 100, .triggered = 80});
        calm.observation.apply({.delays = {{calm.now - 8min, Side::Secondary, 5min, false, 60s}}});
        QCOMPARE(calm.analysis().status, Status::Critical);
        QCOMPARE(qRound(*calm.analysis().backlog.documents / 80), 299);
    }

    void withoutTheProbeALongSilenceWithWritesDueIsAStop()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 500, .delivered = 500});
        scenario.run(59s, {.primary = 500, .delivered = 0});
        QCOMPARE(scenario.analysis().status, Status::Ok);
        scenario.run(11s, {.primary = 500, .delivered = 0});
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
        scenario.run(5min, {.delivered = 0});
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
        QCOMPARE(scenario.analysis().backlog.documents, 35'000.0);
    }

    void aSilenceThatIsToldLateStillLasts()
    {
        Scenario scenario;
        scenario.run(5min, {.primary = 20});
        scenario.run(2min, {.primary = 20, .delivered = 0});
        scenario.run(6min, {.primary = 20});
        QCOMPARE(scenario.analysis().backlog.stoppedSince, Scenario::start + 5min);
        QCOMPARE(scenario.analysis().backlog.documents, 20.0 * 8 * 60);
    }

    void withoutTheProbeUpdatesThatMayNeedNoWriteAreNoStop()
    {
        Scenario batch;
        batch.run(5min, {.primary = 100, .delivered = 100});
        batch.commit(Scenario::items, 1400, 0);
        batch.run(2min, {.delivered = 0});
        QCOMPARE(batch.analysis().status, Status::Ok);

        Scenario seldom;
        for (int minute = 0; minute < 10; ++minute) {
            seldom.run(59s, {.primary = 200, .delivered = 0});
            seldom.run(1s, {.primary = 200, .delivered = 3});
        }
        seldom.run(2min, {.primary = 200, .delivered = 0});
        QCOMPARE(seldom.analysis().status, Status::Ok);

        Scenario noOps;
        noOps.run(90s, {.primary = 500});
        noOps.observation.apply({.deliveries = {{{Scenario::start, noOps.now}, 0, 45'000}}});
        QCOMPARE(noOps.analysis().status, Status::Ok);

        Scenario avoidable;
        avoidable.run(90s, {.delivered = 0});
        avoidable.observation.apply(
            {.changes = {{Scenario::start + 10s, {{}, {}, {.updates = 100, .triggered = 800, .avoidable = 800}}}}});
        QCOMPARE(avoidable.analysis().status, Status::Ok);
    }

    void aLargeDoubtIsUnknownAndASmallOneGreen()
    {
        for (const auto &[doubt, status] : {std::pair(3'000, Status::Ok), {1'000'000, Status::Unknown}}) {
            Scenario scenario;
            scenario.run(1min, {.primary = 10});
            scenario.observation.apply(
                {.changes = {
                     {scenario.now, {{}, {.updates = 50, .triggered = 400, .guessed = 400, .atMostMore = doubt}}}}});
            scenario.run(1s, {.quality = Quality::Provisional, .cause = "The table is locked."});
            const Analysis analysis = scenario.analysis();
            QCOMPARE(analysis.status, status);
            QCOMPARE(analysis.backlog.documents, 0.0);
            QCOMPARE(analysis.backlog.atMost, 400.0 + doubt - 1000);
            QCOMPARE(analysis.verdict.detail.contains("The table is locked."), status == Status::Unknown);
        }
    }

    void aGuessAloneRaisesNoAlarm()
    {
        Scenario scenario;
        scenario.run(1min, {});
        scenario.observation.apply(
            {.changes = {{scenario.now, {{}, {.updates = 100, .triggered = 3'976'700, .guessed = 3'976'700}}}}});
        scenario.run(5s, {});
        QCOMPARE(scenario.analysis().status, Status::Unknown);
    }

    void aGapIsUnknownUntilSearchIsMeasuredPastIt()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.run(5min, {.quality = Quality::Gap, .cause = "The binlog was purged."});
        scenario.run(5min, usual());
        QCOMPARE(scenario.analysis().status, Status::Unknown);
        QVERIFY(!scenario.analysis().complete);
        scenario.sync(5s, usual(), 250);
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void withNoHistoryTheBacklogIsUnknownUnlessMeasured()
    {
        Scenario scenario;
        scenario.observation.lookBack.isOff = true;
        scenario.run(5s, usual());
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QVERIFY(!scenario.analysis().backlog.documents);
        QVERIFY(scenario.analysis().verdict.detail.contains("Nothing is known from before 01:00:00."));
        scenario.sync(5s, usual(), 250);
        QCOMPARE(scenario.analysis().backlog.documents, 0.0);
    }
};

JOINWATCH_SUITE(MeasuredSyncTest)

} // namespace joinwatch

#include "measured_sync_test.moc"
