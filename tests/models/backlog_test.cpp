#include "models/analysis/backlog_series.h"
#include "models/analysis/delay_model.h"
#include "models/analysis/what_if.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QTest>

namespace joinwatch {

using namespace std::chrono_literals;
using test::Scenario;

class BacklogTest : public QObject
{
    Q_OBJECT

    /// The same three queues with whole rows and documents, one at a time: slow, but plainly right.
    struct DocumentQueues
    {
        struct Row
        {
            int second = 0;
            int fanout = 0; ///< Zero for a primary row.
        };

        void serve(int rows, int triggers, int writes)
        {
            for (; rows > 0 && !source.empty(); --rows, source.pop_front()) {
                const Row row = source.front();
                std::deque<Row> &next = row.fanout == 0 ? writer : triggered;
                next.insert(next.end(), std::max(row.fanout, 1), row);
            }
            for (; triggers > 0 && !triggered.empty(); --triggers, triggered.pop_front()) {
                writer.push_back(triggered.front());
            }
            writer.erase(writer.begin(), writer.begin() + std::min<qsizetype>(writes, std::ssize(writer)));
        }

        double documents() const
        {
            auto count = static_cast<double>(triggered.size() + writer.size());
            for (const Row &row : source) {
                count += std::max(row.fanout, 1);
            }
            return count;
        }

        std::deque<Row> source;
        std::deque<Row> triggered;
        std::deque<Row> writer;
    };

private slots:
    void aJobOfTwentyMinutesAgoIsStillQueued()
    {
        const Backlog backlog = Scenario::brandsJob().analysis().backlog;
        QCOMPARE(qRound(*backlog.documents), 2'700'000 - 1200 * 800);
        QCOMPARE(qRound(backlog.clearsIn->count()), 1'740'000 / 800);
        QCOMPARE(backlog.secondaryDelay, 20min);
        QCOMPARE(backlog.primaryDelay, 0s);
        QCOMPARE(qRound(backlog.growthPerSecond), -800);
        QCOMPARE(backlog.status, Status::Critical);
    }

    void aRaiseDrainsTheBacklogOnlyFromItsTime()
    {
        Scenario scenario = Scenario::brandsJob();
        const Time raised = scenario.now;
        const Analysis before = scenario.analysis();
        scenario.observation.pipeline.limits = {.triggeredTps = 2100, .earlier = {{raised, 1500, 1000}}};
        scenario.run(5min, {.primary = 400, .triggered = 200});

        const Analysis after = scenario.analysis();
        constexpr int left = 1'740'000 - 300 * 1900;
        QCOMPARE(qRound(*after.backlog.documents), left);
        QCOMPARE(qRound(after.backlog.clearsIn->count()), qRound(left / 1900.0));
        QCOMPARE(after.status, Status::Critical);
        QVERIFY2(after.verdict.detail.contains("6,000 rows of brands"), qPrintable(after.verdict.detail));
        const FractionalSeconds longestDelay = whatIf(scenario.observation, after, 2100).atHighCapacity.secondary;
        QCOMPARE_GE(longestDelay.count(), after.backlog.secondaryDelay.count());

        const Analysis replayed = analyseAsPast(scenario.observation, {Scenario::start, raised});
        QCOMPARE(replayed.triggered.limit, 1000);
        QCOMPARE(replayed.backlog.clearsIn, before.backlog.clearsIn);
    }

    void theCauseIsHeldToTheLimitOfItsOwnTime()
    {
        Scenario scenario;
        scenario.observation.pipeline.limits = {.triggeredTps = 2200,
                                                .earlier = {{Scenario::start + 1min, 1500, 1000}}};
        scenario.run(1min, {.triggered = 1200});
        scenario.run(1min, {.triggered = 4000});
        const QString detail = scenario.analysis().verdict.detail;
        QVERIFY2(
            detail.contains("From 01:01:00 to 01:02:00, triggered writes averaged 4,000 TPS against a limit of 2,200"),
            qPrintable(detail));
    }

    void zoomingInDoesNotHideTheBacklog()
    {
        const Scenario scenario = Scenario::brandsJob();
        const Analysis zoomed = analyse(scenario.observation, {scenario.now - 5min, scenario.now}, scenario.now);
        QCOMPARE(zoomed.backlog.documents, scenario.analysis().backlog.documents);
        QCOMPARE(zoomed.verdict.detail, scenario.analysis().verdict.detail);
    }

