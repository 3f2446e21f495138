#include "models/report/report.h"
#include "tests/lab/require.h"
#include "tests/lab/sync_worker.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

/// The main job, against real servers, with the lab's tally as the truth.
class EndToEndTest : public QObject
{
    Q_OBJECT

private slots:
    void totalsEqualTheTruthOnTheHotSellerWorkload_data() { lab::addFlavourRows(); }
    void totalsEqualTheTruthOnTheHotSellerWorkload()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        const lab::Shop shop(server);
        const QString pipeline = shop.pipeline(server.port());
        LabCommand live("check", pipeline, {"--look-back", "0s", "--for", "10m", "--format", "json"});
        QVERIFY(becomesWatched(server));

        {
            const lab::Workload workload(shop, lab::hotSeller);
            QTRY_VERIFY_WITH_TIMEOUT(shop.tally().triggered() > 8000, labPatienceMs);
            QCOMPARE(workload.lastError(), QString());
        }
        awaitSettling();
        live.sendSignal(SIGINT);
        LabCommand afterwards("check", pipeline, {"--for", "0s", "--format", "json"});

        const lab::Tally truth = shop.tally();
        for (const QJsonObject &report : {live.report(), afterwards.report()}) {
            QCOMPARE(countsText(countedIn(report)), countsText(truth));
            QCOMPARE(report["totals"]["combined"].toInteger(), truth.combined());
            QCOMPARE(report["totals"]["triggered"].toInteger(), truth.triggered());
            QCOMPARE(report["method"].toString(), "binlog");
            QVERIFY2(report["complete"].toBool(), qPrintable(report["notes"].toVariant().toStringList().join(' ')));
        }
    }

    void aRolledBackTransactionAddsNothing_data() { lab::addFlavourRows(); }
    void aRolledBackTransactionAddsNothing()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const lab::MysqlServer server(flavour);
        const lab::Shop shop(server, smallShop);
        const LabWatch watch(shop.pipeline(server.port()));
        QVERIFY(watch.catchesUp());

        lab::SqlClient sql = server.connect("shop");
        sql.exec("BEGIN; UPDATE sellers SET rating = 1; DELETE FROM items WHERE id <= 500; ROLLBACK");
        sql.exec("BEGIN; UPDATE sellers SET rating = 2 WHERE id = 1;"
                 "SAVEPOINT kept; UPDATE brands SET brand_rank = 1; ROLLBACK TO kept; COMMIT");
        QVERIFY(watch.catchesUp());

        const lab::Tally onlyTheHotSeller{.sellers = {.updates = 1, .triggered = smallShop.items / 10}};
        QTRY_COMPARE_WITH_TIMEOUT(countsText(watch.counted()), countsText(onlyTheHotSeller), labPatienceMs);
    }

    void deliveredEqualsWhatTheWorkerWrote()
    {
        LAB_REQUIRE_OPENSEARCH();
        const lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, smallShop);
        const lab::OpenSearchServer search;
        const lab::SyncWorker worker(shop, search);
        const LabWatch watch(shop.pipeline(server.port(), search.url()));
        QVERIFY(watch.catchesUp());
        QTRY_VERIFY_WITH_TIMEOUT(watch.analysis().delivery.delivered.has_value(), labPatienceMs);

        {
            const lab::Workload workload(shop, lab::hotSeller);
            QTRY_VERIFY_WITH_TIMEOUT(shop.tally().items.deletes > 5, labPatienceMs);
        }
        QTRY_VERIFY_WITH_TIMEOUT(worker.isIdle(), labPatienceMs);
        QCOMPARE(worker.lastError(), QString());
        QCOMPARE(worker.progress().changes, shop.tally().combined());

        const auto reported = [&watch](const QString &key) {
            const QByteArray report = jsonReport(watch.observation(), watch.analysis());
            return QJsonDocument::fromJson(report).object().value("search").toObject().value(key);
        };
        QTRY_COMPARE_WITH_TIMEOUT(reported("delivered").toInteger(), worker.progress().written, labPatienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(reported("primary_delay_s").isDouble(), labPatienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(reported("secondary_delay_s").isDouble(), labPatienceMs);
    }

    void aBurstBeforeOpeningIsCritical()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, {.items = 100'000});
        server.root().exec("UPDATE shop.brands SET brand_rank = 1");
        awaitNextSecond();

        LabCommand check("check", shop.pipeline(server.port()), {"--for", "0s", "--format", "json"});

        QCOMPARE(check.exitCode(), 2);
        const QJsonObject report = check.report();
        QCOMPARE(report["status"].toString(), "critical");
        QCOMPARE(report["totals"]["triggered"].toInteger(), 100'000);
        QVERIFY(report["backlog"]["documents"].toDouble() > 0);
    }

    void aServerThatIsDownIsUnknownUntilItIsBack()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, smallShop);
        server.kill();

        const LabWatch watch(shop.pipeline(server.port()));
        QTRY_COMPARE_WITH_TIMEOUT(watch.observation().mysql.state, ConnectionState::Failed, labPatienceMs);
        QCOMPARE(idOf(watch.analysis().status), "unknown");
        QVERIFY2(watch.analysis().problem.contains("connect"), qPrintable(watch.analysis().problem));
        QVERIFY(!watch.observation().mysql.loginRefused);

        server.start();
        QTRY_COMPARE_WITH_TIMEOUT(idOf(watch.analysis().status), "ok", labPatienceMs);
    }

    void aWrongPasswordIsUnknownUntilTheRightOneIsTyped_data() { lab::addFlavourRows(); }
    void aWrongPasswordIsUnknownUntilTheRightOneIsTyped()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const lab::MysqlServer server(flavour);
        const lab::Shop shop(server, smallShop);

        LabWatch watch(shop.pipeline(server.port()), {}, "mistyped");
        QTRY_VERIFY_WITH_TIMEOUT(watch.observation().mysql.loginRefused, labPatienceMs);
        QCOMPARE(idOf(watch.analysis().status), "unknown");
        QVERIFY2(watch.analysis().problem.contains("Access denied"), qPrintable(watch.analysis().problem));

        watch.typePassword(lab::MysqlServer::monitorPassword);
        QTRY_COMPARE_WITH_TIMEOUT(idOf(watch.analysis().status), "ok", labPatienceMs);
    }

    void checkGivesUnknownAndNoZerosForAWrongPassword()
    {
        const lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, smallShop);

        LabCommand check("check", shop.pipeline(server.port()), {"--for", "1s", "--format", "json"}, "mistyped");

        QCOMPARE(check.exitCode(), 3);
        const QJsonObject report = check.report();
        QCOMPARE(report["status"].toString(), "unknown");
        QVERIFY(report["totals"]["combined"].isNull());
        const QByteArray text = QJsonDocument(report).toJson();
        QVERIFY2(text.contains("Access denied") && !text.contains("mistyped"), text.constData());
    }

private:
    static constexpr lab::ShopSize smallShop{.items = 4000, .sellers = 500, .brands = 20};

    PrivateHome m_home;
};

JOINWATCH_SUITE(EndToEndTest)
#include "end_to_end_test.moc"
