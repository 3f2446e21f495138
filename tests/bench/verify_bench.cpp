#include "tests/bench/process_usage.h"
#include "tests/lab/require.h"
#include "tests/support/catalogue.h"
#include "tests/support/lab_command.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QRandomGenerator>
#include <QStandardPaths>

namespace joinwatch::test {

using namespace std::chrono_literals;

/// How fast verify is beside dumping both sides, what it takes at ten times the size, and whether it is right under
/// load.
class VerifyBench : public QObject
{
    Q_OBJECT

    static constexpr int usualSize = 200'000;
    static constexpr int rounds = 5;

    struct Run
    {
        double seconds = 0;
        int megabytes = 0;
        QJsonObject report;
        QStringList ids;
    };

    std::unique_ptr<lab::OpenSearchServer> m_search;
    std::unique_ptr<lab::MysqlServer> m_server;
    std::map<QString, std::unique_ptr<Catalogue>> m_catalogues;

    Catalogue &catalogue(const QString &name, int items, const QString &order = "i.id")
    {
        std::unique_ptr<Catalogue> &loaded = m_catalogues[name];
        if (!loaded) {
            loaded = std::make_unique<Catalogue>(*m_server, *m_search, name, items, order);
        }
        return *loaded;
    }

    static Run verify(const Catalogue &shop, const QStringList &options) { return verify(shop.pipeline(), options); }

    static Run verify(const QString &pipeline, const QStringList &options)
    {
        QElapsedTimer timer;
        timer.start();
        LabCommand command("verify", pipeline, options + QStringList{"--format", "json", "--ids", "wrong.tsv"});
        Run run;
        while (!command.endsWithin(10)) {
            run.megabytes = std::max(run.megabytes, peakMegabytesOf(command.pid()));
        }
        run.seconds = static_cast<double>(timer.elapsed()) / 1000;
        run.report = command.report();
        if (QFile file(command.filePath("wrong.tsv")); file.open(QIODevice::ReadOnly)) {
            run.ids = QString::fromUtf8(file.readAll()).split('\n', Qt::SkipEmptyParts);
            run.ids.sort();
        }
        return run;
    }

    /// Returns its time, or throws unless it wrote so many lines.
    static double dump(const QString &program, const QStringList &arguments, const QString &file, qint64 lines)
    {
        QProcess process;
        process.setStandardOutputFile(program == "mysql" ? file : QProcess::nullDevice());
        QElapsedTimer timer;
        timer.start();
        process.start(program, arguments);
        process.waitForFinished(-1);
        const double seconds = static_cast<double>(timer.elapsed()) / 1000;
        QFile written(file);
        if (!written.open(QIODevice::ReadOnly) || written.readAll().count('\n') != lines) {
            throw lab::LabError(program + " failed: " + process.readAllStandardError());
        }
        written.remove();
        return seconds;
    }

    static double median(std::vector<double> values)
    {
        std::ranges::sort(values);
        return values[values.size() / 2];
    }

    void raceTheDumps(Catalogue &shop, const QString &pipeline, int documents, const QString &join) const
    {
        const QTemporaryDir folder;
        const QString file = folder.filePath("dump");
        const qint64 rows = shop.sql().number("SELECT COUNT(*) FROM " + join.section(" FROM ", 1));
        std::vector<double> ofMysql;
        std::vector<double> ofSearch;
        std::vector<double> ofVerify;
        for (int round = 0; round < rounds; ++round) {
            ofMysql.push_back(
                dump("mysql",
                     {"--no-defaults", "-uroot", "-S", m_server->socketPath(), "--quick", "-NBe", join, shop.name()},
                     file, rows));
            ofSearch.push_back(dump("elasticdump",
                                    {"--input=" + m_search->url() + "/" + shop.name(), "--output=" + file,
                                     "--limit=10000", "--quiet", "--intervalCap=1000"},
                                    file, documents));
            const Run run = verify(pipeline, {"--full-speed"});
            QCOMPARE(run.report["checked"], documents);
            QCOMPARE(run.ids, QStringList());
            ofVerify.push_back(run.seconds);
        }
        qInfo("mysql %.2f s + elasticdump %.2f s; verify --full-speed %.2f s: %.1f times as fast. Paced: %.1f s",
              median(ofMysql), median(ofSearch), median(ofVerify),
              (median(ofMysql) + median(ofSearch)) / median(ofVerify), verify(pipeline, {}).seconds);
    }

private slots:
    void initTestCase()
    {
        LAB_REQUIRE_OPENSEARCH();
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        m_search = std::make_unique<lab::OpenSearchServer>();
        m_server = std::make_unique<lab::MysqlServer>(lab::Flavour::MySql, QStringList{"--innodb-buffer-pool-size=1G"});
    }

    void cleanupTestCase()
    {
        m_catalogues.clear();
        m_server.reset();
        m_search.reset();
    }

    void besideDumpingBothSides_data()
    {
        QTest::addColumn<QString>("order");
        QTest::newRow("ordered") << "i.id";
        QTest::newRow("shuffled") << "MD5(i.id)"; // As after every document has been rewritten.
    }