    void loadWithinTheLimitsNeverShowsADelay()
    {
        for (const double triggeredLimit : {600, 1000, 4000}) {
            Pipeline pipeline = Scenario::shop();
            pipeline.limits.triggeredTps = triggeredLimit;
            Scenario scenario(pipeline);
            const auto triggered = static_cast<qint64>(triggeredLimit);
            scenario.run(10min, {.primary = 1500 - triggered / 8, .triggered = triggered});
            QCOMPARE(scenario.analysis().backlog.documents, 0.0);
        }
    }

    void aSustainedOverloadClearsOnlyOnceItEnds()
    {
        Scenario scenario;
        scenario.run(10min, {.primary = 300, .triggered = 1600});
        QCOMPARE(scenario.analysis().backlog.documents, 360'000.0);
        QCOMPARE(scenario.analysis().backlog.growthPerSecond, 600.0);
        QVERIFY(!scenario.analysis().backlog.clearsIn);
        scenario.run(3s, {.primary = 300, .triggered = 400});
        QCOMPARE(scenario.analysis().backlog.clearsIn->count(), 597.0);
    }

    void theSteadyLoadFollowsAChangeOfLevel()
    {
        Scenario scenario;
        scenario.run(50s, {});
        scenario.run(10s, {.primary = 600});
        QCOMPARE(scenario.analysis().load.primary, 600.0);
    }

    void theVerdictLeadsWithTheSideThatIsFurtherBehind()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 300, .triggered = 1600, .primaryDelay = 12, .secondaryDelay = 21});
        const Verdict verdict = scenario.analysis().verdict;
        QVERIFY(verdict.headline.startsWith("Changes to joined tables are 21 s behind"));
        QVERIFY(verdict.detail.contains("Changes to items are 12 s behind."));
    }

    void burstsThatKeepComingAreLoad()
    {
        Scenario scenario;
        for (int burst = 0; burst < 10; ++burst) {
            scenario.commit(Scenario::brands, 10, 30'000);
            scenario.run(15s, {});
        }
        QCOMPARE(scenario.analysis().load.triggered, 2000.0);
        QVERIFY(!scenario.analysis().backlog.clearsIn);
    }

    void recurringBurstsAreAveragedOverWholeCycles()
    {
        for (const Seconds sinceLast : {1s, 5s, 10s}) {
            Scenario scenario;
            for (const Seconds pause : {25s, 25s, 25s, sinceLast}) {
                scenario.commit(Scenario::brands, 10, 20'000);
                scenario.run(pause, {.triggered = 80});
            }
            QCOMPARE(qRound(scenario.analysis().load.triggered), 20'000 / 25 + 80);
        }
    }

    void aJobThatKeepsFiringIsLoadAtEveryPointOfItsCycle()
    {
        for (const Seconds period : {25s, 60s, 300s, 900s}) {
            Scenario scenario;
            for (int cycle = 0; cycle < 4; ++cycle) {
                scenario.commit(Scenario::brands, 10, 1200 * period.count());
                for (int fifth = 0; fifth < 5; ++fifth) {
                    scenario.run(period / 5, {.triggered = 200});
                    if (cycle == 3) {
                        QCOMPARE(qRound(scenario.analysis().load.triggered), 1200 + 200);
                        QVERIFY(!scenario.analysis().backlog.clearsIn);
                    }
                }
            }
        }
    }

    void aJobOfSeveralSecondsIsNoFloodOnceItsRhythmIsKnown()
    {
        Scenario scenario;
        for (int cycle = 0; cycle < 3; ++cycle) {
            scenario.run(50s, {.triggered = 200});
            scenario.run(10s, {.triggered = 3200});
        }
        QCOMPARE(qRound(scenario.analysis().load.triggered), 10 * 3000 / 60 + 200);
        scenario.run(20s, {.triggered = 3200});
        QCOMPARE(qRound(scenario.analysis().load.triggered), 3200);
    }

    void aJobThatHasMissedItsTurnIsNoLoad()
    {
        Scenario scenario;
        for (int cycle = 0; cycle < 5; ++cycle) {
            scenario.commit(Scenario::brands, 10, 72'000);
            scenario.run(1min, {.triggered = 200});
        }
        scenario.run(1min, {.triggered = 200});
        QCOMPARE(scenario.analysis().load.triggered, 200.0);
    }

    void smallSpikesDoNotMakeOneLargeJobRecur()
    {
        Scenario scenario = Scenario::brandsJob();
        for (int cycle = 0; cycle < 3; ++cycle) {
            scenario.commit(Scenario::brands, 1, 1200);
            scenario.run(1min, {.primary = 400, .triggered = 200});
        }
        QCOMPARE(qRound(scenario.analysis().load.triggered), 1200 / 60 + 200);
    }

    void theTimeToClearUnderARecurringJobComesTrue()
    {
        QRandomGenerator random(11);
        for (int round = 0; round < 40; ++round) {
            const int period = random.bounded(30, 400);
            const qint64 job = random.bounded(100, 600) * period;
            Scenario scenario;
            qint64 queued = random.bounded(2) * 2'000'000;
            scenario.commit(Scenario::brands, 10, queued);
            int second = 0;
            const auto step = [&] {
                if (++second % period == 0) {
                    scenario.commit(Scenario::brands, 10, job);
                    queued += job;
                }
                scenario.run(1s, {.triggered = 200});
                queued = std::max<qint64>(0, queued + 200 - 1000);
            };
            const int askedAt = 3 * period + random.bounded(period);
            while (second < askedAt) {
                step();
            }
            const double predicted = scenario.analysis().backlog.clearsIn.value().count();
            while (queued > 0) {
                step();
            }
            QVERIFY2(std::abs(predicted - (second - askedAt)) <= 1,
                     qPrintable(QString("%1, %2").arg(predicted).arg(second - askedAt)));
        }
    }

    void aDipDoesNotTurnAFloodIntoBursts()
    {
        Scenario scenario;
        scenario.run(58s, {.triggered = 2000});
        scenario.run(1s, {.triggered = 800});
        scenario.run(1s, {.triggered = 2000});
        QVERIFY(scenario.analysis().load.triggered > 1950);
    }

    void aSharedWriterDelaysThePrimary()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.limits.capacityTps = 1500;
        Scenario scenario(pipeline);
        scenario.run(190s, {.primary = 900, .triggered = 1000});
        // 190 s of arrivals at 1,900 a second, of which 1,500 a second were written: 150 s' worth.
        QCOMPARE(scenario.analysis().backlog.primaryDelay, 40s);
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::ThrottledByFanout);
    }

    void agreesWithQueuesOfWholeDocuments()
    {
        QRandomGenerator random(7);
        for (int round = 0; round < 20; ++round) {
            const int capacity = random.bounded(120, 260);
            const Load calm{40, 45, 20};
            DelayModel model({.combinedTps = 150, .triggeredTps = 100}, capacity);
            DocumentQueues queues;
            int second = 0;
            const auto step = [&](int primary, int secondary, int fanout) {
                for (int row = 0; row < primary + secondary; ++row) {
                    const bool isSecondary =
                        (row + 1) * secondary / (primary + secondary) > row * secondary / (primary + secondary);
                    queues.source.push_back({second, isSecondary ? fanout : 0});
                }
                queues.serve(150, 100, capacity);
                model.step(Time(Seconds(second++)),
                           {1.0 * primary, 1.0 * (primary + secondary), 1.0 * secondary * fanout});
            };
            while (second < 60) {
                step(random.bounded(1, 250), random.bounded(60), random.bounded(1, 12));
                const BacklogPoint state = model.state();
                QVERIFY(std::abs(state.primaryDocuments + state.secondaryDocuments - queues.documents()) < 30);
            }
            const double predicted = model.timeToClear(calm)->count();
            while (queues.documents() > 0) {
                step(40, 5, 4);
            }
            QVERIFY2(std::abs(predicted - (second - 60)) <= 2,
                     qPrintable(QString("%1, %2").arg(predicted).arg(second - 60)));
        }
    }

    void theSeriesKeepsEachStepsPeak()
    {
        const Scenario scenario = Scenario::brandsJob();
        const Analysis analysis = scenario.analysis();
        const auto points =
            backlogSeries(scenario.observation, analysis.capacity, {Scenario::start - 1h, scenario.now}, 10min);
        QCOMPARE(points.size(), 6U);
        QCOMPARE(points[3].secondaryDocuments, 0.0);
        QCOMPARE(qRound(points[4].secondaryDocuments), 2'700'000 - 800);
        QCOMPARE(qRound(points[5].secondaryDocuments), 2'700'000 - 601 * 800);
    }

    void deliveredWritesOverruleTheModel()
    {
        Scenario scenario;
        scenario.run(60s, {.delivered = 0});
        scenario.commit(Scenario::brands, 1000, 300'000);
        scenario.run(30s, {.delivered = 10'000});
        scenario.run(40s, {.delivered = 0});
        const Analysis analysis = scenario.analysis();
        QVERIFY(analysis.backlog.contradicted);
        QCOMPARE(analysis.backlog.documents, 0.0);
        QCOMPARE(analysis.status, Status::Ok);
    }

    void promptChangesOverruleTheModelButOneDoesNot()
    {
        Scenario scenario = Scenario::brandsJob();
        scenario.run(1s, {.secondaryDelay = 1});
        QCOMPARE(scenario.analysis().status, Status::Critical);
        scenario.run(5s, {.secondaryDelay = 1});
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QVERIFY(scenario.analysis().verdict.detail.contains("further along than the model"));
    }

    void aMeasuredDelayReplacesTheModelledOne()
    {
        Scenario scenario = Scenario::brandsJob();
        scenario.run(1s, {.primary = 400, .triggered = 200, .primaryDelay = 1, .secondaryDelay = 900});
        QVERIFY(scenario.analysis().verdict.headline.contains("15 min behind"));
        QVERIFY(scenario.analysis().verdict.detail.endsWith("Changes to items are on time."));
    }

    void aFarShorterMeasuredDelayShrinksTheBacklog()
    {
        Scenario scenario = Scenario::brandsJob();
        scenario.run(1s, {.primary = 400, .triggered = 200, .secondaryDelay = 30});
        const Backlog backlog = scenario.analysis().backlog;
        QVERIFY(backlog.contradicted);
        QCOMPARE(qRound(*backlog.documents), qRound((2'700'000 - 1201 * 800) * 30.0 / 1201));
        QVERIFY(*backlog.clearsIn < 1min);

        scenario.observation.apply(
            {.delays = {{.time = scenario.now, .side = Side::Secondary, .delay = 31s, .stillWaiting = true}}});
        scenario.run(1s, {.primary = 400, .triggered = 200});
        QVERIFY(!scenario.analysis().backlog.contradicted);
    }

    void noticesABacklogFromBeforeTheHistory()
    {
        Scenario byDelivery;
        byDelivery.run(60s, {.primary = 400, .triggered = 200, .delivered = 1400});
        QVERIFY(byDelivery.analysis().backlog.inherited);
        QVERIFY(!byDelivery.analysis().backlog.documents);
        QVERIFY(byDelivery.analysis().verdict.detail.contains("read further back"));

        Scenario byDelay;
        byDelay.run(60s, {.primary = 400, .secondaryDelay = 1200});
        QVERIFY(byDelay.analysis().backlog.inherited);

        Scenario keepingUp;
        keepingUp.run(60s, {.primary = 400, .triggered = 200, .delivered = 610, .secondaryDelay = 2});
        QVERIFY(!keepingUp.analysis().backlog.inherited);
    }

    void isNotCalledClearWhileSearchIsMeasuredStale()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 300, .triggered = 1700});
        scenario.run(60s, {.primary = 300, .triggered = 100, .secondaryDelay = 65});
        const Analysis analysis = scenario.analysis();
        QVERIFY(!analysis.backlog.inherited);
        QVERIFY(!analysis.backlog.documents);
        QCOMPARE(analysis.backlog.status, Status::Unknown);
        QCOMPARE(analysis.status, Status::Critical);

        scenario.run(60s, {.primary = 300, .triggered = 100, .secondaryDelay = 1});
        QCOMPARE(scenario.analysis().backlog.documents, 0.0);
    }

    void takesTheCapacityFromAGrowingPrimaryDelayOnly()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 900, .triggered = 1000, .delivered = 1700, .primaryDelay = 1});
        QCOMPARE(scenario.analysis().capacity.origin, Capacity::Origin::Assumed);
        QCOMPARE(scenario.analysis().capacity.low, 1700.0);
        QCOMPARE(scenario.analysis().capacity.high, 2500.0);
        for (int second = 0; second < 60; ++second) {
            scenario.run(
                1s, {.primary = 900, .triggered = 1000, .delivered = 1700, .primaryDelay = 1 + second * 200.0 / 1900});
        }
        QCOMPARE(scenario.analysis().capacity.origin, Capacity::Origin::Observed);
        QCOMPARE(scenario.analysis().capacity.high, 1700.0);
    }

    void aThroughputHeldByTheTriggeredLimitIsNoCapacity()
    {
        Scenario scenario;
        scenario.commit(Scenario::brands, 200, 100'000);
        for (int second = 0; second < 60; ++second) {
            scenario.run(1s, {.primary = 300, .delivered = 1320, .primaryDelay = 1 + second / 6.0});
        }
        QCOMPARE(scenario.analysis().capacity.origin, Capacity::Origin::Assumed);
    }

    void aSyncStaysStoppedUntilItWrites()
    {
        Scenario scenario;
        scenario.run(10s, {.delivered = 0});
        scenario.commit(Scenario::brands, 200, 40'000);
        scenario.run(10min, {.delivered = 0});
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
        QCOMPARE(scenario.analysis().backlog.documents, 40'000.0);
        scenario.run(40s, {.delivered = 1000});
        scenario.run(2min, {.delivered = 0});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void aSyncStaysStoppedWhenPrimaryUpdatesPause()
    {
        Scenario scenario;
        scenario.run(10min, {.primary = 500, .delivered = 0});
        scenario.run(5min, {.delivered = 0});
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
        QCOMPARE(scenario.analysis().backlog.documents, 300'000.0);
    }

    void aStopIsRememberedWhileSyncCatchesUpAndAfterwards()
    {
        Scenario scenario;
        scenario.run(7min, {.primary = 300, .triggered = 100, .delivered = 400});
        const TimeRange stop{scenario.now, scenario.now + 107s};
        scenario.run(stop.length(), {.primary = 300, .triggered = 100, .delivered = 0});
        QCOMPARE(scenario.analysis().backlog.primaryDelay, 107s);

        scenario.run(20s, {.primary = 300, .triggered = 100, .delivered = 2000, .primaryDelay = 90});
        const Analysis catchingUp = scenario.analysis();
        QVERIFY(!catchingUp.backlog.inherited && !catchingUp.backlog.documents);
        QVERIFY(catchingUp.verdict.detail.contains("Sync was stopped from 01:07:00 to 01:08:47"));

        for (int minute = 0; minute < 5; ++minute) { // The search steps through the stop at other offsets.
            scenario.run(67s, {.primary = 300, .triggered = 100, .delivered = 400, .primaryDelay = 1});
            QCOMPARE(scenario.analysis().delivery.lastStop, stop);
        }
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QCOMPARE(scenario.analysis().notes.filter("Sync was stopped for 107 s").size(), 1);
        QVERIFY(!analyse(scenario.observation, {scenario.now - 1min, scenario.now}, scenario.now).delivery.lastStop);

        scenario.run(1min, {.primary = 300, .delivered = 300, .primaryDelay = 900});
        QVERIFY(scenario.analysis().backlog.inherited);
    }

    void aQuietTimeIsNoStop()
    {
        Scenario scenario;
        scenario.run(5min, {.primary = 300, .delivered = 300});
        // The last change is found late, and then a batch touches no synced column.
        scenario.run(1s, {.delivered = 0, .primaryDelay = 40});
        scenario.commit(Scenario::items, 500, 0);
        scenario.run(5min, {.delivered = 0});
        scenario.run(1min, {.primary = 300, .delivered = 300});
        QVERIFY(!scenario.analysis().delivery.lastStop);
    }

    void aFloodThatStillDrainsAtTheCombinedLimitShowsNoCapacity()
    {
        Scenario scenario;
        scenario.run(2min, {.primary = 300, .delivered = 300, .primaryDelay = 1});
        for (int second = 0; second < 60; ++second) {
            scenario.run(1s, {.primary = second < 35 ? 2600 : 300, .delivered = 1500, .primaryDelay = 0.42 * second});
            QCOMPARE(scenario.analysis().capacity.origin, Capacity::Origin::Assumed);
        }
        scenario.run(20s, {.primary = 300, .delivered = 700, .primaryDelay = 1});
        QCOMPARE(scenario.analysis().capacity.origin, Capacity::Origin::Assumed);
    }

    void theDelayStaysMeasuredBetweenLateArrivals()
    {
        Scenario scenario;
        scenario.commit(Scenario::brands, 200, 90'000);
        scenario.run(60s, {.primary = 300, .secondaryDelay = 35});
        scenario.run(6s, {.primary = 300});
        scenario.observation.apply(
            {.delays = {{.time = scenario.now, .side = Side::Secondary, .delay = 37s, .stillWaiting = true}}});
        QVERIFY(scenario.analysis().verdict.headline.contains("37 s behind"));
    }

    void aStoppedSyncQueuesEverything()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 500, .delivered = 500});
        scenario.run(59s, {.primary = 500, .delivered = 0});
        QVERIFY(!scenario.analysis().delivery.stopped);
        scenario.run(11s, {.primary = 500, .delivered = 0});
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::SyncStopped);
        QCOMPARE(analysis.backlog.documents, 35'000.0);
        QVERIFY(!analysis.backlog.clearsIn);
    }

    void aBatchOfPrimaryUpdatesThatWritesNothingIsOnlyADoubt()
    {
        for (const qint64 rows : {50, 1400}) {
            Scenario scenario;
            scenario.run(5min, {.primary = 100, .delivered = 100});
            scenario.commit(Scenario::items, rows, 0);
            scenario.run(2min, {.delivered = 0});
            QCOMPARE(scenario.analysis().status, Status::Ok);
            QVERIFY(scenario.analysis().verdict.detail.contains("changed no synced column, or sync has stopped"));
        }
    }

    void primaryUpdatesThatSeldomLedToWritesAreNoStoppedSync()
    {
        Scenario scenario;
        for (int minute = 0; minute < 10; ++minute) {
            scenario.run(59s, {.primary = 200, .delivered = 0});
            scenario.run(1s, {.primary = 200, .delivered = 3});
        }
        scenario.run(2min, {.primary = 200, .delivered = 0});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void aFewWritesThatAreSureToBeDueShowAStoppedSync()
    {
        Scenario inserted;
        inserted.observation.apply({.changes = {{inserted.now, {{.inserts = 50}}}}});
        inserted.run(1min, {.delivered = 0});
        QVERIFY(inserted.analysis().delivery.stopped);

        Scenario followed;
        followed.commit(Scenario::items, 50, 0);
        followed.run(1min, {.delivered = 0});
        followed.observation.apply({.delays = {{.time = followed.now - 1s, .delay = 59s, .stillWaiting = true}}});
        QVERIFY(followed.analysis().delivery.stopped);
    }

    void thePrimarysColumnsSettleWhetherItsUpdatesWereDue()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.roles.front().columns = {"title"};
        Scenario scenario(pipeline);
        for (int second = 0; second < 120; ++second) {
            scenario.observation.apply({.changes = {{scenario.now, {{.updates = 200, .avoidable = 200}}}}});
            scenario.run(1s, {.delivered = 0});
        }
        QCOMPARE(scenario.analysis().status, Status::Ok);

        scenario.commit(Scenario::items, 50, 0);
        scenario.run(1min, {.delivered = 0});
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::SyncStopped);
    }

    void noOpsAndAvoidableWritesAreNoStoppedSync()
    {
        Scenario noOps;
        noOps.run(90s, {.primary = 500});
        noOps.observation.apply({.deliveries = {{{Scenario::start, noOps.now}, 0, 45'000}}});
        QVERIFY(!noOps.analysis().delivery.stopped);

        Scenario avoidable;
        avoidable.run(60s, {.delivered = 0});
        const TableCounts touched{.updates = 100, .triggered = 800, .avoidable = 800};
        avoidable.observation.apply({.changes = {{Scenario::start + 10s, {{}, {}, touched}}}});
        QVERIFY(!avoidable.analysis().delivery.stopped);
    }
};

JOINWATCH_SUITE(BacklogTest)

} // namespace joinwatch

#include "backlog_test.moc"
