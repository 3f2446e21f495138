#include "models/analysis/advice.h"
#include "models/analysis/what_if.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch {

using namespace std::chrono_literals;
using test::Scenario;

class AdviceTest : public QObject
{
    Q_OBJECT

    static Advice adviceOn(const Scenario &scenario, const Choice &choice = {})
    {
        return advise(scenario.observation, scenario.analysis(), choice);
    }

    static Scenario tenMinutesOf(const Scenario::Traffic &traffic)
    {
        Scenario scenario;
        scenario.run(10min, traffic);
        return scenario;
    }

private slots:
    void aBatchJobGetsATemporaryRaiseAndAPace()
    {
        const Advice advice = adviceOn(Scenario::brandsJob());
        QCOMPARE(advice.summary, "Raise the triggered limit from 1,000 to 2,100 TPS until the backlog has cleared.");
        QCOMPARE(advice.price, "The backlog clears in about 15 min instead of 36 min. Primary changes are delayed if "
                               "the writer manages less than 2,500 documents a second.");
        QCOMPARE(describe(advice.remedies.at(0)),
                 "Stop or pace batch jobs on brands, so that all its changes stay within 1.6 rows a second.");
        QCOMPARE(advice.remedies.at(1).kind, Remedy::Kind::FlattenJoin);
    }

