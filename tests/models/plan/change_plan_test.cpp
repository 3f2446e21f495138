#include "models/plan/plan_report.h"
#include "models/views/scene.h"
#include "tests/support/error_message.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>

namespace joinwatch {

/// The expected times are worked out by hand, from limits of 1,500 rows, 1,000 triggered writes and 2 MB a second.
class ChangePlanTest : public QObject
{
    Q_OBJECT

    using Answer = ChangePlan::Answer;

    static std::shared_ptr<Price> priceOfRows(const std::vector<Load> &rows)
    {
        auto price = std::make_shared<Price>(Price{.tables = {"sellers"}, .matchedRows = std::ssize(rows)});
        for (const Load &row : rows) {
            if (price->isHeavy(row)) {
                price->addHeavyKey({"sellers", "secret" + QString::number(price->rows), row});
            }
            price->addRow(row, {});
        }
        return price;
    }

    static Load seller(double documents) { return {.combined = 1, .triggered = documents}; }
    static std::shared_ptr<Price> sellers(size_t rows, double each) { return priceOfRows({rows, seller(each)}); }

    static test::Scenario shopUnder(const test::Scenario::Traffic &traffic)
    {
        test::Scenario shop;
        shop.run(std::chrono::hours(1), traffic);
        return shop;
    }

    static QJsonObject jsonOf(const ChangePlan &plan)
    {
        return QJsonDocument::fromJson(planJson(plan, Masking::Masked)).object();
    }

    static bool isAbout(const QJsonValue &seconds, double expected)
    {
        return std::abs(seconds.toDouble(-9) - expected) <= 2;
    }

private slots:
    void aSmallStatementIsFine()
    {
        const ChangePlan plan = planChange(sellers(500, 8), shopUnder({.primary = 300, .triggered = 200}).analysis());
        QCOMPARE(plan.answer, Answer::Fine);
        QCOMPARE(jsonOf(plan)["documents"], 4000);
    }

