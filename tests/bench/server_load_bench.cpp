#include "tests/bench/process_usage.h"
#include "tests/lab/child_process.h"
#include "tests/lab/require.h"
#include "tests/support/lab_watch.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QStandardPaths>
#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

/// The server's CPU time per transaction of sysbench's oltp_write_only, with and without JoinWatch watching its tables.
class ServerLoadBench : public QObject
{
    Q_OBJECT

    static constexpr int transactionsPerSecond = 375; // Of four rows each: the combined limit.

    static constexpr auto pipeline = R"(
        [mysql]
        host = "127.0.0.1"
        port = %1
        user = "monitor"
        database = "sbtest"

        [primary]
        table = "sbtest1"

        [[secondary]]
        table = "sbtest2"
        foreign_key = "k"
    )";

    /// Of the server's threads that serve JoinWatch: a part of the cost, but one that noise does not hide.
    static double servingMicroseconds(lab::MysqlServer &server, const QString &commandTest)
    {
        double total = 0;
        for (const QStringList &thread : server.root().rows("SELECT thread_os_id FROM performance_schema.threads WHERE "
                                                            "processlist_user = 'monitor' AND processlist_command "
                                                            + commandTest)) {
            QFile statistics(QString("/proc/%1/task/%2/schedstat").arg(server.pid()).arg(thread.first()));
            if (statistics.open(QIODevice::ReadOnly)) {
                total += statistics.readAll().split(' ').first().toDouble() / 1000;
            }
        }
        return total;
    }

    static void sysbench(const lab::MysqlServer &server, int tableRows, const QStringList &command)
    {
        const QStringList arguments{"oltp_write_only", "--mysql-user=root", "--mysql-socket=" + server.socketPath(),
                                    "--tables=2", QString("--table-size=%1").arg(tableRows)};
        lab::ChildProcess("sysbench", arguments + command, server.dataDir() + "/../sysbench.log").waitForSuccess();
    }

    static double cpuMicrosecondsPerTransaction(const lab::MysqlServer &server, int tableRows, int seconds)
    {
        const int transactions = transactionsPerSecond * seconds;
        const double before = cpuSecondsOf(server.pid());
        sysbench(server, tableRows,
                 {"--threads=4", "--time=0", QString("--rate=%1").arg(transactionsPerSecond),
                  QString("--events=%1").arg(transactions), "run"});
        return (cpuSecondsOf(server.pid()) - before) * 1e6 / transactions;
    }

    static double median(std::vector<double> values)
    {
        std::ranges::sort(values);
        return values[values.size() / 2];
    }

private slots:
    void cpuPerTransaction_data()
    {
        QTest::addColumn<int>("tableRows");
        QTest::addColumn<int>("secondsPerRound");
        QTest::newRow("small") << 10'000 << 3;
        QTest::newRow("full") << 200'000 << 30;
    }
    void cpuPerTransaction()
    {
        QFETCH(int, tableRows);
        QFETCH(int, secondsPerRound);
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        LAB_REQUIRE(!QStandardPaths::findExecutable("sysbench").isEmpty(), "sysbench");
        // Durable commits, as in production: the lab's usual settings make a transaction unrealistically cheap.
        lab::MysqlServer server(lab::Flavour::MySql, {"--innodb-buffer-pool-size=512M", "--innodb-flush-method=fsync",
                                                      "--innodb-flush-log-at-trx-commit=1", "--sync-binlog=1"});
        server.root().exec("CREATE DATABASE sbtest");
        sysbench(server, tableRows, {"prepare"});
        cpuMicrosecondsPerTransaction(server, tableRows, secondsPerRound); // Warms the server up.

        const int transactions = transactionsPerSecond * secondsPerRound;
        const auto streamTime = [&server] {
            return servingMicroseconds(server, "= 'Binlog Dump'");
        };
        const auto queryTime = [&server] {
            return servingMicroseconds(server, "<> 'Binlog Dump'");
        };
        std::vector<double> increases;
        for (int round = 1; round <= 5; ++round) {
            const double alone = cpuMicrosecondsPerTransaction(server, tableRows, secondsPerRound);

            const LabWatch watch(QString(pipeline).arg(server.port()));
            QVERIFY(watch.finishesCensus(10 * labPatienceMs));
            const double streamBefore = streamTime();
            const double queriesBefore = queryTime();
            const double watched = cpuMicrosecondsPerTransaction(server, tableRows, secondsPerRound);
            qInfo("round %d: %.0f us alone, %.0f us watched, of which the stream %.1f and JoinWatch's queries %.1f",
                  round, alone, watched, (streamTime() - streamBefore) / transactions,
                  (queryTime() - queriesBefore) / transactions);
            increases.push_back(100 * (watched / alone - 1));
            QVERIFY(watch.catchesUp());
            QVERIFY(watch.analysis().totals.triggered > 0);
        }
        qInfo("server CPU per transaction, median of the rounds: %+.1f%% (target 2%%)", median(increases));
    }

private:
    PrivateHome m_home;
};

JOINWATCH_SUITE(ServerLoadBench)
#include "server_load_bench.moc"
