#include "models/analysis/what_if.h"
#include "models/report/report.h"
#include "models/ticket/ticket.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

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
        scenario.observation.mysql.link = static_cast<Link>(oneOf({0, 1, 1, 1, 1, 2, 3}));
        if (random.bounded(3) == 0) {
            scenario.observation.search = SearchHealth{.link = static_cast<Link>(random.bounded(4)),
                                                       .documents = 5000,
                                                       .bytes = oneOf({1'000'000, 900'000'000})};
        }
        return scenario;
    }

private slots:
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
