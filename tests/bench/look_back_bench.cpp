#include "app/binlog/binlog_stream.h"
#include "app/mysql/server_state.h"
#include "tests/bench/process_usage.h"
#include "tests/bench/timed_run.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/support/lab_login.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QFileInfo>

using namespace joinwatch;

/// The whole `joinwatch check` process beside `mysqlbinlog -v`, on one log. Each time is the best of three.
class LookBackBench : public QObject
{
    Q_OBJECT

    static constexpr int items = 1'000'000;
    static constexpr int sellers = 125'000;

    using Run = test::TimedRun;

    test::PrivateHome m_home;
    QTemporaryDir m_folder;
    std::optional<lab::MysqlServer> m_server;

    Run check(int rounds, const QStringList &options) const
    {
        const QStringList command{JOINWATCH_BINARY, "check", m_folder.filePath("bench.toml"), "--format", "json"};
        return test::bestOf(rounds, command + options, m_server->pid(), true);
    }

    /// The time that the server takes to send the log to a reader that only verifies its checksums.
    double secondsOnTheWire() const
    {
        const Login login = test::labLogin(m_server->port());
        Connection connection(login);
        const LogPosition end = readBinlogStatus(connection).position;
        QElapsedTimer timer;
        timer.start();
        BinlogStream stream(Connection(login), readBinlogFiles(connection).front().name, firstEventOffset);
        while (stream.next()->end < end) {
        }
        return static_cast<double>(timer.nsecsElapsed()) / 1e9;
    }

    void writeLog(const QString &sql, int times)
    {
        lab::SqlClient &root = m_server->root();
        m_server->resetBinlog();
        for (int time = 0; time < times; ++time) {
            root.exec(sql);
        }
        root.exec("FLUSH BINARY LOGS; DO SLEEP(3)");
    }

    static void addShapes()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<qint64>("triggered");
        QTest::newRow("bulk updates") << "UPDATE items SET price = price + 1; UPDATE sellers SET visits = visits + 1;"
                                         "UPDATE items SET stock = stock + 1; UPDATE sellers SET visits = visits + 1;"
                                         "UPDATE items SET price = price + 1 WHERE id <= 500000"
                                      << 2LL * items;
        QTest::newRow("single-row transactions") << "CALL single_rows(250000)" << 62'500LL * 8;
        QTest::newRow("mostly unwatched") << "UPDATE orders SET paid = paid + 1; UPDATE orders SET paid = paid + 1;"
                                             "CALL single_rows(20000)"
                                          << 5'000LL * 8;
    }

