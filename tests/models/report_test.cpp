#include "models/report/report.h"
#include "models/ticket/ticket.h"
#include "tests/support/expected_file.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

namespace joinwatch {

using namespace std::chrono_literals;
using test::Scenario;

class ReportTest : public QObject
{
    Q_OBJECT

    /// 500 sellers, one of them with 40,000 items, updated twelve seconds ago.
    static Scenario hotSeller(const Pipeline &pipeline = Scenario::shop())
    {
        Scenario scenario(pipeline);
        scenario.run(48s, {.delivered = 0});
        scenario.observation.apply({.keys = {{scenario.now, Scenario::sellers, "li@example.org", 1, 40'000}},
                                    .censuses = {{1, true, 1, 1'000'000, 125'000, {{7, 124'999}, {40'000, 1}}}}});
        scenario.commit(Scenario::sellers, 500, 43'502, "UPDATE sellers SET phone = '555-0199' WHERE id <= 500");
        for (int second = 1; second <= 12; ++second) {
            scenario.run(1s, {.primary = 10, .delivered = 1010, .primaryDelay = 0.9, .secondaryDelay = second});
        }
        return scenario;
    }

    static Pipeline alibabaShop()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.search = SearchSettings{.kind = SearchKind::Alibaba, .region = "cn-hangzhou", .app = "shop_search"};
        return pipeline;
    }

    static Pipeline awkwardNames()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.name = "a \"b\"\\\n%1 {limit}";
        pipeline.roles[1].table = "=1+1,\"<b>*x*[y](z)\x1b";
        return pipeline;
    }

    static QJsonDocument jsonOf(const Scenario &scenario)
    {
        return QJsonDocument::fromJson(jsonReport(scenario.observation, scenario.analysis()));
    }

    static Ticket ticketOf(const Scenario &scenario, const TicketStyle &style = {}, const Choice &choice = {})
    {
        const Analysis analysis = scenario.analysis();
        return draftTicket(scenario.observation, analysis, advise(scenario.observation, analysis, choice), style);
    }

    static QStringList missingFrom(const QString &text, QStringList phrases)
    {
        phrases.removeIf([&text](const QString &phrase) { return text.contains(phrase); });
        return phrases;
    }

private slots:
    void jsonHasThePublishedKeys()
    {
        const QJsonDocument json = jsonOf(hotSeller());
        QCOMPARE(json["status"], "critical");
        QCOMPARE(json["method"], "binlog");
        QCOMPARE(json["complete"], true);
        QCOMPARE(json["notes"], QJsonArray());
        QCOMPARE(json["from"], "2027-01-02T01:00:00Z");
        QCOMPARE(json["to"], "2027-01-02T01:01:00Z");
        QCOMPARE(json["totals"]["combined"], 620);
        QCOMPARE(json["totals"]["triggered"], 43'502);
        QCOMPARE(json["tables"]["items"]["updates"], 120);
        QCOMPARE(json["tables"]["items"]["inserts"], 0);
        QCOMPARE(json["tables"]["sellers"]["triggered"], 43'502);
        const QJsonValue fanout = json["tables"]["sellers"]["fanout"];
        QCOMPARE(fanout["ratio"], 8.0);
        QCOMPARE(fanout["weighted"], 87.004);
        QCOMPARE(fanout["max"], 40'000);
        QCOMPARE(fanout["keys_over_limit"], 1);
        QCOMPARE(json["backlog"]["documents"], 31'502);
        QCOMPARE(json["backlog"]["clears_in_s"], 32);
        QCOMPARE(json["backlog"]["at_most"], 31'502);
        QCOMPARE(json["backlog"]["basis"], "measured");
        QCOMPARE(json["cause"]["table"], "sellers");
        QCOMPARE(json["cause"]["time"], "2027-01-02T01:00:48Z");
        QCOMPARE(json["cause"]["key"], "#1");
        QCOMPARE(json["cause"]["documents"], 43'502);
        QCOMPARE(json["action"], "Wait: it clears in about 31 s.");
        QCOMPARE(json["joins"][0]["delay_s"], 12.0);
        QVERIFY(json["joins"][0]["not_measured"].isNull());
        QCOMPARE(json["search"]["delivered"], 12'120);
        QCOMPARE(json["search"]["primary_delay_s"], 0.9);
        QCOMPARE(json["search"]["secondary_delay_s"], 12.0);
    }

    void unknownValuesAreNullOrLeftOut()
    {
        const Scenario nothing;
        const QJsonDocument json = jsonOf(nothing);
        for (const QJsonValue &value : {json["totals"]["combined"], json["tables"]["items"]["updates"],
                                        json["tables"]["sellers"]["fanout"]["max"], json["backlog"]["documents"],
                                        json["backlog"]["clears_in_s"], json["search"]["delivered"]}) {
            QVERIFY(value.isNull());
        }
        const QByteArray metrics = prometheusReport(nothing.observation, nothing.analysis());
        QVERIFY(metrics.contains("joinwatch_status{pipeline=\"shop search\"} 3\n"));
        QVERIFY(!metrics.contains("combined_per_second") && !metrics.contains("backlog"));
        QVERIFY(ticketOf(nothing).text.contains("no measurements"));
    }

    void theTicketsCauseIsOfTheTimeThatTheVerdictBlames()
    {
        const auto ticketOn = [](const Scenario &scenario, TimeRange range) {
            const Analysis analysis = analyse(scenario.observation, range, scenario.now);
            return draftTicket(scenario.observation, analysis, advise(scenario.observation, analysis), {}).text;
        };
        const Scenario job = Scenario::brandsJob();
        QVERIFY(ticketOn(job, {job.now - 1min, job.now}).contains("changed 6,000 rows of brands and caused 2,700,000"));

        Scenario stopped = hotSeller();
        stopped.run(5min, {.primary = 10, .delivered = 1010, .primaryDelay = 1, .secondaryDelay = 1});
        stopped.run(3min, {.primary = 10, .triggered = 80, .delivered = 0});
        const QString text = ticketOn(stopped, {Scenario::start, stopped.now});
        QVERIFY(text.contains("has stopped") && text.contains("the oldest 3 min old"));
        QVERIFY(!text.contains("Cause:"));
    }

    void theTextRemembersABacklogThatHasCleared()
    {
        Scenario scenario = hotSeller();
        scenario.run(5min, {.primary = 10});
        const QString whole = textReport(scenario.observation, scenario.analysis());
        QVERIFY2(whole.contains("Backlog: none now (modelled). It peaked at 42,502 documents at 01:00:48"),
                 qPrintable(whole));
        const Analysis lastMinute = analyse(scenario.observation, {scenario.now - 1min, scenario.now}, scenario.now);
        QVERIFY(textReport(scenario.observation, lastMinute).contains("Backlog: 0 documents"));
    }

    void everyExportMasksUserDataByDefault()
    {
        const Scenario scenario = hotSeller();
        const Analysis analysis = scenario.analysis();
        const QStringList secrets{"li@example.org", "555-0199"};
        for (const QString &masked : {QString(textReport(scenario.observation, analysis)),
                                      QString(jsonReport(scenario.observation, analysis)), ticketOf(scenario).text}) {
            QCOMPARE(missingFrom(masked, secrets), secrets);
            QVERIFY(masked.contains("SET phone = ? WHERE id <= ?"));
        }
        QCOMPARE(missingFrom(jsonReport(scenario.observation, analysis, Masking::Shown), secrets), QStringList());
    }

    void anEstimatedPeakIsNotCalledMeasured()
    {
        Scenario scenario;
        scenario.commit(Scenario::brands, 10, 5000);
        scenario.run(60s, {.quality = Quality::Estimated});
        scenario.run(90s, {.triggered = 80});
        const QJsonDocument json = jsonOf(scenario);
        QCOMPARE(json["rates"]["triggered"]["basis"], "measured");
        QCOMPARE(json["rates"]["triggered"]["range_basis"], "estimated");
        QCOMPARE(json["rates"]["combined"]["range_basis"], "measured");
        QCOMPARE(json["fanout"]["range_basis"], "estimated");
        QVERIFY(
            textReport(scenario.observation, scenario.analysis()).contains("measured now, estimated over the range"));
    }

    void deliveredWritesComeWithHowLongSearchWasWatched()
    {
        Scenario scenario;
        scenario.run(1h, {.primary = 100});
        scenario.run(5s, {.primary = 100, .delivered = 100});
        QCOMPARE(jsonOf(scenario)["search"]["polled_s"], 5.0);
        QVERIFY(
            textReport(scenario.observation, scenario.analysis()).contains("500 documents and 0 no-ops in the 5 s"));
        QVERIFY(ticketOf(scenario).text.contains("in the 5 s that we watched it: 500"));
    }

    void aTicketWithoutSpareCapacityGivesTheFigures()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.limits.capacityTps = 1320;
        const Scenario scenario = Scenario::brandsJob(pipeline);
        const QString figures = "capacity of 1,320 documents a second, primary changes take 400,";
        QVERIFY(ticketOf(scenario).text.contains(figures));
        QVERIFY(advise(scenario.observation, scenario.analysis()).summary.contains(figures));
    }

    void textStartsWithTheVerdict()
    {
        const Scenario scenario = hotSeller();
        const QString text = textReport(scenario.observation, scenario.analysis(), QTimeZone(8 * 3600));
        QVERIFY(text.startsWith("CRITICAL: Fan-out is holding up the sync. Changes to joined tables are 12 s behind"));
        QCOMPARE(missingFrom(
                     text, {"09:00:00–09:01:00 UTC+8", "43,502 TPS at 09:00:48", "31,502 documents", "may be delayed"}),
                 QStringList());
    }

    void csvLeavesGapsEmpty()
    {
        Scenario scenario;
        scenario.run(1s, {.primary = 5, .triggered = 1600, .binlogBytes = 99, .delivered = 1005, .primaryDelay = 0.5});
        scenario.now += 1s;
        scenario.run(1s, {.quality = Quality::Estimated});
        const QByteArrayList lines = csvReport(scenario.observation, scenario.analysis()).split('\n');
        QCOMPARE(lines.size(), 5);
        QCOMPARE(lines[0].count(','), 21);
        QCOMPARE(lines[1], "2027-01-02T01:00:00Z,measured,205,1600,1605,99,0,5,0,0,200,0,1600,0,0,0,0,1005,0,0.5,,600");
        QCOMPARE(lines[2], "2027-01-02T01:00:01Z,gap" + QByteArray(18, ',') + "0.5,,");
        QCOMPARE(lines[3], "2027-01-02T01:00:02Z,estimated,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,,,0.5,,0");
    }

    void namesStayTextInEveryFormat()
    {
        const Scenario scenario = hotSeller(awkwardNames());
        const Analysis analysis = scenario.analysis();
        QVERIFY(csvReport(scenario.observation, analysis).contains(",\"updates:=1+1,\"\"<b>*x*[y](z)\","));
        QVERIFY(prometheusReport(scenario.observation, analysis)
                    .contains("{pipeline=\"a \\\"b\\\"\\\\\\n%1 {limit}\"} 2\n"));
        QVERIFY(!textReport(scenario.observation, analysis).contains('\x1b'));
        const Ticket ticket = ticketOf(scenario, {.markup = Markup::Markdown});
        QVERIFY(ticket.text.contains("=1+1,\"\\<b\\>\\*x\\*\\[y\\](z)") && !ticket.text.contains("<b>"));
        QVERIFY(ticket.title.contains("a \"b\"\\ %1 {limit}"));
    }

    void wholeTicketsAndReportsAreAsExpected_data()
    {
        QTest::addColumn<QString>("name");
        for (const char *name : {"job", "hot_key", "stopped", "slow"}) {
            QTest::newRow(name) << name;
        }
    }

    void wholeTicketsAndReportsAreAsExpected()
    {
        QFETCH(QString, name);
        Scenario scenario = name == "job" ? Scenario::brandsJob(alibabaShop()) : Scenario(Scenario::selfHostedShop());
        const Scenario::Traffic usual{.primary = 9, .triggered = 8};
        if (name == "job") {
            scenario.observation.apply(
                {.censuses = {{2, true, 1, 2'700'000, 6000, {{450, 6000}}}},
                 .search = SearchHealth{.state = ConnectionState::Live, .instanceId = "ops-cn-1"}});
        } else {
            scenario.sync(10min, usual, 250);
        }
        for (int second = 0; name != "job" && second < 120; second += 2) {
            if (name == "hot_key") {
                scenario.observation.apply({.keys = {{scenario.now, Scenario::sellers, "4711", 1, 2870}}});
                scenario.commit(Scenario::sellers, 1, 2870);
            }
            scenario.sync(2s, usual, name == "hot_key" ? 250 : name == "slow" ? 7 : 0);
        }
        const Ticket ticket = ticketOf(scenario, {.zone = QTimeZone(8 * 3600)});
        QVERIFY(ticket.text.count('\n') <= 40);
        QVERIFY(ticket.text.section('\n', 0, 9).contains("Please"));
        QCOMPARE(ticket.text.section('\n', 0, 9).contains("Cause:"), name == "job" || name == "hot_key");
        QCOMPARE(QJsonDocument::fromJson(ticketJson(ticket))["text"], ticket.text);
        QCOMPARE_EXPECTED(ticket.text, name + ".ticket.txt");
        QCOMPARE_EXPECTED(ticketOf(scenario, {.language = Language::Chinese}).text, name + ".ticket.zh.txt");
        QCOMPARE_EXPECTED(textReport(scenario.observation, scenario.analysis()), name + ".report.txt");
    }

    void theChineseTicketHasNoEnglishWording()
    {
        const Ticket ticket =
            ticketOf(hotSeller(alibabaShop()), {.language = Language::Chinese}, {.option = TicketOption::Cap});
        QCOMPARE(ticket.title, "申请将 shop_search 的附表 TPS 上限降低到 800");
        QCOMPARE(missingFrom(ticket.text, {"方案 2", "43,502", "延迟 12 秒（实测）", "接受附表变更同步变慢"}),
                 QStringList());
        QVERIFY(!ticket.text.contains(QRegularExpression("measured|modelled|\\d (s|min)\\b")));
    }

    void bothLanguagesStateTheSameFacts()
    {
        const auto factsByLine = [](const QString &path) {
            QFile file(path);
            QStringList lines = file.open(QFile::ReadOnly) ? QString(file.readAll()).split('\n') : QStringList();
            for (QString &line : lines) {
                QStringList facts;
                for (const auto &match : QRegularExpression("^\\[.*?\\]|\\{\\w+\\}").globalMatch(line)) {
                    facts.append(match.captured());
                }
                facts.sort();
                line = facts.join(' ');
            }
            return lines;
        };
        const QStringList english = factsByLine(":/templates/ticket.en.md");
        QVERIFY(english.size() > 50);
        QCOMPARE(factsByLine(":/templates/ticket.zh.md"), english);
    }

    void aTicketForNeitherOptionSaysWhy()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 2000, .triggered = 50});
        const Ticket ticket = ticketOf(scenario);
        QVERIFY(ticket.text.contains("fan-out is not the cause") && !ticket.text.contains("Trade-off"));
        QVERIFY(QJsonDocument::fromJson(ticketJson(ticket))["proposed_tps"].isNull());
    }
};

JOINWATCH_SUITE(ReportTest)

} // namespace joinwatch

#include "report_test.moc"
