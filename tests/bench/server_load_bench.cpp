#include "tests/lab/child_process.h"
#include "tests/lab/require.h"
#include "tests/support/lab_watch.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QStandardPaths>
#include <QTest>

#include <ctime>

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

    static double cpuSeconds(const lab::MysqlServer &server)
    {
        clockid_t clock = 0;
        timespec used{};
        clock_getcpuclockid(static_cast<pid_t>(server.pid()), &clock);
        clock_gettime(clock, &used);
        return used.tv_sec + used.tv_nsec / 1e9;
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
        const double before = cpuSeconds(server);
        sysbench(server, tableRows,
                 {"--threads=4", "--time=0", QString("--rate=%1").arg(transactionsPerSecond),
                  QString("--events=%1").arg(transactions), "run"});
        return (cpuSeconds(server) - before) * 1e6 / transactions;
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

        std::vector<double> alone;
        std::vector<double> watched;
        for (int round = 1; round <= 5; ++round) {
            alone.push_back(cpuMicrosecondsPerTransaction(server, tableRows, secondsPerRound));

            const LabWatch watch(QString(pipeline).arg(server.port()));
            QVERIFY(watch.finishesCensus(10 * labPatienceMs));
            watched.push_back(cpuMicrosecondsPerTransaction(server, tableRows, secondsPerRound));
            QVERIFY(watch.catchesUp());
            QVERIFY(watch.analysis().totals.triggered > 0);
            qInfo("round %d: %.0f us alone, %.0f us watched", round, alone.back(), watched.back());
        }
        qInfo("server CPU per transaction, medians: %.0f us alone, %.0f us watched, %+.1f%% (target 2%%)",
              median(alone), median(watched), 100 * (median(watched) / median(alone) - 1));
    }

private:
    PrivateHome m_home;
};

JOINWATCH_SUITE(ServerLoadBench)
#include "server_load_bench.moc"