private slots:
    void initTestCase()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        m_server.emplace(lab::Flavour::MySql,
                         QStringList{"--innodb-buffer-pool-size=3G", "--loose-innodb-redo-log-capacity=2G"});
        // Every seller has eight items. The single-row transactions change 30,000 sellers, in scattered order.
        m_server->root().exec(QString(R"(
            CREATE DATABASE shop; USE shop; SET sql_log_bin = 0, cte_max_recursion_depth = %1;
            CREATE TABLE sellers (id BIGINT PRIMARY KEY, name VARCHAR(60), rating DECIMAL(3, 2), visits INT);
            CREATE TABLE items (id BIGINT PRIMARY KEY, seller_id BIGINT, title VARCHAR(120), price DECIMAL(10, 2),
                stock INT, state TINYINT, created DATETIME, KEY (seller_id));
            CREATE TABLE orders (id BIGINT PRIMARY KEY, address VARCHAR(120), paid INT, created DATETIME);
            INSERT INTO items WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %1)
                SELECT n, 1 + n % %2, CONCAT('Item ', n, ' ', SHA2(n, 224)), n % 997, n % 50, 1, NOW() FROM numbers;
            INSERT INTO sellers SELECT id, CONCAT('Seller ', id), 4.5, 0 FROM items WHERE id <= %2;
            INSERT INTO orders SELECT id, title, 0, created FROM items;
            CREATE PROCEDURE single_rows(total INT) BEGIN
                DECLARE n INT DEFAULT 0;
                WHILE n < total DO
                    IF n % 4 = 0 THEN UPDATE sellers SET visits = visits + 1 WHERE id = 1 + (n DIV 4 * 7919 % 30000) * 4;
                    ELSE UPDATE items SET stock = stock + 1 WHERE id = 1 + n * 104729 % %1;
                    END IF;
                    SET n = n + 1;
                END WHILE;
            END;
            SET sql_log_bin = 1)")
                                  .replace("%1", QString::number(items))
                                  .replace("%2", QString::number(sellers)));
        qputenv("BENCH_PASSWORD", lab::MysqlServer::monitorPassword);
        lab::writeFile(
            m_folder.filePath("bench.toml"),
            QString("[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\npassword_env = 'BENCH_PASSWORD'\n"
                    "database = 'shop'\ncensus = false\n[primary]\ntable = 'items'\n"
                    "[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller_id'\ncolumns = ['name']\n")
                .arg(m_server->port())
                .toUtf8());
    }

    void besideMysqlbinlog_data() { addShapes(); }
    void besideMysqlbinlog()
    {
        QFETCH(QString, sql);
        QFETCH(qint64, triggered);
        writeLog(sql, 1);
        const QStringList files = m_server->binlogFiles().first(1);
        const Run baseline = test::bestOf(
            3,
            QStringList{lab::MysqlServer::toolPath("mysqlbinlog"), "--no-defaults", "-v", "--base64-output=DECODE-ROWS"}
                + files,
            m_server->pid(), false);
        const double serverBefore = test::cpuSecondsOf(m_server->pid());
        const double wire = std::min({secondsOnTheWire(), secondsOnTheWire(), secondsOnTheWire()});
        qInfo("%lld MB: mysqlbinlog %.2f s, the wire alone %.2f s, with %.2f s of the server's processor time",
              QFileInfo(files[0]).size() / 1'000'000, baseline.seconds, wire,
              (test::cpuSecondsOf(m_server->pid()) - serverBefore) / 3);

        const std::pair<const char *, Run> runs[] = {{"network", check(3, {"--for", "0s"})},
                                                     {"files", check(3, QStringList("--binlog") + files)}};
        for (const auto &[path, run] : runs) {
            qInfo("%-8s %.2f s, %.1fx mysqlbinlog's speed, %.2fx the wire's time, %d MB of memory", path, run.seconds,
                  baseline.seconds / run.seconds, run.seconds / wire, run.megabytes);
            qInfo("         processor time: JoinWatch %.2f s, the server %.2f s", run.ownCpuSeconds,
                  run.serverCpuSeconds);
            QCOMPARE(run.report["totals"]["triggered"].toInteger(), triggered);
            QCOMPARE(run.report["complete"], true);
        }
    }

    void memoryOnATenfoldLog_data() { addShapes(); }
    void memoryOnATenfoldLog()
    {
        QFETCH(QString, sql);
        QFETCH(qint64, triggered);
        writeLog(sql, 10);
        // The first reading of so large a log can wait for the server's disk.
        const double firstWire = secondsOnTheWire();
        const double wire = secondsOnTheWire();
        const Run run = check(1, {"--for", "0s", "--byte-budget", "20GB"});
        qInfo("the wire alone %.2f s, then %.2f s; network %.2f s, %d MB of memory", firstWire, wire, run.seconds,
              run.megabytes);
        QCOMPARE(run.report["totals"]["triggered"].toInteger(), 10 * triggered);
        QCOMPARE(run.report["complete"], true);
    }

    /// Offsets in events have 32 bits, so they wrap within this transaction.
    void aFileOfMoreThanFourGigabytes()
    {
        m_server->root().exec("CREATE TABLE sink (data LONGBLOB) ENGINE = BLACKHOLE");
        writeLog("UPDATE sellers SET visits = visits + 1 WHERE id = 2; INSERT INTO sink SELECT REPEAT('x', 1000000) "
                 "FROM items "
                 "LIMIT 4400;"
                 "UPDATE sellers SET visits = visits + 1 WHERE id = 3",
                 1);
        for (const QStringList &options :
             {QStringList{"--for", "0s", "--byte-budget", "20GB"}, QStringList("--binlog") + m_server->binlogFiles()}) {
            const Run run = check(1, options);
            qInfo("%-8s %.2f s, %d MB of memory", qPrintable(options[0]), run.seconds, run.megabytes);
            QCOMPARE(run.report["totals"]["triggered"].toInteger(), 16);
            QCOMPARE(run.report["complete"], true);
        }
    }
};

JOINWATCH_SUITE(LookBackBench)
#include "look_back_bench.moc"