    void besideDumpingBothSides()
    {
        QFETCH(QString, order);
        LAB_REQUIRE(!QStandardPaths::findExecutable("elasticdump").isEmpty(), "elasticdump");
        Catalogue &shop = catalogue(QTest::currentDataTag(), usualSize, order);
        raceTheDumps(shop, shop.pipeline(), usualSize,
                     "SELECT i.*, s.name, s.rating, b.name FROM items i LEFT JOIN sellers s ON s.id = i.seller_id "
                     "LEFT JOIN brands b ON b.id = i.brand_id");
    }

    /// Text keys, Chinese text, epoch times, and a child table as an array of objects.
    void ordersBesideDumpingBothSides()
    {
        LAB_REQUIRE(!QStandardPaths::findExecutable("elasticdump").isEmpty(), "elasticdump");
        Catalogue &shop = catalogue("orders", 0);
        shop.sql().exec(R"(SET sql_log_bin = 0;
            CREATE TABLE orders (code CHAR(12) PRIMARY KEY, seller_id INT, note VARCHAR(200), placed TIMESTAMP, KEY (seller_id));
            INSERT INTO orders SELECT CONCAT('NO', LPAD(m * 3, 10, 0)), CRC32(m) % 5000 + 1,
                CONCAT(REPEAT('请尽快发货 ', m % 9), SHA1(m)), FROM_UNIXTIME(1700000000 + m * 17)
                FROM (SELECT n * 10 + d m FROM numbers, digits) numbered ORDER BY m;
            CREATE TABLE order_lines (code CHAR(12), line INT, sku VARCHAR(20), quantity INT, PRIMARY KEY (code, line));
            INSERT INTO order_lines SELECT code, d, LEFT(MD5(CONCAT(code, d)), 10), CRC32(CONCAT(d, code)) % 20 + 1
                FROM orders, digits WHERE d <= CRC32(code) % 4 ORDER BY code, d;
            ANALYZE TABLE orders, order_lines; SET sql_log_bin = 1)");
        shop.index(shop.sql().rows(R"(SELECT code, JSON_OBJECT('note', note, 'placed', UNIX_TIMESTAMP(placed) * 1000,
            'seller', JSON_OBJECT('name', name), 'lines', (SELECT JSON_ARRAYAGG(JSON_OBJECT('sku', sku, 'quantity', quantity))
                FROM order_lines l WHERE l.code = o.code)) FROM orders o LEFT JOIN sellers s ON s.id = seller_id ORDER BY code)"));
        shop.request("POST", "/_refresh");
        const QString pipeline = shop.pipeline()
                                     .replace("'items'", "'orders'")
                                     .replace("'brands'", "'order_lines'")
                                     .replace("'brand_id'", "'code'\nkey = 'code'");
        raceTheDumps(shop, pipeline, 100'000,
                     "SELECT o.*, s.name, l.sku, l.quantity FROM orders o LEFT JOIN sellers s ON s.id = o.seller_id "
                     "LEFT JOIN order_lines l ON l.code = o.code");
    }

    void memoryAtTenTimesTheSize()
    {
        for (const Catalogue *shop : {&catalogue("ordered", usualSize), &catalogue("large", 10 * usualSize)}) {
            const Run run = verify(*shop, {"--full-speed"});
            QCOMPARE(run.report["checked"], shop->items());
            qInfo("%d documents: %.1f s, %d MB", shop->items(), run.seconds, run.megabytes);
        }
    }

    void changesCostTheSameInAnyIndex()
    {
        for (Catalogue *shop : {&catalogue("ordered", usualSize), &catalogue("large", 10 * usualSize)}) {
            const QString changed = QString("id % %1 = 1").arg(shop->items() / 2000);
            shop->sql().exec("UPDATE items SET stock = stock + 1 WHERE " + changed);
            shop->index(shop->sql().rows(Catalogue::documentsSql("i." + changed)));
            shop->request("POST", "/_refresh");
            std::vector<double> times;
            for (int round = 0; round < rounds; ++round) {
                const Run run = verify(*shop, {"--full-speed", "--changed-since", "1h"});
                QCOMPARE(run.report["checked"], 2000);
                times.push_back(run.seconds);
            }
            qInfo("2,000 changes among %d documents: %.2f s", shop->items(), median(times));
        }
    }

    void seededFaultsUnderLoad()
    {
        Catalogue &shop = catalogue("large", 10 * usualSize);
        const LaggingTraffic traffic(*m_server, shop, 300, 8s);
        QTest::qWait(10'000);
        const QStringList lost = shop.loseChanges(QRandomGenerator::global()->generate(), 20);
        for (const QStringList &options : {QStringList{"--full-speed"}, {}, {"--changed-since", "1h"}}) {
            const Run run = verify(shop, options);
            const auto found =
                std::ranges::count_if(run.ids, [&lost](const QString &line) { return lost.contains(line); });
            qInfo(
                "verify %s: %lld checked in %.0f s, %d MB. Found %lld of %lld wrong documents; %lld false reports, %d "
                "late",
                qPrintable(options.join(' ')), run.report["checked"].toInteger(), run.seconds, run.megabytes, found,
                lost.size(), run.ids.size() - found, run.report["late"].toInt());
        }
        QCOMPARE(traffic.lastError(), "");
    }
};

JOINWATCH_SUITE(VerifyBench)

} // namespace joinwatch::test

#include "verify_bench.moc"
