#include "models/analysis/analysis.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch {

using namespace std::chrono_literals;
using test::Scenario;

class AnalysisTest : public QObject
{
    Q_OBJECT

    static Pipeline unenforcedShop()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.limits.enforced = false;
        return pipeline;
    }

private slots:
    void searchIsUpToDateOnlyForTheJoinsThatWereSeenToArrive()
    {
        Scenario scenario;
        scenario.run(20s, {.primary = 100, .primaryDelay = 1});
        QVERIFY(!scenario.analysis().verdict.headline.contains("up to date"));
        QVERIFY(scenario.analysis().verdict.detail.contains(
            "Search is up to date for items. No change to sellers, brands was seen to arrive."));
        scenario.run(10s, {.primary = 100, .primaryDelay = 1, .secondaryDelay = 1});
        QVERIFY(scenario.analysis().verdict.headline.contains("up to date"));
    }

    void aYoungFloodIsCountedFromItsOwnStart()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 300});
        scenario.run(8s, {.primary = 2500});
        const QString detail = scenario.analysis().verdict.detail;
        QVERIFY2(detail.startsWith("Since 01:01:00, 20,000 changed rows of items"), qPrintable(detail));
    }

    void judgesARateAgainstItsLimit_data()
    {
        QTest::addColumn<qint64>("primary");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("diagnosis");
        QTest::newRow("below 80%") << 1199LL << "ok" << "healthy";
        QTest::newRow("at 80%") << 1200LL << "warning" << "near_limit";
        QTest::newRow("at the limit") << 1500LL << "warning" << "near_limit";
        QTest::newRow("above") << 1501LL << "critical" << "over_combined_limit";
    }

    void judgesARateAgainstItsLimit()
    {
        QFETCH(qint64, primary);
        Scenario scenario;
        scenario.run(30s, {.primary = primary});
        QTEST(idOf(scenario.analysis().status), "status");
        QTEST(idOf(scenario.analysis().verdict.diagnosis), "diagnosis");
    }

    void averagesOverTheWholeWindowWhenItIsShort()
    {
        Scenario scenario;
        scenario.commit(Scenario::items, 4000, 0);
        scenario.run(5s, {});
        QCOMPARE(scenario.analysis().combined.value, 800.0);
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void easesOnlyAfterTenSecondsBelowTheThreshold()
    {
        Scenario scenario;
        scenario.run(30s, {.primary = 1510});
        scenario.run(9s, {});
        QCOMPARE(scenario.analysis().combined.status, Status::Critical);
        scenario.run(1s, {});
        QCOMPARE(scenario.analysis().combined.status, Status::Warning);
        scenario.run(2s, {});
        QCOMPARE(scenario.analysis().combined.status, Status::Ok);
    }

    void showsABurstBeforeItsSecondIsCovered()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 400});
        QCOMPARE(scenario.analysis().combined.value, 400.0);
        scenario.commit(Scenario::sellers, 500, 43'502);
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Critical);
        QCOMPARE(analysis.totals.triggered, 43'502);
        QCOMPARE(analysis.breaches.size(), 1U);
    }

    void anOpenSecondDoesNotLowerARate()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 400});
        scenario.commit(Scenario::items, 3, 0);
        QCOMPARE(scenario.analysis().combined.value, 400.0);
        QVERIFY(scenario.analysis().complete);
    }

    void isUnknownBeforeAnythingIsSeen()
    {
        Scenario scenario;
        scenario.observation.mysql = {.state = ConnectionState::Failed, .problem = "Access denied."};
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Unknown);
        QCOMPARE(analysis.verdict.detail, "Access denied.");
        QVERIFY(!analysis.hasData && !analysis.complete && !analysis.combined.value && !analysis.backlog.documents);
    }

    void isNotGreenWhileTheLookBackMayYetFindABacklog()
    {
        Scenario scenario;
        scenario.observation.apply({.lookBack = LookBackProgress{.running = true}});
        scenario.run(20s, {.primary = 100});
        QCOMPARE(scenario.analysis().status, Status::Unknown);
        QVERIFY(scenario.analysis().verdict.headline.startsWith("Reading the history"));
        QVERIFY(!scenario.analysis().backlog.documents);
        QCOMPARE(scenario.analysis().combined.status, Status::Ok);

        scenario.observation.apply({.lookBack = LookBackProgress{.running = false}});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void aCancelledLookBackIsUnknownUntilItsGapIsReadOrOld()
    {
        const QString cancelled = "The look-back was cancelled.";
        const TimeRange unread{Scenario::start - 1h, Scenario::start};
        Scenario scenario;
        scenario.observation.apply(
            {.coverage = {{unread, Quality::Gap, cancelled}}, .lookBack = LookBackProgress{.note = cancelled}});
        scenario.run(20s, {.primary = 100});
        for (const Analysis &analysis :
             {scenario.analysis(), analyse(scenario.observation, {unread.from, scenario.now}, scenario.now)}) {
            QCOMPARE(analysis.status, Status::Unknown);
            QVERIFY2(analysis.verdict.detail.contains(cancelled), qPrintable(analysis.verdict.detail));
            QVERIFY(!analysis.backlog.documents && !analysis.complete);
        }

        Scenario finished = scenario;
        finished.observation.apply({.coverage = {{unread, Quality::Measured}}, .lookBack = LookBackProgress()});
        QCOMPARE(finished.analysis().status, Status::Ok);
        scenario.run(1h, {.primary = 100});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void anOutageOfSearchIsUnknownAlsoOnceItIsPast()
    {
        Scenario scenario;
        scenario.run(1min, {.primary = 100, .delivered = 100, .primaryDelay = 1});
        scenario.observation.apply({.events = {{scenario.now, EventKind::SearchLost, "No answer."},
                                               {scenario.now + 1min, EventKind::SearchReached, "Back."}}});
        // The first poll after it spreads its writes over the outage.
        scenario.run(2min, {.primary = 100, .delivered = 100});
        const auto after = [&](Seconds time) {
            return analyseAsPast(scenario.observation, {Scenario::start, Scenario::start + time});
        };
        QCOMPARE(after(50s).status, Status::Ok);
        QCOMPARE(after(70s).status, Status::Unknown);
        QVERIFY(after(70s).verdict.detail.contains("No answer."));
        QVERIFY(!after(70s).freshness.primary.delay);
        QCOMPARE(after(130s).status, Status::Ok);
    }

    void aHotKeyThatOutgrewTheCensusIsTheWorst()
    {
        Scenario scenario;
        scenario.observation.apply({.keys = {{scenario.now, Scenario::sellers, "7", 2, 6000}},
                                    .censuses = {{1, true, 1, 200, 100, {{2, 100}}}}});
        scenario.commit(Scenario::sellers, 2, 6000);
        scenario.run(20s, {});
        QCOMPARE(scenario.analysis().fanout.worstKey, 3000);
    }

    void aBreachDoesNotWaitForTheLookBack()
    {
        Scenario scenario;
        scenario.observation.apply({.lookBack = LookBackProgress{.running = true}});
        scenario.run(20s, {.primary = 2000});
        QCOMPARE(scenario.analysis().status, Status::Critical);
    }

    void isUnknownWhenTheSourceFallsSilent()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 400});
        scenario.now += 5s;
        QCOMPARE(scenario.analysis().status, Status::Ok);
        scenario.now += 1s;
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Unknown);
        QVERIFY(!analysis.complete && !analysis.combined.value && !analysis.backlog.documents);
        QCOMPARE(analysis.totals.rows(), 24'000);
    }

    void aBacklogStaysCriticalWhenTheServerGoesDown()
    {
        Scenario scenario = Scenario::brandsJob();
        scenario.observation.mysql = {.state = ConnectionState::Failed, .problem = "Connection refused."};
        scenario.now += 60s;
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Critical);
        QVERIFY(analysis.verdict.detail.contains("Connection refused."));
    }

    void judgesThePastAsItWasThen()
    {
        Scenario scenario;
        scenario.run(30s, {.primary = 2000});
        const Analysis live = scenario.analysis();
        scenario.run(10min, {.primary = 10});
        scenario.observation.mysql = {.state = ConnectionState::Failed, .problem = "Connection refused."};
        const Analysis later = analyse(scenario.observation, {Scenario::start, Scenario::start + 30s}, scenario.now);
        QCOMPARE(later.status, Status::Critical);
        QCOMPARE(later.backlog.documents, live.backlog.documents);
        QCOMPARE(later.verdict.headline + later.verdict.detail, live.verdict.headline + live.verdict.detail);
    }

    void judgesARecordingAtItsEnd()
    {
        Scenario scenario;
        scenario.run(30s, {.primary = 10});
        scenario.observation.mysql.state = ConnectionState::Ended;
        const Analysis analysis =
            analyse(scenario.observation, scenario.observation.timeline.extent(), scenario.now + 24h);
        QCOMPARE(analysis.status, Status::Ok);
        QVERIFY(analysis.complete);
    }

    void startsWhereTheHistoryDoes()
    {
        Scenario scenario;
        scenario.run(30s, {.primary = 10});
        const Analysis analysis = analyse(scenario.observation, {Time(), Time::max() - 1h}, scenario.now);
        QCOMPARE(analysis.range, (TimeRange{Scenario::start, scenario.now}));
        QVERIFY(analysis.complete);
    }

    void saysWhyItStartsLaterThanAsked()
    {
        Scenario scenario;
        scenario.run(60s, {.quality = Quality::Gap, .cause = "The binlog was purged."});
        scenario.run(30s, {.primary = 10});
        QCOMPARE(scenario.analysis().range.from, Scenario::start + 60s);
        QVERIFY(scenario.analysis().notes.contains("The figures start later than asked. The binlog was purged."));
    }

    void aGapIsNeitherZeroNorComplete()
    {
        Scenario scenario;
        scenario.run(30s, {.primary = 1300});
        scenario.run(60s, {.quality = Quality::Gap, .cause = "The binlog was purged."});
        scenario.run(2s, {.primary = 1300});
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.combined.value, 1300.0);
        QCOMPARE(analysis.combined.mean, 1300.0);
        QVERIFY(!analysis.complete);
        QCOMPARE(analysis.notes,
                 QStringList{"There is no data for 60 s, first at 01:00:30 UTC. The binlog was purged."});
    }

    void incompleteCountsAreUnknownUnlessAlreadyOverTheLimit()
    {
        Scenario scenario;
        scenario.run(1s, {.quality = Quality::Incomplete, .cause = "A statement was logged as text."});
        scenario.run(9s, {.primary = 10});
        QCOMPARE(scenario.analysis().status, Status::Unknown);
        QCOMPARE(scenario.analysis().problem, "A statement was logged as text.");
        scenario.run(3590s, {.primary = 10});
        QCOMPARE(scenario.analysis().status, Status::Unknown);
        scenario.run(1s, {.primary = 10});
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QVERIFY(!scenario.analysis().complete);
        scenario.run(10s, {.primary = 2000, .quality = Quality::Incomplete});
        QCOMPARE(scenario.analysis().status, Status::Critical);
    }

    void estimatesCanBeOkAndSaySo()
    {
        Scenario scenario;
        scenario.observation.mysql.method = Method::Counters;
        scenario.run(30s, {.primary = 10, .triggered = 80, .quality = Quality::Estimated});
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Ok);
        QCOMPARE(analysis.combined.basis, Basis::Estimated);
        QVERIFY(analysis.verdict.detail.contains("estimates"));
        QVERIFY(!analysis.complete && !analysis.sourceVolume.value);
    }

    void provisionalFanoutIsAnEstimateOfExactRows()
    {
        Scenario scenario;
        scenario.run(30s, {.triggered = 80, .quality = Quality::Provisional});
        QCOMPARE(scenario.analysis().combined.basis, Basis::Measured);
        QCOMPARE(scenario.analysis().triggered.basis, Basis::Estimated);
    }

    void aSearchSideThatIsDownIsNotGreen()
    {
        Scenario scenario;
        scenario.run(30s, {.primary = 10});
        scenario.observation.search = SearchHealth{.state = ConnectionState::Failed, .problem = "HTTP 401."};
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Unknown);
        QVERIFY(analysis.verdict.detail.startsWith("HTTP 401."));
        QCOMPARE(analysis.combined.value, 10.0);
    }

    void limitsThatAreNotEnforcedOnlyWarn()
    {
        Scenario scenario(unenforcedShop());
        scenario.run(60s, {.primary = 3000, .triggered = 5000});
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Warning);
        QVERIFY(!analysis.backlog.documents);
    }

    void weightedFanoutWarnsButIdleKeysDoNot()
    {
        Scenario scenario;
        const Census census{1, true, 1, 1'000'000, 125'000, {{1, 40}, {5, 20}, {10, 38}, {11, 1}, {40'000, 1}}};
        scenario.observation.apply({.censuses = {census}});
        scenario.run(60s, {.triggered = 80});
        const Analysis calm = scenario.analysis();
        QCOMPARE(calm.status, Status::Ok);
        QVERIFY(calm.fanout.atRisk);
        QCOMPARE(calm.joins[0].ratio, 8.0);
        const Distribution spread = *calm.joins[0].distribution;
        QCOMPARE(QList({spread.p50, spread.p99, spread.max, spread.keysOverLimit}), QList<qint64>({5, 11, 40'000, 2}));
        QCOMPARE(spread.histogram, (std::array<qint64, 7>{40, 20, 38, 1, 0, 0, 1}));

        scenario.commit(Scenario::sellers, 1, 2000);
        scenario.run(60s, {.triggered = 80});
        QCOMPARE(scenario.analysis().status, Status::Warning);
        scenario.run(1s, {.triggered = 80});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }

    void weightedFanoutThatWandersAroundItsLimitDoesNotFlap()
    {
        Scenario scenario;
        int secondsBelow = 0;
        for (int second = 0; second < 400; ++second) {
            scenario.commit(Scenario::sellers, 10, second / 40 % 2 == 0 ? 115 : 85);
            scenario.run(1s, {});
            const Analysis analysis = scenario.analysis();
            QCOMPARE(analysis.status, Status::Warning);
            secondsBelow += analysis.fanout.value < 10 ? 1 : 0;
        }
        QVERIFY(secondsBelow > 100);
    }

    void weightedFanoutThatHasEasedWarnsAgainOnlyAboveItsLimit()
    {
        Scenario scenario;
        const auto statusAfter = [&](Seconds length, qint64 triggered) {
            for (const Time end = scenario.now + length; scenario.now < end;) {
                scenario.commit(Scenario::sellers, 100, triggered);
                scenario.run(1s, {});
            }
            return scenario.analysis().fanout.status;
        };
        // That shows as 10, which is not above 10.
        QCOMPARE(statusAfter(60s, 1003), Status::Ok);
        QCOMPARE(statusAfter(60s, 1100), Status::Warning);
        QCOMPARE(statusAfter(20s, 100), Status::Ok);
        QCOMPARE(statusAfter(10s, 1700), Status::Ok);
        QVERIFY(scenario.analysis().fanout.value > 8.5);
    }

    void tellsBothByteLimits()
    {
        Scenario source;
        source.run(30s, {.primary = 10, .binlogBytes = 3'000'000});
        QCOMPARE(source.analysis().verdict.diagnosis, Diagnosis::OverByteLimit);
        QVERIFY(
            source.analysis().verdict.detail.contains("wrote up to 3 MB/s at 01:00:00, against a limit of 2 MB/s."));

        Scenario engine;
        engine.observation.search =
            SearchHealth{.state = ConnectionState::Live, .documents = 10'000, .bytes = 200'000'000};
        engine.run(60s, {.primary = 800});
        const Analysis analysis = engine.analysis();
        QCOMPARE(analysis.engineVolume.value, 16e6);
        QCOMPARE(analysis.capacity.high, 500.0);
        QCOMPARE(analysis.verdict.diagnosis, Diagnosis::OverByteLimit);
    }

    void listsEachBreachWithItsEffect()
    {
        Scenario scenario;
        for (const Seconds length : {20s, 40s}) {
            scenario.run(60s, {.triggered = 200});
            scenario.run(length, {.triggered = 1200});
        }
        scenario.run(60s, {.triggered = 200});
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.triggered.timeOverLimit, 60s);
        QCOMPARE(analysis.breaches.size(), 2U);
        QCOMPARE(analysis.breaches[1].range, (TimeRange{Scenario::start + 140s, Scenario::start + 180s}));
        QCOMPARE(describe(eventsOf(scenario.observation, analysis).at(0).cause),
                 "Triggered writes above the limit of 1,000 TPS for 20 s, peak 1,200 TPS. "
                 "Sync of both primary and secondary tables may be delayed.");
    }

    void ranksTablesAndGivesEachItsSafePace()
    {
        const Analysis analysis = Scenario::brandsJob().analysis();
        const TableFigures &brands = analysis.tables[0];
        QCOMPARE(brands.name, "brands");
        QCOMPARE(brands.weightedFanout, 450.0);
        QCOMPARE(brands.share, 2'700'000.0 / (2'700'000 + 600 * 3600));
        QCOMPARE(*brands.safePace, 0.9 * (1000 - 200) / 450);
        QCOMPARE(brands.avoidableShare, 0.0);
        QCOMPARE(brands.largestTransaction->time, Scenario::start + 40min);
        QCOMPARE(analysis.tables[1].safePace, 0.9 * (1500 - 25));
        QVERIFY(!analysis.tables[2].avoidableShare);
    }

    void explainsAJobThatRanTwentyMinutesAgo()
    {
        const Verdict verdict = Scenario::brandsJob().analysis().verdict;
        QCOMPARE(verdict.diagnosis, Diagnosis::ThrottledByFanout);
        QCOMPARE(verdict.headline, "Fan-out is holding up the sync. Changes to joined tables are 20 min behind. About "
                                   "1.74 M documents are queued.");
        QCOMPARE(verdict.detail, "At 01:40:00 one transaction changed 6,000 rows of brands and caused 2.70 M document "
                                 "writes. It should catch up in about 36 min.");
        QCOMPARE(verdict.action, "Send the ticket that raises the triggered limit.");
    }

    void reportsPushesThatAlibabaThrottles()
    {
        Scenario scenario;
        scenario.run(5min, {.primary = 100});
        scenario.observation.apply({.throttles = {{{scenario.now - 2min, scenario.now - 1min}, 12}}});
        QCOMPARE(scenario.analysis().verdict.headline, "Alibaba Cloud is throttling 12 pushes a second.");
        scenario.run(10min, {.primary = 100});
        QCOMPARE(scenario.analysis().status, Status::Ok);
    }
};

JOINWATCH_SUITE(AnalysisTest)

} // namespace joinwatch

#include "analysis_test.moc"
