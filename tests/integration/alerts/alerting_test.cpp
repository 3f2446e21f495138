#include "tests/lab/require.h"
#include "tests/support/http_stand_in.h"
#include "tests/support/lab_command.h"
#include "tests/support/suite.h"

#include <QStandardPaths>

namespace joinwatch::test {

/// The recorder's webhook, against a stand-in for the chat services, and the alert rules.
class AlertingTest : public QObject
{
    Q_OBJECT

    static constexpr auto token = "T0123456789SECRET";
    static constexpr auto anyPipeline = "name = 'shop'\n[mysql]\nhost = '127.0.0.1'\nport = 1\nuser = 'u'\n"
                                        "database = 'shop'\n[primary]\ntable = 'items'\n";

    static void pointAt(const HttpStandIn &service) { qputenv("HOOK", (service.url() + "/hook/" + token).toUtf8()); }

private slots:
    void anIncidentIsPostedOnceThoughTheFirstTryFails()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MariaDb);
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, {.items = 2000, .sellers = 250, .brands = 20});
        for (int round = 0; round < 100; ++round) {
            server.root().exec("UPDATE shop.brands SET brand_rank = brand_rank + 1");
        }
        HttpStandIn service;
        service.handler = [&service](const HttpStandIn::Request &) {
            return HttpStandIn::reply(service.requests.size() > 1 ? 200 : 503, QByteArray("busy"));
        };
        pointAt(service);
        LabCommand record("record", shop.pipeline(server.port()), {"--output", "shop.jwrec", "--webhook-env", "HOOK"});
        QTRY_VERIFY_WITH_TIMEOUT(record.messages().contains("takes messages again"), 2 * labPatienceMs);
        record.sendSignal(SIGTERM);
        QCOMPARE(record.exitCode(), 0);

        QCOMPARE(service.requests.size(), 2);
        const QJsonDocument alert = QJsonDocument::fromJson(service.requests.back().body);
        QCOMPARE(alert["status"], "critical");
        QVERIFY(alert["verdict"].toString().contains("brands"));
        QVERIFY(record.messages().contains("Critical: Fan-out"));
        QVERIFY(!record.messages().contains(token));
    }

    void aTestMessageSaysWhetherItWasTaken_data()
    {
        QTest::addColumn<QByteArray>("reply");
        QTest::addColumn<int>("exitCode");
        QTest::addColumn<QString>("message");
        QTest::newRow("taken") << HttpStandIn::reply(200, QJsonObject{{"errcode", 0}}) << 0 << "took the test message";
        QTest::newRow("refused") << HttpStandIn::reply(200, QJsonObject{{"errcode", 310000}, {"errmsg", token}}) << 3
                                 << "code 310000";
        QTest::newRow("redirected") << HttpStandIn::reply(302, QByteArray(), QByteArray("Location: /") + token + "\r\n")
                                    << 3 << "redirect";
    }

    void aTestMessageSaysWhetherItWasTaken()
    {
        QFETCH(QByteArray, reply);
        QFETCH(QString, message);
        const HttpStandIn service([&reply](const HttpStandIn::Request &) { return reply; });
        pointAt(service);
        LabCommand test("record", anyPipeline,
                        {"--webhook-env", "HOOK", "--webhook-format", "dingtalk", "--webhook-test"});
        QVERIFY(test.endsWithin(labPatienceMs));
        QTEST(test.exitCode(), "exitCode");
        QVERIFY2(test.messages().contains(message) && !test.messages().contains(token), qPrintable(test.messages()));
        QCOMPARE(service.requests.size(), 1);
    }

    void aUrlInPlaceOfItsVariableIsNotEchoed()
    {
        LabCommand test("record", anyPipeline,
                        {"--webhook-env", QByteArray("https://a.invalid/") + token, "--webhook-test"});
        QCOMPARE(test.exitCode(), 3);
        QVERIFY(test.messages().contains("environment variable") && !test.messages().contains(token));
    }

    void theAlertRulesPassTheirTests()
    {
        const QString promtool = QStandardPaths::findExecutable("promtool");
        LAB_REQUIRE(!promtool.isEmpty(), "promtool");
        QProcess tests;
        tests.setProcessChannelMode(QProcess::MergedChannels);
        tests.start(promtool, {"test", "rules", QFINDTESTDATA("rules_test.yml")});
        QVERIFY(tests.waitForFinished(labPatienceMs));
        QVERIFY2(tests.exitCode() == 0, tests.readAll().constData());
    }
};

JOINWATCH_SUITE(AlertingTest)

} // namespace joinwatch::test

#include "alerting_test.moc"
