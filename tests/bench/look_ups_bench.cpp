#include "tests/bench/process_usage.h"
#include "tests/lab/opensearch_server.h"
#include "tests/lab/require.h"
#include "tests/lab/sync_worker.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/lab_watch.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QRandomGenerator>

using namespace joinwatch;
using namespace joinwatch::test;

/// What it costs to learn N: far from the server, across many shards, and for a key too large for one query.
class LookUpsBench : public QObject
{
    Q_OBJECT

    PrivateHome m_home;

    static QString pipelineOf(quint16 port, const QString &items = "items", const QString &more = {})
    {
        return QString("[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\ndatabase = 'shop'\n%3\n"
                       "[primary]\ntable = '%2'\n[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller_id'")
            .arg(port)
            .arg(items, more);
    }

    /// With the table `numbers`, which holds 0 to 131,071, and so many sellers. It logs nothing.
    static lab::SqlClient createShop(lab::MysqlServer &server, int sellers, const QString &keyType = "INT")
    {
        lab::SqlClient client = server.connect();
        client.exec("SET sql_log_bin = 0; CREATE DATABASE shop; USE shop; CREATE TABLE numbers (n INT PRIMARY KEY);"
                    "INSERT INTO numbers VALUES (0)");
        for (int count = 1; count < 100'000; count *= 2) {
            client.exec(QString("INSERT INTO numbers SELECT n + %1 FROM numbers").arg(count));
        }
        client.exec(QString("CREATE TABLE sellers (id %1 PRIMARY KEY, v INT DEFAULT 0);"
                            "INSERT INTO sellers (id) SELECT n * 3 FROM numbers WHERE n < %2;"
                            "CREATE TABLE items (id INT PRIMARY KEY, seller_id %1, KEY (seller_id))")
                        .arg(keyType)
                        .arg(sellers));
        return client;
    }

    static TableCounts sellersOf(const LabWatch &watch)
    {
        return watch.timeline().counts(1, watch.timeline().extent());
    }

    static bool reachesExactly(const LabWatch &watch, qint64 updates, qint64 triggered, int patienceMs = labPatienceMs)
    {
        const TableCounts truth{.updates = updates, .triggered = triggered};
        return QTest::qWaitFor([&] { return sellersOf(watch) == truth; }, patienceMs);
    }

