#include "models/analysis/what_if.h"
#include "models/report/report.h"
#include "models/ticket/ticket.h"
#include "models/views/plots.h"
#include "models/views/scene.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QJsonValue>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTest>

#include <cmath>

namespace joinwatch {

/// What must hold for any mix of load, gaps, measurements and faults.
class AnalysisPropertyTest : public QObject
{
    Q_OBJECT

    static test::Scenario randomScenario(QRandomGenerator &random)
    {
        const auto oneOf = [&random](std::initializer_list<qint64> values) {
            return *(values.begin() + random.bounded(static_cast<int>(values.size())));
        };
        const auto sometimes = [&random](qint64 value) {
            return random.bounded(3) == 0 ? std::optional(value) : std::nullopt;
        };
        Pipeline pipeline = test::Scenario::shop();
        pipeline.limits.enforced = random.bounded(4) != 0;
        pipeline.limits.triggeredTps = static_cast<double>(oneOf({5, 1000, 1000, 3000}));
        pipeline.limits.capacityTps = sometimes(oneOf({100, 1800}));
        test::Scenario scenario(pipeline);
        for (int phase = random.bounded(5); phase > 0; --phase) {
            if (random.bounded(4) == 0) {
                scenario.commit(test::Scenario::brands, oneOf({1, 6000}), oneOf({0, 20'000, 2'700'000}));
            }
            scenario.run(Seconds(oneOf({1, 4, 15, 70})),
                         {.primary = oneOf({0, 400, 1300, 4000}),
                          .triggered = oneOf({0, 200, 1600}),
                          .binlogBytes = oneOf({0, 0, 0, 5'000'000}),
                          .delivered = sometimes(oneOf({0, 600, 9000})),
                          .primaryDelay = sometimes(oneOf({1, 30, 500})),
                          .secondaryDelay = sometimes(oneOf({1, 30, 500})),
                          .quality = static_cast<Quality>(oneOf({0, 1, 2, 2, 2, 2, 3, 4}))});
        }
        scenario.now += Seconds(oneOf({0, 0, 0, 3, 100}));
        scenario.observation.mysql.state = static_cast<ConnectionState>(oneOf({0, 1, 1, 1, 1, 2, 3}));
        if (random.bounded(3) == 0) {
            scenario.observation.search = SearchHealth{.state = static_cast<ConnectionState>(random.bounded(4)),
                                                       .documents = 5000,
                                                       .bytes = oneOf({1'000'000, 900'000'000})};
        }
        return scenario;
    }

    /// A sync that keeps to physics, through bursts, floods and changes of speed, and watched from some time on.
    static test::Scenario randomSync(QRandomGenerator &random)
    {
        test::Scenario scenario(random.bounded(2) == 0 ? test::Scenario::shop() : test::Scenario::selfHostedShop());
        const int unwatched = random.bounded(3);
        for (int phase = 0; phase < 4; ++phase) {
            if (random.bounded(3) == 0) {
                scenario.commit(test::Scenario::brands, 100, random.bounded(1000, 200'000));
            }
            scenario.sync(Seconds(random.bounded(5, 90)),
                          {.primary = random.bounded(1, 600), .triggered = 8 * random.bounded(60)},
                          random.bounded(4) == 0 ? 0 : random.bounded(20, 3000), phase >= unwatched);
        }
        return scenario;
    }

private slots:
    void theBacklogNeverFallsWhileNothingIsDelivered()
    {
        for (int seed = 0; seed < 60; ++seed) {
            QRandomGenerator random(seed);
            test::Scenario scenario = randomSync(random);
            scenario.sync(std::chrono::seconds(5), {.primary = 20}, 0);
            for (int second = 0; second < 12; ++second) {
                const std::optional<double> before = scenario.analysis().backlog.documents;
                scenario.sync(std::chrono::seconds(3), {.primary = random.bounded(3) * 20}, 0);
                QVERIFY2(before && scenario.analysis().backlog.documents >= *before - 0.01, QByteArray::number(seed));
            }
        }
    }

    void lessEvidenceNeverTurnsABadStatusGreen()
    {
        int bad = 0;
        for (int seed = 0; seed < 100; ++seed) {
            QRandomGenerator random(seed);
            const test::Scenario scenario = randomSync(random);
            if (scenario.analysis().backlog.status != Status::Critical) {
                continue;
            }
            ++bad;
            // What JoinWatch would hold had it lost search at that moment, or had the binlog before it been purged.
            const Timeline &timeline = scenario.observation.timeline;
            const Time cut =
                scenario.now - Seconds(random.bounded(1, static_cast<int>(timeline.extent().length().count())));
            for (const bool losesSearch : {true, false}) {
                test::Scenario less(scenario.observation.pipeline);
                for (; less.now < scenario.now; less.now += Seconds(1)) {
                    const TimeRange second{less.now, less.now + Seconds(1)};
                    Update update{.coverage = {{second, Quality::Gap, "Purged."}}};
                    if (losesSearch || less.now >= cut) {
                        update.coverage = {{second}};
                        update.changes = {
                            {less.now,
                             {timeline.counts(0, second), timeline.counts(1, second), timeline.counts(2, second)}}};
                    }
                    if ((!losesSearch || less.now < cut) && timeline.deliveryCoverage().at(less.now) != Quality::Gap) {
                        update.deliveries = {{second, timeline.sum({Metric::Delivered}, second)}};
                        update.readings = timeline.readings({second.to, second.to + Seconds(1)});
                    }
                    less.observation.apply(update);
                }
                less.observation.search =
                    SearchHealth{.state = losesSearch ? ConnectionState::Failed : ConnectionState::Live};
                QVERIFY2(less.analysis().status >= Status::Warning, QByteArray::number(seed));
            }
        }
        QVERIFY(bad > 20);
    }

    void everyOutputShowsTheSameBacklog()
    {
        for (int seed = 0; seed < 40; ++seed) {
            QRandomGenerator random(seed);
            const test::Scenario scenario = randomSync(random);
            const Observation &observation = scenario.observation;
            const Scene scene(observation, {scenario.now - Seconds(random.bounded(1, 60)), scenario.now}, scenario.now,
                              QTimeZone::utc(), Masking::Masked);
            const Analysis &analysis = scene.analysis;
            const double documents = analysis.backlog.documents.value();
            QCOMPARE(scenario.analysis().backlog.documents, documents);
            QCOMPARE(scenario.analysis().status, analysis.status);
            QCOMPARE(QJsonDocument::fromJson(jsonReport(observation, analysis))["backlog"]["documents"],
                     std::round(documents));
            QCOMPARE(csvReport(observation, analysis).trimmed().split(',').last().toDouble(), std::round(documents));
            const QString metrics = prometheusReport(observation, analysis);
            QCOMPARE(metrics.section("joinwatch_backlog_documents{pipeline=\"shop search\"} ", 1)
                         .section('\n', 0, 0)
                         .toDouble(),
                     documents);
            const Plot plot = plotOf(scene, PlotKind::Backlog, 1000);
            QCOMPARE(plot.heightAt(plot.buckets.indexOf(scenario.now - Seconds(1))), documents);
            if (analysis.backlog.isLate() && documents >= 1) {
                const Ticket ticket = draftTicket(observation, analysis, advise(observation, analysis));
                QVERIFY(ticket.text.contains(QLocale(QLocale::English).toString(qRound64(documents))
                                             + " documents, the oldest"));
            }
        }
    }

    void everySituationGetsASoundVerdictAndTicket()
    {
        const QRegularExpression brokenText(R"(\bnan\b|\binf\b|%\d|\{\w+\}|\s-\d|9,223,372)");
        for (int seed = 0; seed < 600; ++seed) {
            QRandomGenerator random(seed);
            const test::Scenario scenario = randomScenario(random);
            const Observation &observation = scenario.observation;
            const TimeRange range{test::Scenario::start + Seconds(random.bounded(-20, 20)),
                                  scenario.now - Seconds(seed % 3 == 0 ? random.bounded(30) : 0)};
            const Analysis analysis = analyse(observation, range, scenario.now);
            const Advice advice =
                advise(observation, analysis, {.prefer = seed % 2 == 0 ? Side::Primary : Side::Secondary});
            const QString text = textReport(observation, analysis) + advice.summary + advice.price
                                 + draftTicket(observation, analysis, advice).text;
            const QByteArray context = QByteArray::number(seed) + ": " + text.toUtf8();

            QVERIFY2(!analysis.verdict.headline.isEmpty() && !text.contains(brokenText), context);
            QVERIFY2((analysis.status == Status::Ok) == (analysis.verdict.diagnosis == Diagnosis::Healthy), context);
            QVERIFY2(analysis.complete || !analysis.notes.isEmpty(), context);
            const TimeRange lastSeconds{range.to - Seconds(6), range.to};
            if (observation.timeline.coverage().seenLength(lastSeconds) == Seconds()) {
                QVERIFY2(analysis.status >= Status::Unknown && !analysis.complete, context);
            }
            if (advice.option != TicketOption::None) {
                const double change = *advice.proposedTps - observation.pipeline.limits.triggeredTps;
                QVERIFY2(advice.option == TicketOption::Raise ? change > 0 : change < 0, context);
            }
            const WhatIf outcome = whatIf(observation, analysis, 700);
            QVERIFY2(std::isfinite((outcome.atLowCapacity.primary + outcome.atHighCapacity.secondary).count()),
                     context);
        }
    }
};

JOINWATCH_SUITE(AnalysisPropertyTest)

} // namespace joinwatch

#include "analysis_property_test.moc"
