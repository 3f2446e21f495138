#include "models/alerts/webhook.h"
#include "models/incidents/post_mortem.h"
#include "models/report/report.h"
#include "models/views/details.h"
#include "models/views/joins.h"
#include "models/views/scene.h"
#include "models/views/tiles.h"
#include "tests/support/expected_file.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace joinwatch {

using namespace std::chrono_literals;
using test::Scenario;

class IncidentsTest : public QObject
{
    Q_OBJECT

    static Scenario::Traffic usual() { return {.primary = 9, .triggered = 8}; }

    static constexpr Time burst = Scenario::start + 10min;
    static constexpr Time stop = burst + 15min;

    /// A burst that takes 46,600 / (250 − 17) = 200 s, and later a stop of 100 s.
    static Scenario eventfulHour()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, usual(), 250);
        scenario.commit(Scenario::brands, 420, 46'600, "UPDATE brands SET owner = 'Confidential'");
        scenario.sync(15min, usual(), 250);
        scenario.sync(100s, usual(), 0);
        scenario.sync(10min, usual(), 250);
        return scenario;
    }

    static bool isAbout(Time time, Time expected) { return std::chrono::abs(time - expected) <= 3s; }

    /// Reports the burst a second time, as a watch does once it has found the connection.
    static void nameTheAuthor(Observation &observation)
    {
        Transaction transaction = observation.timeline.largestTransactions({burst, burst + 1s}, 1).at(0);
        transaction.parts.front().columns = {"owner"};
        transaction.author = Author{"nightly", "10.0.0.7", "reprice.py"};
        observation.apply({.transactions = {transaction}});
    }

    /// Each output that can name an author, while the burst is being worked off.
    static QMap<QString, QString> outputsOf(const Observation &observation, Masking masking)
    {
        const Scene scene(observation, {Scenario::start, burst + 100s}, std::nullopt, QTimeZone::utc(), masking);
        const Analysis &analysis = scene.analysis;
        QMap<QString, QString> outputs{
            {"verdict", analysis.verdict.detail},
            {"text", textReport(observation, analysis, QTimeZone::utc(), masking)},
            {"json", jsonReport(observation, analysis, masking)},
            {"webhook", postOf({}, alertOf(observation, analysis, Status::Ok, burst), burst).json}};
        for (const Language language : {Language::English, Language::Chinese}) {
            const TicketStyle style{.language = language, .masking = masking};
            outputs[QString("post-mortem %1").arg(static_cast<int>(language))] =
                postMortemOf(observation, analysis, scene.stalePeriods.at(0), style).markdown;
        }
        for (const DetailKind kind : {DetailKind::Transactions, DetailKind::Incidents}) {
            const std::vector<TableRow> rows = rowsOf(scene, kind);
            for (const TableCell &cell : rows.at(0).cells) {
                outputs[layoutOf(kind).title] += cell.text + cell.explanation;
            }
        }
        return outputs;
    }

