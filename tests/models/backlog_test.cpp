#include "models/analysis/replay.h"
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
        QCOMPARE(backlog.delay.secondary, 20min);
        QCOMPARE(backlog.delay.primary, 0s);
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
        QCOMPARE_GE(longestDelay.count(), after.backlog.delay.secondary.count());

        const Analysis replayed = analyseAsPast(scenario.observation, {Scenario::start, raised});
        QCOMPARE(replayed.triggered.limit, 1000);
        QCOMPARE(replayed.backlog.clearsIn, before.backlog.clearsIn);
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
        scenario.run(5min, {});
        scenario.run(60s, {.primary = 600});
        QCOMPARE(scenario.analysis().load.primary, 600.0);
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

    void aBacklogGrowsWhileItsRecurringJobRuns()
    {
        Scenario scenario;
        for (int cycle = 0; cycle < 3; ++cycle) {
            scenario.run(40s, {.triggered = 3200});
            scenario.run(200s, {.triggered = 200});
        }
        scenario.run(20s, {.triggered = 3200});
        const Backlog backlog = scenario.analysis().backlog;
        QCOMPARE(qRound(backlog.growthPerSecond), 3200 - 1000);
        // Twenty more seconds of the job, and then 88,000 documents at 800 a second.
        QCOMPARE(qRound(backlog.clearsIn.value().count()), 20 + 110);
    }

    void threeBurstsAtOddTimesAreNoJob()
    {
        Scenario scenario;
        for (const Seconds pause : {165s, 336s, 100s}) {
            scenario.commit(Scenario::brands, 10, 60'000);
            scenario.run(pause, {.triggered = 200});
        }
        QCOMPARE(scenario.analysis().load.triggered, 200.0);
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
        QVERIFY(scenario.analysis().load.triggered > 1900);
    }

    void aSharedWriterDelaysThePrimary()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.limits.capacityTps = 1500;
        Scenario scenario(pipeline);
        scenario.run(190s, {.primary = 900, .triggered = 1000});
        // 190 s of arrivals at 1,900 a second, of which 1,500 a second were written: 150 s' worth.
        QCOMPARE(scenario.analysis().backlog.delay.primary, 40s);
        QCOMPARE(scenario.analysis().verdict.diagnosis, Diagnosis::ThrottledByFanout);
    }

    void agreesWithQueuesOfWholeDocuments()
    {
        QRandomGenerator random(7);
        for (int round = 0; round < 20; ++round) {
            const int capacity = random.bounded(120, 260);
            Pipeline pipeline = Scenario::shop();
            pipeline.limits = {.combinedTps = 150, .triggeredTps = 100, .capacityTps = capacity};
            Scenario scenario(pipeline);
            DocumentQueues queues;
            int second = 0;
            const auto step = [&](int primary, int secondary, int fanout) {
                for (int row = 0; row < primary + secondary; ++row) {
                    const bool isSecondary =
                        (row + 1) * secondary / (primary + secondary) > row * secondary / (primary + secondary);
                    queues.source.push_back({second, isSecondary ? fanout : 0});
                }
                queues.serve(150, 100, capacity);
                scenario.observation.apply(
                    {.changes = {{scenario.now,
                                  {{.updates = primary}, {.updates = secondary, .triggered = secondary * fanout}}}}});
                scenario.run(1s, {});
                ++second;
            };
            while (second < 60) {
                step(random.bounded(1, 250), random.bounded(60), random.bounded(1, 12));
                QVERIFY(std::abs(*scenario.analysis().backlog.documents - queues.documents()) < 30);
            }
            // The forecast is for the steady load, so the calm must last long enough to be that.
            step(0, 1, 20'000);
            while (second < 130) {
                step(40, 5, 4);
            }
            const double predicted = scenario.analysis().backlog.clearsIn.value().count();
            while (queues.documents() > 0) {
                step(40, 5, 4);
            }
            QVERIFY2(std::abs(predicted - (second - 130)) <= 2,
                     qPrintable(QString("%1, %2").arg(predicted).arg(second - 130)));
        }
    }

    void bytesOfAnUnwatchedTableQueueAtTheSourceLimit()
    {
        Scenario scenario;
        scenario.run(5min, {.primary = 10});
        scenario.run(1s, {.primary = 10, .binlogBytes = 200'000'000});
        scenario.run(24s, {.primary = 10});
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Critical);
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::OverByteLimit);
        QCOMPARE(qRound(analysis.backlog.clearsIn->count()), 100 - 25);
        scenario.run(76s, {.primary = 10});
        QCOMPARE(scenario.analysis().verdict.headline, "The backlog should have just cleared.");
        scenario.run(30s, {.primary = 10});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void aStepOfTheServersClockDrainsNothing()
    {
        Scenario scenario = Scenario::brandsJob();
        const Backlog before = scenario.analysis().backlog;
        scenario.run(2h, {.quality = Quality::Skipped});
        scenario.run(1s, {.primary = 400, .triggered = 200});
        QCOMPARE(scenario.analysis().backlog.documents, *before.documents - 800);
        QCOMPARE(scenario.analysis().backlog.delay.secondary, before.delay.secondary + 1s);
    }

    void aJobOfOverAnHourAgoIsStillQueuedWhateverIsShown()
    {
        Scenario scenario;
        scenario.commit(Scenario::brands, 10'000, 10'000'000);
        scenario.run(65min, {});
        const Analysis analysis = analyse(scenario.observation, {scenario.now - 12s, scenario.now}, scenario.now);
        QCOMPARE(analysis.backlog.documents, 10'000'000.0 - 65 * 60 * 1000);
        QCOMPARE(analysis.status, Status::Critical);
    }

    void hoursThatAreSettledFollowWhatIsLearntOfThemLater()
    {
        Scenario scenario;
        scenario.run(5h, {.primary = 10});
        QCOMPARE(scenario.analysis().backlog.documents, 0.0);
        scenario.observation.apply(
            {.changes = {{Scenario::start + 1h, {{}, {.updates = 1, .triggered = 20'000'000}}}}});
        QCOMPARE(scenario.analysis().backlog.documents, 20'000'000.0 - 4 * 3600 * 1000);
        scenario.observation.pipeline.limits.triggeredTps = 2000;
        const Analysis raised = scenario.analysis();
        QCOMPARE(raised.backlog.documents, 0.0);
        QCOMPARE(raised.replay->at(Scenario::start + 2h - 1s)->documents.sum(), 20'000'000.0 - 3600 * 2000);
    }

    void aStopOfHoursAgoIsFoundBehindHoursThatSeemedSettled()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(1h, {.primary = 10}, 100, false);
        scenario.sync(4h, {.primary = 10}, 0, false);
        QVERIFY(!scenario.analysis().backlog.documents);
        scenario.sync(5s, {.primary = 10}, 0);
        QVERIFY(std::chrono::abs(*scenario.analysis().backlog.stoppedSince - (Scenario::start + 1h)) <= 1s);
    }

    void theThresholdsAreTheSameForModelledAndMeasuredDelay()
    {
        for (const auto &[seconds, status] :
             {std::pair(10, Status::Ok), {11, Status::Warning}, {60, Status::Warning}, {61, Status::Critical}}) {
            Scenario modelled;
            modelled.commit(Scenario::brands, 10, 1000 * seconds + 1);
            modelled.run(Seconds(seconds), {});
            QCOMPARE(modelled.analysis().backlog.status, status);

            Scenario measured(Scenario::selfHostedShop());
            measured.sync(1min, {}, 100);
            measured.commit(Scenario::brands, 10, 100 * seconds + 1);
            measured.sync(Seconds(seconds), {}, 100);
            QCOMPARE(measured.analysis().backlog.status, status);
            measured.observation.search = SearchHealth{.state = ConnectionState::Live, .refreshInterval = 60s};
            QCOMPARE(measured.analysis().backlog.status, Status::Ok);
        }
    }
};

JOINWATCH_SUITE(BacklogTest)

} // namespace joinwatch

#include "backlog_test.moc"