    void theLoadLengthensTheCatchingUpButNotTheDelay()
    {
        const QJsonObject plan = jsonOf(planChange(sellers(10'000, 8), shopUnder({.triggered = 200}).analysis()));
        QCOMPARE(plan["answer"], "pace");
        QVERIFY(isAbout(plan["delay_s"], 80));
        QVERIFY(isAbout(plan["clears_in_s"], 100));
        QVERIFY(isAbout(plan["late_for_s"], 100 - 10 - 2.5));
        QVERIFY(isAbout(plan["paced"]["duration_s"], 80'000 / (0.77 * 800)));
        QVERIFY(isAbout(plan["paced"]["delay_s"], 1));
    }

    void thePresentBacklogComesFirst()
    {
        test::Scenario shop = shopUnder({});
        shop.commit(test::Scenario::brands, 100, 50'000);
        shop.run(Seconds(10), {});
        const ChangePlan plan = planChange(sellers(2500, 8), shop.analysis());
        QVERIFY(isAbout(jsonOf(plan)["delay_s"], 40 + 20));
        QVERIFY(isAbout(plan.paced.value_or(PacedChange()).chunks.at(0).after.count(), 40 / 0.77));
        // One chunk's worth gains nothing from a pace.
        QVERIFY_MENTIONS(planText(planChange(sellers(1, 8), shop.analysis()), Masking::Masked),
                         "Fine as it is. Search is behind already");
    }

    void aBreachNeedsAPaceEvenWithoutALongDelay()
    {
        const ChangePlan plan = planChange(sellers(500, 8), shopUnder({.triggered = 720}).analysis());
        QVERIFY(plan.asItIs.delay < Seconds(10));
        QCOMPARE(plan.answer, Answer::Pace);
    }

    void bytesOfAnUnwatchedTableDelaySearch()
    {
        const ChangePlan plan = planChange(priceOfRows({2000, {.bytes = 100'000}}), shopUnder({}).analysis());
        QCOMPARE(plan.answer, Answer::Pace);
        QVERIFY(isAbout(jsonOf(plan)["delay_s"], 100));
    }

    void aSelfHostedSyncGoesAtItsLearnedSpeed()
    {
        test::Scenario shop(test::Scenario::selfHostedShop());
        shop.sync(Seconds(60), {.primary = 50}, 250);
        QVERIFY_MENTIONS(planText(planChange(sellers(2500, 8), shop.analysis()), Masking::Masked), "set capacity_tps");
        shop.commit(test::Scenario::brands, 100, 10'000);
        shop.sync(Seconds(300), {.primary = 50}, 250);
        const QJsonObject plan = jsonOf(planChange(sellers(2500, 8), shop.analysis()));
        QVERIFY(std::abs(plan["delay_s"].toDouble() - 80) < 5);
        QVERIFY(std::abs(plan["paced"]["duration_s"].toDouble() - 20'000 / (0.77 * 200)) < 10);
    }

    void aSyncOfUnknownSpeedIsTrustedOnlyWithWhatItWasSeenToDo()
    {
        test::Scenario shop(test::Scenario::selfHostedShop());
        shop.sync(Seconds(60), {.primary = 50}, 250);
        QCOMPARE(planChange(sellers(50, 8), shop.analysis()).answer, Answer::Fine);
        const QJsonObject middling = jsonOf(planChange(sellers(500, 8), shop.analysis()));
        QCOMPARE(middling["answer"], "unknown");
        QVERIFY_MENTIONS(middling["headline"].toString(), "its speed is not known");
        QVERIFY_MENTIONS(jsonOf(planChange(sellers(2500, 8), shop.analysis()))["headline"].toString(),
                         "If the sync does 1,000 documents a second");
    }

    void aSyncWithNoRoomGetsNoScript()
    {
        const ChangePlan plan = planChange(sellers(2500, 8), shopUnder({.triggered = 1200}).analysis());
        QCOMPARE(plan.answer, Answer::Wait);
        QVERIFY(!plan.paced);
        QVERIFY(jsonOf(plan)["clears_in_s"].isNull());
    }

    void anUnknownPresentIsNeverFine()
    {
        const Analysis blind = test::Scenario().analysis();
        const ChangePlan plan = planChange(sellers(10, 8), blind);
        QCOMPARE(plan.answer, Answer::Unknown);
        QVERIFY(!plan.paced);
        QVERIFY(jsonOf(plan).value("present")["load_tps"].isNull());
        QCOMPARE(planChange(sellers(10'000, 8), blind).answer, Answer::Pace);
    }

    void aSyncThatLosesChangesIsNeverFine()
    {
        Analysis analysis = shopUnder({}).analysis();
        analysis.verdict = {.diagnosis = Diagnosis::ChangesLost};
        analysis.verdict.headline = "Changes to sellers are not reaching search.";
        const ChangePlan plan = planChange(sellers(10, 8), analysis);
        QCOMPARE(plan.answer, Answer::Unknown);
        QVERIFY_MENTIONS(planText(plan, Masking::Masked), "not reaching search");
    }

    void theAgeOfABacklogIsNoWaitOfNewChanges()
    {
        test::Scenario shop = shopUnder({});
        shop.commit(test::Scenario::brands, 100, 130'000);
        shop.run(Seconds(100), {});
        const QJsonObject plan = jsonOf(planChange(sellers(2500, 8), shop.analysis()));
        QVERIFY(isAbout(plan["delay_s"], 100));
        QVERIFY(isAbout(plan["paced"]["delay_s"], 30));
    }

    void aKeyThatIsTooLargeIsNamedWithItsDelay()
    {
        const ChangePlan plan =
            planChange(priceOfRows({seller(5), seller(30'000), seller(4000)}), shopUnder({}).analysis());
        const QJsonArray keys = jsonOf(plan)["heaviest_keys"].toArray();
        QVERIFY(isAbout(keys[0]["delay_s"], 30));
        QCOMPARE(keys[1]["too_large"], false);
        QVERIFY_MENTIONS(planText(plan, Masking::Shown), "No pace helps sellers secret1: its 30,000 documents");
        QVERIFY(!QByteArray(planText(plan, Masking::Masked) + planJson(plan, Masking::Masked)).contains("secret"));
    }

    void noTenSecondsOfAScriptBreachTheLimit()
    {
        const Analysis analysis = shopUnder({.primary = 300, .triggered = 200}).analysis();
        for (quint32 seed = 1; seed <= 20; ++seed) {
            QRandomGenerator dice(seed);
            std::vector<Load> rows(3000);
            std::ranges::generate(rows, [&] { return seller(dice.bounded(dice.bounded(200) == 0 ? 7500 : 40)); });
            const ChangePlan plan = planChange(priceOfRows(rows), analysis);
            const PacedChange paced = plan.paced.value_or(PacedChange());
            qint64 rowsInChunks = 0;
            for (const Chunk &first : paced.chunks) {
                double documents = 0;
                for (const Chunk &chunk : paced.chunks) {
                    const bool isWithin = chunk.after >= first.after && chunk.after < first.after + Milliseconds(9999);
                    documents += isWithin ? chunk.work.triggered : 0;
                }
                // With room for a large key of the other load.
                QVERIFY2(documents + 500 <= 10 * 800, qPrintable(QString::number(seed)));
                rowsInChunks += first.rows;
            }
            QCOMPARE(rowsInChunks, 3000);
        }
    }

    void aHugeStatementKeepsFewRuns()
    {
        const std::shared_ptr<Price> price = sellers(1'000'000, 8);
        QVERIFY(price->runs.size() < 500'000);
        QCOMPARE(
            std::transform_reduce(price->runs.begin(), price->runs.end(), 0LL, std::plus(), std::mem_fn(&RowRun::rows)),
            1'000'000);
    }

    void theChartGoesOnWithThePrediction()
    {
        const test::Scenario shop = shopUnder({.triggered = 200});
        const ChangePlan plan = planChange(sellers(10'000, 8), shop.analysis());
        const Scene scene(shop.observation, rangeToPlot(plan), shop.now, QTimeZone::utc(), Masking::Shown);
        const Plot plot = plotOf(plan, scene, 400);
        const auto valueAt = [&](size_t trace, int second) {
            return plot.traces.at(trace).values.at(plot.buckets.indexOf(shop.now + Seconds(second))).value_or(-1);
        };
        QCOMPARE(valueAt(0, -5), 0);
        QCOMPARE(valueAt(1, -5), -1);
        QVERIFY(std::abs(valueAt(1, 50) - 40'000) < 2000);
        QVERIFY(valueAt(2, 50) >= 0 && valueAt(2, 50) < 1000);
        QVERIFY(plot.gaps.empty());
    }
};

JOINWATCH_SUITE(ChangePlanTest)

} // namespace joinwatch

#include "change_plan_test.moc"