private slots:
    void everyOutputNamesTheAuthorUnlessItIsMasked()
    {
        Scenario scenario = eventfulHour();
        nameTheAuthor(scenario.observation);
        const QMap<QString, QString> shown = outputsOf(scenario.observation, Masking::Shown);
        const QMap<QString, QString> masked = outputsOf(scenario.observation, Masking::Masked);
        for (const QString &name : shown.keys()) {
            QVERIFY2(masked[name].contains(QRegularExpression(R"(user\\?#1@host\\?#1)")),
                     qPrintable(name + masked[name]));
            for (const char *secret : {"nightly", "10.0.0.7", "reprice"}) {
                QVERIFY2(shown[name].contains(secret), qPrintable(name + shown[name]));
                QVERIFY2(!masked[name].contains(secret), qPrintable(name + masked[name]));
            }
        }
        QVERIFY(shown["verdict"].contains("It came from nightly@10.0.0.7 (reprice.py). It updated owner."));
        QCOMPARE(QJsonDocument::fromJson(shown["json"].toUtf8())["cause"]["account"].toString(), "nightly@10.0.0.7");
    }

    void anIncidentGainsAnAuthorThatIsFoundLater()
    {
        Scenario scenario = eventfulHour();
        const auto author = [&scenario] {
            return describe(incidentsOf(scenario.observation, scenario.analysis()).at(0).suspect->author());
        };
        QCOMPARE(author(), "");
        nameTheAuthor(scenario.observation);
        QCOMPARE(author(), "nightly@10.0.0.7 (reprice.py)");
    }

    void eachStalePeriodIsListedWithItsOwnCause()
    {
        const Scenario scenario = eventfulHour();
        const Analysis analysis = scenario.analysis();
        QCOMPARE(analysis.status, Status::Ok);
        for (int time = 0; time < 2; ++time) { // The second takes the causes that were kept.
            const std::vector<Incident> incidents = incidentsOf(scenario.observation, analysis);
            QCOMPARE(incidents.size(), 2);
            QVERIFY(isAbout(incidents[0].period.range.from, burst));
            QVERIFY(isAbout(incidents[0].period.range.to, burst + 200s));
            QCOMPARE(qRound(incidents[0].period.worstDelay->value / 10), 19); // 46,600 at 250 a second.
            QCOMPARE(incidents[0].diagnosis, Diagnosis::ThrottledByFanout);
            QCOMPARE(incidents[0].suspect->table, Scenario::brands);
            QVERIFY(isAbout(incidents[1].period.range.from, stop));
            QCOMPARE(incidents[1].diagnosis, Diagnosis::SyncStopped);
            QCOMPARE(incidents[1].period.end, StalePeriod::End::Recovered);
        }
    }

    void aStopIsListedAsOneThoughTheQueueGrewAfterIt()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, usual(), 250);
        scenario.sync(100s, usual(), 0);
        scenario.sync(1s, {.primary = 400}, 250);
        scenario.sync(2min, usual(), 250);
        const std::vector<Incident> incidents = incidentsOf(scenario.observation, scenario.analysis());
        QCOMPARE(incidents.size(), 1U);
        QCOMPARE(incidents.front().diagnosis, Diagnosis::SyncStopped);
    }

    void differentKeysKeepDifferentMasks()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, usual(), 250);
        for (const auto &[key, documents] : {std::pair("7", 30'000), {"8", 46'600}}) {
            scenario.observation.apply({.keys = {{scenario.now, Scenario::brands, key, 2, documents}}});
            scenario.commit(Scenario::brands, 1, documents);
            scenario.sync(15min, usual(), 250);
        }

        // The second is the hottest key, and caused the worst incident.
        const QJsonDocument json = QJsonDocument::fromJson(jsonReport(scenario.observation, scenario.analysis()));
        QCOMPARE(json["incidents"][0]["cause"]["key"].toString(), "#2");
        QCOMPARE(json["incidents"][1]["cause"]["key"].toString(), "#1");

        const Scene past(scenario.observation, {Scenario::start, scenario.now}, std::nullopt, QTimeZone::utc(),
                         Masking::Masked);
        const std::vector<TableRow> rows = rowsOf(past, DetailKind::Incidents);
        QCOMPARE(rows.at(0).cells.back().text, "Key #2 of brands");
        QCOMPARE(rows.at(1).cells.back().text, "Key #1 of brands");
    }

    void oneThatGoesOnHasNoEnd()
    {
        Scenario scenario = eventfulHour();
        scenario.sync(90s, usual(), 0);
        const QJsonValue last =
            QJsonDocument::fromJson(jsonReport(scenario.observation, scenario.analysis()))["incidents"][2];
        QCOMPARE(last["diagnosis"], "sync_stopped");
        QVERIFY(last["to"].isNull());
        QCOMPARE(qRound(last["worst_delay_s"].toDouble() / 10), 9);
    }

    void lostChangesAreAnIncidentButNoDelay()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, usual(), 250);
        for (const Time lost = scenario.now; scenario.now < lost + 2min;) {
            scenario.sync(1s, usual(), 250);
            scenario.observation.apply({.readings = {{.time = scenario.now,
                                                      .role = Scenario::sellers,
                                                      .arrived = {3, 1s},
                                                      .lost = {4, scenario.now - lost}}}});
        }
        scenario.sync(5min, usual(), 250);
        const std::vector<Incident> incidents = incidentsOf(scenario.observation, scenario.analysis());
        QCOMPARE(incidents.size(), 1);
        QCOMPARE(incidents[0].diagnosis, Diagnosis::ChangesLost);
        QVERIFY(!incidents[0].period.worstDelay);
    }

    void lossesThatWereRepairedStayLosses()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, {.primary = 9, .triggered = 8}, 250);
        const Time dropped = scenario.now;
        const auto dropSellers = [&](Seconds length, qint64 delivered) {
            for (const Time end = scenario.now + length; scenario.now < end;) {
                scenario.run(1s, {.primary = 9, .triggered = 8, .delivered = delivered});
                const Seconds age = scenario.now - dropped;
                scenario.observation.apply(
                    {.readings = {{.time = scenario.now, .role = Scenario::items, .arrived = {3, 2s}, .delay = 1s},
                                  {scenario.now, Scenario::sellers, 1s, {3, age + 1s}, {9, age}},
                                  {.time = scenario.now, .role = Scenario::brands, .arrived = {3, 2s}, .delay = 1s}}});
            }
        };
        dropSellers(5min, 9);
        dropSellers(8s, 300);
        scenario.sync(1min, {.primary = 9, .triggered = 8}, 250);
        const std::vector<Incident> incidents = incidentsOf(scenario.observation, scenario.analysis());
        QCOMPARE(incidents.size(), 1U);
        QCOMPARE(incidents.front().diagnosis, Diagnosis::ChangesLost);
    }

    void aRangeThatHoldsOneIsDescribedByItAndThePresentIsNot()
    {
        const Scenario scenario = eventfulHour();
        const auto sceneOf = [&](TimeRange range, std::optional<PreciseTime> now) {
            return Scene(scenario.observation, range, now, QTimeZone::utc(), Masking::Masked);
        };
        const Scene past = sceneOf({burst - 5min, burst + 10min}, std::nullopt);
        QCOMPARE(past.judged().verdict.diagnosis, Diagnosis::ThrottledByFanout);
        QVERIFY(std::ranges::none_of(tilesOf(past), [](const Tile &tile) { return tile.tone == Tone::Good; }));
        QVERIFY(joinNodesOf(past)[Scenario::brands].rate.contains("≥"));
        QCOMPARE(sceneOf({burst + 5min, burst + 10min}, std::nullopt).judged().status, Status::Ok);
        QCOMPARE(sceneOf({Scenario::start, scenario.now}, scenario.now).judged().status, Status::Ok);
    }

    void aHotKeyThatHasCooledIsStillWhatToPrevent()
    {
        Scenario scenario(Scenario::selfHostedShop());
        scenario.sync(10min, usual(), 250);
        for (int change = 0; change < 25; ++change) {
            scenario.observation.apply({.keys = {{scenario.now, Scenario::sellers, "4711", 1, 1600}}});
            scenario.commit(Scenario::sellers, 1, 1600);
            scenario.sync(3s, usual(), 250);
        }
        scenario.sync(5min, usual(), 250);
        const Analysis analysis = scenario.analysis();
        const QString report =
            postMortemOf(scenario.observation, analysis, stalePeriodsOf(analysis).at(0), {}).markdown;
        QVERIFY2(report.contains("Update that row of sellers less often"), qPrintable(report));
    }

    void postMortemsReadAsExpected()
    {
        const auto reportOf = [](const Scenario &scenario, std::size_t incident, Language language) {
            const Analysis analysis = scenario.analysis();
            const std::vector<StalePeriod> periods = stalePeriodsOf(analysis);
            const auto period = incident < periods.size() ? std::optional(periods[incident]) : std::nullopt;
            return postMortemOf(scenario.observation, analysis, period, {.language = language}).markdown;
        };
        const Scenario selfHosted = eventfulHour();
        QCOMPARE_EXPECTED(reportOf(selfHosted, 0, Language::English), "burst.en.md");
        QCOMPARE_EXPECTED(reportOf(selfHosted, 0, Language::Chinese), "burst.zh.md");
        QCOMPARE_EXPECTED(reportOf(selfHosted, 1, Language::English), "stop.en.md");

        Scenario raised = Scenario::brandsJob();
        raised.observation.pipeline.limits.earlier = {{raised.now - 5min, 1500, 1000}};
        raised.observation.pipeline.limits.triggeredTps = 2000;
        QCOMPARE_EXPECTED(reportOf(raised, 0, Language::English), "raised.en.md");

        Scenario calm;
        calm.run(5min, {.primary = 100});
        QVERIFY(reportOf(calm, 0, Language::English).startsWith("# No incident found"));
    }
};

JOINWATCH_SUITE(IncidentsTest)

} // namespace joinwatch

#include "incidents_test.moc"
