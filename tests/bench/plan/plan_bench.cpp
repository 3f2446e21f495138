#include "tests/lab/require.h"
#include "tests/lab/sync_worker.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/mysql_client.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QRandomGenerator>
#include <QRegularExpression>

namespace joinwatch::test {

/// The built program's `plan`, against real servers.
class PlanBench : public QObject
{
    Q_OBJECT

    /// The lab's own triggers only take notes, so the script's guard against triggers goes.
    static QByteArray unguardedScriptAt(const QString &path)
    {
        QFile file(path);
        const QString script = QString::fromUtf8(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
        return QString(script).remove(QRegularExpression("SET .*@triggers.*")).toUtf8();
    }

    static double busiestTenSecondsSince(lab::MysqlServer &server, const QString &since)
    {
        return server.root()
            .value(
                QString(
                    "SELECT MAX(mean) FROM (SELECT SUM(SUM(triggered)) OVER (ORDER BY noted ROWS 9 PRECEDING) / 10 mean"
                    " FROM sync.changes WHERE noted >= '%1' GROUP BY noted) means")
                    .arg(since))
            .toDouble();
    }

    PrivateHome m_home;

private slots:
    /// The lab's sync worker under the calm load. The true delay is the time until searches show every document.
    void againstTheSyncWorker()
    {
        LAB_REQUIRE_OPENSEARCH();
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::OpenSearchServer search;
        const lab::Shop shop(server);
        const lab::SyncWorker worker(shop, search);
        const lab::Workload workload(shop, lab::calm);
        const QString pipeline = shop.pipeline(server.port(), search.url());
        QTest::qWait(20'000);

        QRandomGenerator dice(qEnvironmentVariableIntValue("JOINWATCH_FIRST_SEED"));
        for (const QString table : {"seller", "brand"}) {
            const QString condition = QString("id % 10 < %1").arg(dice.bounded(5, 9));
            const auto statement = [&](const QString &name) {
                return QString("UPDATE %1s SET %1_name = '%2' WHERE ").arg(table, name) + condition;
            };
            const auto awaitQuiet = [&worker] {
                QVERIFY(QTest::qWaitFor([&] { return worker.progress().triggeredQueued < 100; }, labPatienceMs));
                QTest::qWait(11'000);
            };
            const QJsonObject plan =
                LabCommand("plan", pipeline, {"--sql", statement("whole"), "--format", "json"}).report();
            server.root().exec("USE shop;" + statement("whole"));
            QElapsedTimer clock;
            clock.start();
            const QString counting =
                QString("SELECT COUNT(*) FROM items JOIN %1s t ON t.id = %1_id WHERE items.id <= 40000 AND t.")
                    .arg(table)
                + condition;
            const qint64 documents = server.root().number(counting);
            const QByteArray shown = QString("/items/_count?q=%1_name:whole").arg(table).toUtf8();
            while (search.request("GET", shown)["count"].toInteger() < documents && clock.elapsed() < labPatienceMs) {
                QTest::qWait(250);
            }
            const double delay = static_cast<double>(clock.elapsed()) / 1000;
            qInfo("%s: %d documents; predicted %d s, took %.1f s (%+.0f%%; target 15%%)",
                  qPrintable(statement("whole")), plan["documents"].toInt(), plan["delay_s"].toInt(), delay,
                  100 * (plan["delay_s"].toDouble() / delay - 1));
            awaitQuiet();

            LabCommand paced("plan", pipeline,
                             {"--sql", statement("paced"), "--script", "paced.sql", "--format", "json"});
            const double priced = paced.report()["documents"].toDouble();
            const QString since = server.root().value("SELECT NOW()");
            const qint64 before = shop.tally().triggered();
            clock.restart();
            MysqlClient client(server, unguardedScriptAt(paced.filePath("paced.sql")));
            qint64 deepest = 0;
            while (!client.endsWithin(100)) {
                deepest = std::max(deepest, worker.progress().triggeredQueued);
            }
            const double free = static_cast<double>(clock.elapsed() - (shop.tally().triggered() - before))
                                + priced; // At 1,000 a second.
            QCOMPARE(client.errors(), "");
            qInfo("its script: %.0f%% of the free capacity (target 70%%); busiest 10 s %.0f TPS (limit 1000); deepest "
                  "queue %lld",
                  100 * priced / free, busiestTenSecondsSince(server, since), deepest);
            awaitQuiet();
        }
    }

    /// From the start of the program to its end, the watch of the present load included.
    void fiftyThousandRowsAgainstTenMillion()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb, {"--innodb-buffer-pool-size=2G", "--innodb-sort-buffer-size=64M",
                                                        "--innodb-log-file-size=1G"});
        server.root().exec(R"(
            SET sql_log_bin = 0, unique_checks = 0, foreign_key_checks = 0; CREATE DATABASE shop; USE shop;
            CREATE TABLE sellers (id INT PRIMARY KEY, region INT, seller_name VARCHAR(80), rating INT);
            CREATE TABLE brands (id INT PRIMARY KEY, brand_name VARCHAR(80), brand_rank INT);
            CREATE TABLE items (id BIGINT PRIMARY KEY, seller_id INT, brand_id INT, price INT, KEY (seller_id), KEY (brand_id));
            INSERT INTO sellers SELECT seq, seq % 25, CONCAT('Seller ', seq), 0 FROM seq_1_to_1250000;
            INSERT INTO brands SELECT seq, CONCAT('Brand ', seq), 0 FROM seq_1_to_50000;
            INSERT INTO items SELECT seq, 1 + seq * 7919 % 1250000, 1 + seq * 104729 % 50000, seq % 200 FROM seq_1_to_10000000;
            ANALYZE TABLE items, sellers, brands; SELECT SUM(price) FROM items)");
        const QString pipeline =
            QString("[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\npassword_env = '%2'\ndatabase = 'shop'\n"
                    "[primary]\ntable = 'items'\n[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller_id'\n"
                    "[[secondary]]\ntable = 'brands'\nforeign_key = 'brand_id'\n")
                .arg(server.port())
                .arg(lab::Shop::passwordVariable);
        for (const char *statement :
             {"UPDATE sellers SET rating = 2 WHERE region = 7", "DELETE FROM items WHERE brand_id <= 250",
              "UPDATE items SET price = 8 WHERE price = 7", "UPDATE brands SET brand_rank = 1"}) {
            QElapsedTimer clock;
            clock.start();
            const QJsonObject plan =
                LabCommand("plan", pipeline, {"--sql", statement, "--script", "paced.sql", "--format", "json"})
                    .report();
            qInfo("%s: %d rows, %d documents, in %.1f s (target 5)", statement, plan["rows"].toInt(),
                  plan["documents"].toInt(), static_cast<double>(clock.elapsed()) / 1000);
        }
    }
};

JOINWATCH_SUITE(PlanBench)

} // namespace joinwatch::test

#include "plan_bench.moc"
