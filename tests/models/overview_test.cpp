#include "models/views/overview.h"
#include "models/views/scene.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::test {

using namespace std::chrono_literals;

class OverviewTest : public QObject
{
    Q_OBJECT

    static inline const Scenario::Traffic calm{.primary = 100, .triggered = 80};

    static PipelineSummary summaryOfScenario(Scenario scenario, const QString &name = "shop",
                                             Masking masking = Masking::Shown)
    {
        scenario.observation.pipeline.name = name;
        const TimeRange range{scenario.now - PipelineSummary::span, scenario.now};
        return summaryOf(name, Scene(scenario.observation, range, scenario.now, QTimeZone::utc(), masking));
    }

    static Scenario calmHour(const Pipeline &pipeline = Scenario::shop())
    {
        Scenario scenario(pipeline);
        scenario.run(1h, calm);
        return scenario;
    }

    static Scenario stoppedFor(Seconds length)
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(5min, calm, 1000);
        scenario.sync(length, calm, 0);
        return scenario;
    }

    static QStringList namesIn(const Overview &overview)
    {
        QStringList names;
        for (const PipelineSummary &summary : overview.pipelines()) {
            names << summary.name;
        }
        return names;
    }

private slots:
    void theWorstComesFirst()
    {
        const Overview overview({summaryOfScenario(calmHour(), "well"), summaryOfScenario(stoppedFor(30s), "late"),
                                 summaryOfScenario(stoppedFor(2min), "later"), summaryOfScenario(calmHour(), "Fine"),
                                 summaryOfBroken("/a/broken.toml", {}, Masking::Shown),
                                 summaryOfScenario(stoppedFor(4min), "latest")});
        QCOMPARE(namesIn(overview).mid(0, 2), QStringList({"latest", "later"}));
        QCOMPARE(namesIn(overview).mid(4), QStringList({"Fine", "well"}));
        QCOMPARE(overview.status(), Status::Critical);

        RowsModel model(Overview::layout().columns);
        model.sort(Overview::layout().sortColumn, Qt::DescendingOrder);
        model.setRows(overview.rows());
        QCOMPARE(model.rowAt(0).id, "latest");
        QCOMPARE(model.rowAt(5).id, "well");
    }

    void countsEachStatus()
    {
        const Overview overview({{.status = Status::Ok}, {.status = Status::Critical}, {.status = Status::Ok}, {}});
        QCOMPARE(overview.tally(), "1 critical · 1 unknown · 2 OK");
        QCOMPARE(Overview().status(), Status::Unknown);
    }

    void aRowCarriesTheVerdictWithItsCauseAndDelay()
    {
        const Scenario scenario = Scenario::brandsJob();
        const PipelineSummary summary = summaryOfScenario(scenario);
        QCOMPARE(statusLabelOf(summary), "Critical");
        QCOMPARE(summary.headline, scenario.analysis().verdict.headline);
        QVERIFY2(summary.cause.contains("6,000 rows of brands"), qPrintable(summary.cause));
        QVERIFY(std::abs(summary.delay->value - 20 * 60) < 5);
        QCOMPARE(summary.delay->basis, Basis::Modelled);
    }

    void aRowOfThePastSaysOfWhen()
    {
        Scenario scenario = calmHour();
        QCOMPARE(summaryOfScenario(scenario).moment, "");
        scenario.observation.apply({.mysql = MysqlHealth{.state = ConnectionState::Ended}});
        QCOMPARE(summaryOfScenario(scenario).moment, "2027-01-02 02:00:00");
    }

    void theChartsShowAClimbAndLeaveUnseenTimeEmpty()
    {
        const PipelineSummary summary = summaryOfScenario(stoppedFor(4min));
        const auto &heights = summary.delayChart.heights;
        QVERIFY(!heights.front());
        QVERIFY(heights.at(heights.size() / 2) < 0.05);
        QCOMPARE(heights.back(), 1.0);
        QVERIFY(std::abs(*summary.delayChart.peak - 240) < 5);
        QCOMPARE(summary.demandChart.label, "peak 180/s");
    }

    void aDelayThatNothingMeasuresOrBoundsIsNotZero()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.limits.enforced = false;
        const PipelineSummary summary = summaryOfScenario(calmHour(pipeline));
        QVERIFY(!summary.delay && !summary.backlog);
        QCOMPARE(summary.delayChart.label, "not measured");
        QVERIFY(Overview({summary}).csv().contains(",ok,healthy,,,,,,,"));
    }

    void aPipelineThatIsNotBeingReadIsNeverGreen()
    {
        const auto after = [](const MysqlHealth &health) {
            Scenario scenario = calmHour();
            scenario.observation.apply({.mysql = health});
            return summaryOfScenario(scenario);
        };
        QCOMPARE(statusLabelOf(summaryOfScenario(calmHour())), "OK");
        const PipelineSummary connecting = after({.state = ConnectionState::Connecting});
        const PipelineSummary refused =
            after({.state = ConnectionState::Failed, .problem = "Access denied.", .loginRefused = true});
        const PipelineSummary lost = after({.state = ConnectionState::Failed, .problem = "It has gone away."});
        QCOMPARE(statusLabelOf(connecting), "Connecting");
        QCOMPARE(statusLabelOf(refused), "Needs a password");
        QCOMPARE(lost.cause, "It has gone away.");
        for (const PipelineSummary &summary : {connecting, refused, lost}) {
            QCOMPARE(summary.status, Status::Unknown);
            QVERIFY(!summary.delay && !summary.backlog);
        }
    }

    void maskingHidesAccountsAndWhatABrokenFileQuotes()
    {
        Scenario scenario;
        scenario.observation.apply({.mysql = MysqlHealth{.state = ConnectionState::Failed,
                                                         .problem = "Access denied for user 'alice'@'10.0.0.7'."}});
        for (const Masking masking : {Masking::Shown, Masking::Masked}) {
            const QByteArray csv = Overview({summaryOfScenario(scenario, "shop", masking),
                                             summaryOfBroken("/home/bob/a.toml", "/home/bob/a.toml:3: no.", masking)})
                                       .csv();
            QCOMPARE(csv.contains("alice"), masking == Masking::Shown);
            QCOMPARE(csv.contains("bob"), masking == Masking::Shown);
        }
    }

    void aNameStaysOneCellOfText()
    {
        const QByteArray csv = Overview({{.name = "=1+1,\n\"x\""}}).csv();
        QCOMPARE(csv.split('\n').at(1), "\"'=1+1, \"\"x\"\"\",,unknown,no_data,,,,,,,,");
    }
};

JOINWATCH_SUITE(OverviewTest)

} // namespace joinwatch::test

#include "overview_test.moc"