    void theRemedyIsForTheTableBehindTheTroubleAndNotTheBusiest()
    {
        Scenario scenario;
        scenario.run(1h, {.primary = 400, .triggered = 200});
        scenario.commit(Scenario::brands, 600, 270'000);
        scenario.run(1min, {.primary = 400, .triggered = 200});
        QCOMPARE(scenario.analysis().tables.at(1).name, "sellers");
        QCOMPARE(describe(adviceOn(scenario).remedies.at(0)),
                 "Stop or pace batch jobs on brands, so that all its changes stay within 1.6 rows a second.");
    }

    void thePaceFollowsTheFanoutOfTheJobAndNotOfTheCalmBeforeIt()
    {
        Scenario scenario;
        scenario.run(1h, {.triggered = 200});
        scenario.commit(Scenario::sellers, 100, 400'000);
        scenario.run(20s, {});
        QCOMPARE(adviceOn(scenario).remedies.at(0).figure, 0.9 * 1000 / 4000);
    }

    void aSustainedOverloadGetsARaiseThatClearsItInTenMinutes()
    {
        const Advice advice = adviceOn(tenMinutesOf({.primary = 300, .triggered = 1600}), {.prefer = Side::Secondary});
        QCOMPARE(advice.option, TicketOption::Raise);
        QCOMPARE(advice.proposedTps, 2200.0);
        QCOMPARE(advice.backlog, 360'000.0);
        QCOMPARE(*advice.clearsIn, 10min);
        QVERIFY(!advice.temporary);
    }

    void aJobThatFiresEveryMinuteGetsALastingRaise()
    {
        Scenario scenario;
        for (int minute = 0; minute < 10; ++minute) {
            scenario.commit(Scenario::brands, 200, 72'000);
            scenario.run(1min, {.primary = 300, .triggered = 200});
        }
        const Advice advice = adviceOn(scenario);
        QCOMPARE(advice.summary, "Raise the triggered limit from 1,000 to 2,200 TPS.");
        QVERIFY(!advice.clearsInUnchanged);
        // 240,000 are queued and five more jobs arrive, with 2,000 a second to spare between them.
        QCOMPARE(qRound(advice.clearsIn->count()), (240'000 + 5 * 72'000) / 2000);
    }

    void aBacklogThatClearsBeforeSupportCouldActIsWaitedOut()
    {
        Scenario scenario;
        scenario.run(5min, {.primary = 100});
        scenario.commit(Scenario::brands, 100, 260'000);
        scenario.run(20s, {.primary = 100});
        QCOMPARE(scenario.analysis().verdict.action, "Wait: it clears in about 4 min.");
        QCOMPARE(adviceOn(scenario).option, TicketOption::None);
        QCOMPARE(adviceOn(scenario).obstacle, Advice::Obstacle::ClearsSoon);
    }

    void aSelfHostedSyncOfUnknownSpeedGetsNoNumber()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(5min, {.primary = 700, .triggered = 1200}, 9000);
        for (const Side side : bothSides) {
            QCOMPARE(adviceOn(scenario, {.prefer = side}).obstacle, Advice::Obstacle::UnknownSpeed);
            QVERIFY(!adviceOn(scenario, {.prefer = side}).proposedTps);
        }
        scenario.observation.pipeline.limits.capacityTps = 1600;
        QCOMPARE(adviceOn(scenario, {.prefer = Side::Primary}).proposedTps, 900.0);
    }

    void aHotKeyIsFixedFirst()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(5min, {.primary = 17}, 250);
        for (int update = 0; update < 30; ++update) {
            scenario.observation.apply({.keys = {{scenario.now, Scenario::sellers, "4711", 1, 2870}}});
            scenario.commit(Scenario::sellers, 1, 2870);
            scenario.sync(2s, {.primary = 17}, 250);
        }
        const Verdict verdict = scenario.analysis().verdict;
        QCOMPARE(verdict.diagnosis, Diagnosis::ThrottledByFanout);
        QVERIFY2(verdict.detail.contains("one key of sellers, #1,") && !verdict.detail.contains("4711"),
                 qPrintable(verdict.detail));
        QVERIFY(analyse(scenario.observation, {Scenario::start, scenario.now}, scenario.now, QTimeZone::utc(),
                        Masking::Shown)
                    .verdict.detail.contains("4711"));
        QCOMPARE(verdict.action,
                 "Stop updating that one row of sellers so often: each update rewrites 2,870 documents.");

        // No limit is asked for that the sync cannot reach.
        QCOMPARE(adviceOn(scenario, {.prefer = Side::Secondary}).obstacle, Advice::Obstacle::NoSpareCapacity);
        QCOMPARE(adviceOn(scenario, {.prefer = Side::Primary}).proposedTps, 230.0);
        QCOMPARE(adviceOn(scenario, {.option = TicketOption::Cap}).proposedTps, 230.0);
    }

    void updatesThatChangeNoSyncedColumnAreFixedFirst()
    {
        Scenario scenario;
        for (int second = 0; second < 120; ++second) {
            scenario.observation.apply(
                {.changes = {{scenario.now, {{}, {}, {.updates = 100, .triggered = 2000, .avoidable = 1800}}}}});
            scenario.run(1s, {.primary = 100});
        }
        QVERIFY(
            scenario.analysis().verdict.action.startsWith("Stop the updates to brands that change no synced column"));
    }

    void aJobAtTheSafePaceKeepsSearchFresh()
    {
        Pipeline narrow = Scenario::shop();
        narrow.limits.capacityTps = 700;
        for (const Pipeline &pipeline : {Scenario::shop(), narrow, Scenario::selfHostedShop()}) {
            for (const qint64 fanout : {1, 8, 450}) {
                const qint64 speed =
                    pipeline.limits.enforced ? static_cast<qint64>(pipeline.limits.capacityTps.value_or(2500)) : 600;
                const Scenario::Traffic usual{.primary = 200, .triggered = 160};
                Scenario scenario(pipeline);
                scenario.sync(2min, usual, speed, !pipeline.limits.enforced);
                scenario.commit(Scenario::brands, 18'000 / fanout, 18'000);
                scenario.sync(5min, usual, speed, !pipeline.limits.enforced);
                const double pace = scenario.analysis().table(Scenario::brands).safePace.value();
                QCOMPARE(analyse(scenario.observation, {scenario.now - 1min, scenario.now}, scenario.now)
                             .table(Scenario::brands)
                             .safePace,
                         pace);

                for (int second = 1; second <= 300; ++second) {
                    const auto rows = static_cast<qint64>(pace * second) - static_cast<qint64>(pace * (second - 1));
                    scenario.commit(Scenario::brands, rows, rows * fanout);
                    scenario.sync(1s, usual, speed, !pipeline.limits.enforced);
                    QVERIFY(scenario.queued() <= speed);
                }
                const Analysis paced = analyseAsPast(scenario.observation, {scenario.now - 5min, scenario.now});
                QVERIFY(paced.breaches.empty() && paced.backlog.status == Status::Ok);
                QVERIFY(pace * static_cast<double>(fanout)
                        > 0.7 * static_cast<double>(std::min<qint64>(1000 - 160, speed - 360)));
            }
        }
    }

    void aBusyPrimaryGetsACap()
    {
        const Advice advice = adviceOn(tenMinutesOf({.primary = 900, .triggered = 1000}), {.prefer = Side::Primary});
        QCOMPARE(advice.option, TicketOption::Cap);
        QCOMPARE(advice.proposedTps, 600.0);
        QCOMPARE(advice.price, "Secondary sync falls behind while this load lasts. Primary changes stay on time.");
    }

    void neitherHelpsAFloodOfPrimaryChanges()
    {
        const Scenario scenario = tenMinutesOf({.primary = 2000, .triggered = 50});
        for (const Side side : {Side::Primary, Side::Secondary}) {
            QCOMPARE(adviceOn(scenario, {.prefer = side}).summary, "Neither option helps: fan-out is not the cause.");
            QVERIFY(!adviceOn(scenario, {.prefer = side}).proposedTps);
        }
        QCOMPARE(adviceOn(scenario).remedies.at(0).table, "items");
    }

    void neitherHelpsAStoppedSync()
    {
        const Advice advice = adviceOn(tenMinutesOf({.primary = 500, .delivered = 0}));
        QCOMPARE(advice.option, TicketOption::None);
        QCOMPARE(advice.obstacle, Advice::Obstacle::SyncStopped);
    }

    void asksForNothingWithoutNeedOrData()
    {
        QCOMPARE(adviceOn(tenMinutesOf({.primary = 400, .triggered = 200})).obstacle, Advice::Obstacle::WithinLimits);
        QCOMPARE(adviceOn(Scenario()).obstacle, Advice::Obstacle::NoData);
        QCOMPARE(adviceOn(Scenario::brandsJob(), {.prefer = Side::Primary}).obstacle, Advice::Obstacle::PrimaryIsSafe);
    }

    void prefersTheSideThatIsFurtherBehind()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.limits.capacityTps = 1500;
        Scenario scenario(pipeline);
        scenario.run(10min, {.primary = 900, .triggered = 1000});
        QCOMPARE(adviceOn(scenario).option, TicketOption::Cap);
    }

    void draftsEitherOptionOnRequestAndSaysThatItIsNotAdvised()
    {
        for (const qint64 primary : {0, 400, 2000, 5000}) {
            const Scenario scenario = tenMinutesOf({.primary = primary});
            const Advice raise = adviceOn(scenario, {.option = TicketOption::Raise});
            const Advice cap = adviceOn(scenario, {.option = TicketOption::Cap});
            QVERIFY(*raise.proposedTps > 1000 && *cap.proposedTps < 1000 && *cap.proposedTps > 0);
            QVERIFY(raise.summary.contains("not recommended") && cap.recommended == TicketOption::None);
        }
    }

    void aTypedNumberDecidesTheOption()
    {
        const Advice advice = adviceOn(Scenario::brandsJob(), {.triggeredTps = 700});
        QCOMPARE(advice.option, TicketOption::Cap);
        QCOMPARE(qRound(advice.clearsIn->count()), 1'740'000 / 500);
    }

    void advisesOnABreachThatIsOver()
    {
        Scenario scenario = tenMinutesOf({.primary = 300, .triggered = 1600});
        scenario.run(30min, {.primary = 300, .triggered = 80});
        QCOMPARE(scenario.analysis().status, Status::Ok);
        QCOMPARE(adviceOn(scenario).proposedTps, 2200.0);
        QCOMPARE(adviceOn(scenario).basedOn, Scenario::start + 10min);
    }

    void theWorstBreachIsTheOneThatLeftMostQueued()
    {
        Scenario scenario;
        scenario.commit(Scenario::sellers, 2000, 16'000);
        scenario.run(28s, {.triggered = 1010});
        scenario.run(2min, {.primary = 10});
        Time lastBurst;
        for (const qint64 documents : {101'000, 100'000, 100'000}) {
            lastBurst = scenario.now;
            scenario.commit(Scenario::brands, 3, documents);
            scenario.run(30s, {.primary = 10});
        }
        scenario.run(10min, {.primary = 10});

        const Advice advice = adviceOn(scenario);
        QCOMPARE(advice.basedOn, lastBurst + 1s);
        QCOMPARE(advice.backlog, scenario.analysis().backlog.peak->value);
        QVERIFY(describe(advice.remedies.at(0)).contains("brands"));
    }

    void aRepeatOfABreachMeetsThePresentLimits()
    {
        Scenario scenario;
        scenario.commit(Scenario::brands, 100, 2'000'000);
        scenario.run(40min, {.primary = 10});
        Limits &limits = scenario.observation.pipeline.limits;
        limits.triggeredTps = 2200;
        const Advice undated = adviceOn(scenario);
        limits.earlier = {{Scenario::start + 20s, 1500, 1000}};

        const Advice dated = adviceOn(scenario);
        QCOMPARE(dated.proposedTps, 1500.0 + 2200 - 10);
        QCOMPARE(dated.backlog, 1'999'000);
        QCOMPARE(describe(dated.remedies.at(0)), describe(undated.remedies.at(0)));
    }

    void aPastLoadThatACapWouldThrottleIsNotWithinTheLimit()
    {
        Scenario scenario = tenMinutesOf({.primary = 100, .triggered = 700});
        scenario.run(5min, {.primary = 100});
        scenario.observation.pipeline.limits = {.triggeredTps = 500, .earlier = {{scenario.now - 1min, 1500, 1000}}};
        QCOMPARE(adviceOn(scenario, {.prefer = Side::Secondary}).recommended, TicketOption::Raise);
    }

    void whatIfShowsThePriceAtBothCapacities()
    {
        const Scenario scenario = tenMinutesOf({.primary = 900, .triggered = 1000});
        const WhatIf unchanged = whatIf(scenario.observation, scenario.analysis(), 1000);
        QCOMPARE(unchanged.atHighCapacity.primary, 0s);
        // 400 a second too many for 600 s, written at 1,500 a second.
        QCOMPARE(qRound(unchanged.atLowCapacity.primary / 10s), 16);
        const WhatIf capped = whatIf(scenario.observation, scenario.analysis(), 600);
        QCOMPARE(capped.atLowCapacity.primary, 0s);
        QCOMPARE(qRound(capped.atLowCapacity.secondary / 10s), 40);
    }

    void aHigherLimitTradesPrimaryDelayForSecondary()
    {
        const Scenario scenario = Scenario::brandsJob();
        const std::vector<WhatIf> curve = whatIfCurve(scenario.observation, scenario.analysis());
        for (std::size_t point = 1; point < curve.size(); ++point) {
            QVERIFY(curve[point].atHighCapacity.secondary <= curve[point - 1].atHighCapacity.secondary + 1s);
            QVERIFY(curve[point].atLowCapacity.primary >= curve[point - 1].atLowCapacity.primary - 1s);
        }
        const auto inForce = std::ranges::find(curve, 1000.0, &WhatIf::triggeredTps);
        QCOMPARE(qRound(inForce->atHighCapacity.secondary / 1min), 2'700'000 / 1000 / 60);
        QVERIFY(curve.back().atHighCapacity.primary > 1min);
    }
};

JOINWATCH_SUITE(AdviceTest)

} // namespace joinwatch

#include "advice_test.moc"