    /// Every other seller of 20,000 has 10 items, so that the mean N is right for none.
    static void createScatteredKeys(lab::MysqlServer &server, const QString &keyType)
    {
        createShop(server, 20'000, keyType)
            .exec("INSERT INTO items SELECT n, n % 10000 * 6 FROM numbers WHERE n < 100000; ANALYZE TABLE items");
        server.restart(); // InnoDB forgets these writes, which would else be noticed as missing from the log.
    }

private slots:
    void initTestCase() { LAB_REQUIRE_MYSQL(lab::Flavour::MySql); }

    void manyKeysFarAway_data()
    {
        QTest::addColumn<lab::Flavour>("flavour");
        QTest::addColumn<QString>("keyType");
        QTest::newRow("mysql") << lab::Flavour::MySql << "INT";
        QTest::newRow("mysql, text keys") << lab::Flavour::MySql << "VARCHAR(20)";
        QTest::newRow("mariadb") << lab::Flavour::MariaDb << "INT";
    }

    /// From opening until a look-back over 20,000 changed keys is exact, and the same over one key: the difference is
    /// what the look-ups take, without connecting and finding the log.
    void manyKeysFarAway()
    {
        QFETCH(lab::Flavour, flavour);
        QFETCH(QString, keyType);
        lab::MysqlServer server(flavour);
        createScatteredKeys(server, keyType);
        const std::array roundTrips{0, 50, 120};
        const auto secondsToExact = [&](int roundTrip, qint64 updates, qint64 triggered) {
            lab::TcpProxy proxy(server.port());
            proxy.setRoundTrip(Milliseconds(roundTrip));
            QElapsedTimer timer;
            timer.start();
            const LabWatch watch(pipelineOf(proxy.port()), {});
            return reachesExactly(watch, updates, triggered) ? static_cast<double>(timer.elapsed()) / 1000 : qInf();
        };
        server.root().exec("UPDATE shop.sellers SET v = 1 WHERE id = '0'");
        std::map<int, double> oneKey;
        for (const int roundTrip : roundTrips) {
            oneKey[roundTrip] = secondsToExact(roundTrip, 1, 10);
        }
        server.root().exec(
            "UPDATE shop.sellers SET v = IF(id % 6 = 0, 2, v); UPDATE shop.sellers SET v = 3 WHERE v < 2");
        for (const int roundTrip : roundTrips) {
            qInfo("%3d ms: 20,000 keys %.1f s, one key %.1f s (target: 3 s and 6 s more than at 0 ms)", roundTrip,
                  secondsToExact(roundTrip, 20'001, 100'010), oneKey[roundTrip]);
        }
    }

    /// The burst is on the sellers with items, so the mean N alone would give half of it.
    void burstFarAway()
    {
        lab::MysqlServer server(lab::Flavour::MySql);
        createScatteredKeys(server, "INT");
        lab::TcpProxy proxy(server.port());
        proxy.setRoundTrip(Milliseconds(120));
        for (int burst = 0; burst < 3; ++burst) {
            const LabWatch watch(pipelineOf(proxy.port()));
            QVERIFY(watch.catchesUp() && watch.catchesUp());
            server.root().exec("UPDATE shop.sellers SET v = v + 1 WHERE id % 6 = 0");
            QElapsedTimer timer;
            timer.start();
            QVERIFY(QTest::qWaitFor([&] { return watch.analysis().status == Status::Critical; }, labPatienceMs));
            const qint64 critical = timer.elapsed();
            QVERIFY(reachesExactly(watch, 10'000, 100'000));
            qInfo("10,000 new keys at 120 ms: critical after %lld ms (target 3000), exact after %lld ms", critical,
                  timer.elapsed());
            QVERIFY(watch.catchesUp());
        }
    }

    /// Search is close by, and MySQL is not.
    void firstReadingFarAway()
    {
        LAB_REQUIRE_OPENSEARCH();
        const lab::MysqlServer server(lab::Flavour::MySql);
        const lab::Shop shop(server);
        const lab::OpenSearchServer search;
        const lab::SyncWorker worker(shop, search);
        for (const int roundTrip : {0, 0, 50, 120}) {
            lab::TcpProxy proxy(server.port());
            proxy.setRoundTrip(Milliseconds(roundTrip));
            QElapsedTimer timer;
            timer.start();
            const LabWatch watch(shop.pipeline(proxy.port(), search.url()));
            const auto hasReading = [&watch] {
                return !watch.timeline().readings({watch.now() - Seconds(60), watch.now() + Seconds(1)}).empty();
            };
            QVERIFY(QTest::qWaitFor(hasReading, labPatienceMs));
            qInfo("%3d ms: the probe's first reading after %lld ms", roundTrip, timer.elapsed());
        }
    }

    /// 1,024 shards of 100 rows. Each update is of a random one of 20,480 sellers, all of which have 5 items.
    void manyShards()
    {
        constexpr int shards = 1024;
        constexpr int sellers = shards * 20;
        constexpr int updates = 1500;
        lab::MysqlServer server(lab::Flavour::MySql);
        lab::SqlClient client = createShop(server, sellers);
        for (int shard = 0; shard < shards; ++shard) {
            client.exec(
                QString("CREATE TABLE items_%1 LIKE items; INSERT INTO items_%1 SELECT n, (n * %2 + %1) % %3 * 3"
                        " FROM numbers WHERE n < 100")
                    .arg(shard)
                    .arg(shards)
                    .arg(sellers));
        }
        QRandomGenerator random(1);
        const auto shareOfCoreDuringLoad = [&] {
            const double before = cpuSecondsOf(server.pid());
            QElapsedTimer timer;
            timer.start();
            for (int update = 1; update <= updates; ++update) {
                server.root().exec(
                    QString("UPDATE shop.sellers SET v = v + 1 WHERE id = %1").arg(random.bounded(sellers) * 3));
                QTest::qWait(std::max(update * 20 - static_cast<int>(timer.elapsed()), 0));
            }
            return (cpuSecondsOf(server.pid()) - before) * 1000 / static_cast<double>(timer.elapsed());
        };
        const double alone = shareOfCoreDuringLoad();

        for (const char *census : {"census = true", "census = false"}) {
            const double before = cpuSecondsOf(server.pid());
            const LabWatch watch(pipelineOf(server.port(), "items_*", census));
            QVERIFY(watch.catchesUp());
            const double opening = cpuSecondsOf(server.pid()) - before;
            const double watched = shareOfCoreDuringLoad();
            const double later = shareOfCoreDuringLoad();
            QVERIFY(reachesExactly(watch, updates * 2LL, updates * 10LL));
            QVERIFY(QTest::qWaitFor(
                [&] { return watch.timeline().coverage().at(watch.now() - Seconds(20)) == Quality::Measured; },
                labPatienceMs));
            qInfo("%s: %.1f s of a server core to open, %.1f%% in the first 30 s and %.1f%% in the next (target 5%%)",
                  census, opening, 100 * (watched - alone), 100 * (later - alone));
        }
    }

    /// The filter's column is computed as it is read, which makes the one key take far longer than a query may.
    void keyTooLargeForOneQuery()
    {
        lab::MysqlServer server(lab::Flavour::MySql);
        createShop(server, 2).exec("INSERT INTO items SELECT n, 0 FROM numbers;"
                                   "ALTER TABLE items ADD slow INT AS (LENGTH(SHA2(REPEAT(id, 6000), 512))) VIRTUAL");
        const LabWatch watch(
            pipelineOf(server.port(), "items", "census = false").replace("[[", "filter = 'slow=128'\n[["));
        QVERIFY(watch.catchesUp());
        QElapsedTimer timer;
        timer.start();
        server.root().exec("UPDATE shop.sellers SET v = 1 WHERE id = 0");
        QVERIFY(QTest::qWaitFor([&] { return sellersOf(watch).atMostMore > 0; }, labPatienceMs));
        const qint64 inDoubt = timer.elapsed();
        QVERIFY(reachesExactly(watch, 1, 131'072, 3 * labPatienceMs));
        qInfo("a range after %lld ms, exact after %lld ms", inDoubt, timer.elapsed());
    }
};

JOINWATCH_SUITE(LookUpsBench)
#include "look_ups_bench.moc"
