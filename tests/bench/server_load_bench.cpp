#include "app/binlog/binlog_stream.h"
#include "app/mysql/server_state.h"
#include "tests/bench/process_usage.h"
#include "tests/lab/child_process.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/support/lab_login.h"
#include "tests/support/lab_watch.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QStandardPaths>
#include <QTest>

#include <numeric>
#include <thread>

using namespace joinwatch;
using namespace joinwatch::test;

/// The server's CPU time per transaction of sysbench's oltp_write_only: alone, with JoinWatch watching its tables, and
/// with a reader that only receives the binlog, as any replica does.
class ServerLoadBench : public QObject
{
    Q_OBJECT

    static constexpr int tableRows = 200'000;
    static constexpr int rounds = 15;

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

    static void sysbench(const lab::MysqlServer &server, const QStringList &command)
    {
        const QStringList arguments{"oltp_write_only", "--mysql-user=root", "--mysql-socket=" + server.socketPath(),
                                    "--tables=2", QString("--table-size=%1").arg(tableRows)};
        lab::ChildProcess("sysbench", arguments + command, server.dataDir() + "/../sysbench.log").waitForSuccess();
    }

    /// In microseconds per transaction.
    struct Cost
    {
        double server = 0;
        double stream = 0;
        double queries = 0;
    };

    static Cost measure(lab::MysqlServer &server)
    {
        QFETCH(int, transactions);
        QFETCH(QStringList, pace);
        const auto usedSoFar = [&server] {
            return Cost{cpuSecondsOf(server.pid()) * 1e6, servingMicroseconds(server, "= 'Binlog Dump'"),
                        servingMicroseconds(server, "<> 'Binlog Dump'")};
        };
        const Cost before = usedSoFar();
        sysbench(server, pace + QStringList{"--time=0", QString("--events=%1").arg(transactions), "run"});
        const Cost after = usedSoFar();
        return {(after.server - before.server) / transactions, (after.stream - before.stream) / transactions,
                (after.queries - before.queries) / transactions};
    }

    /// First while JoinWatch has to look up every key, and then again.
    static std::pair<Cost, Cost> measureWatched(lab::MysqlServer &server)
    {
        const LabWatch watch(QString(pipeline).arg(server.port()));
        const bool isReady = watch.finishesCensus();
        const Cost first = measure(server);
        const Cost second = measure(server);
        if (!isReady || !watch.catchesUp() || watch.analysis().totals.triggered <= 0) {
            throw lab::LabError("JoinWatch did not count the load.");
        }
        return {first, second};
    }

    static Cost measureWithPlainReader(lab::MysqlServer &server)
    {
        const Login login = labLogin(server.port());
        Connection connection(login);
        const BinlogStatus present = readBinlogStatus(connection);
        BinlogStream stream(Connection(login), present.file, present.position.offset);
        const std::jthread reader([&stream](const std::stop_token &stop) {
            while (!stop.stop_requested()) {
                stream.next();
            }
        });
        return measure(server);
    }

    static void waitUntilAlone(lab::MysqlServer &server)
    {
        const QString readers = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE user = 'monitor'";
        QTRY_COMPARE_WITH_TIMEOUT(server.root().number(readers), 0, labPatienceMs);
    }

    /// Each round is compared with the same round alone, which takes out most of the machine's drift.
    static void print(const char *name, const std::vector<Cost> &costs, const std::vector<Cost> &alone)
    {
        Cost total;
        std::vector<double> increases;
        for (int round = 0; round < rounds; ++round) {
            total = {total.server + costs[round].server, total.stream + costs[round].stream,
                     total.queries + costs[round].queries};
            increases.push_back(100 * (costs[round].server / alone[round].server - 1));
        }
        const double mean = std::reduce(increases.begin(), increases.end()) / rounds;
        const double squares = std::transform_reduce(increases.begin(), increases.end(), 0.0, std::plus(),
                                                     [mean](double increase) { return std::pow(increase - mean, 2); });
        qInfo(
            "%-12s %.0f us a transaction, %+.1f%% +- %.1f (standard error); the stream's thread %.1f%%, queries %.1f%%",
            name, total.server / rounds, mean, std::sqrt(squares / (rounds - 1) / rounds),
            100 * total.stream / total.server, 100 * total.queries / total.server);
    }

private slots:
    void cpuPerTransaction_data()
    {
        QTest::addColumn<int>("transactions");
        QTest::addColumn<QStringList>("pace");
        // Each transaction changes four rows, so 375 a second are the combined limit.
        QTest::newRow("at the limit") << 1500 << QStringList{"--threads=4", "--rate=375"};
        QTest::newRow("flat out") << 8000 << QStringList{"--threads=16"};
    }
    void cpuPerTransaction()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        LAB_REQUIRE(!QStandardPaths::findExecutable("sysbench").isEmpty(), "sysbench");
        // Durable commits, as in production: the lab's usual settings make a transaction unrealistically cheap.
        // The large redo log keeps bursts of flushing out of the rounds.
        lab::MysqlServer server(lab::Flavour::MySql, {"--innodb-buffer-pool-size=1G", "--innodb-flush-method=fsync",
                                                      "--loose-innodb-redo-log-capacity=4G",
                                                      "--innodb-flush-log-at-trx-commit=1", "--sync-binlog=1"});
        server.root().exec("CREATE DATABASE sbtest");
        sysbench(server, {"prepare"});
        sysbench(server, {"--threads=16", "--time=10", "run"}); // Warms the server up.

        std::vector<Cost> alone(rounds);
        std::vector<Cost> justOpened(rounds);
        std::vector<Cost> watched(rounds);
        std::vector<Cost> plainReader(rounds);
        for (int round = 0; round < rounds; ++round) {
            for (int turn = round; turn < round + 3; ++turn) { // Each round starts with another.
                if (turn % 3 == 0) {
                    alone[round] = measure(server);
                } else if (turn % 3 == 1) {
                    std::tie(justOpened[round], watched[round]) = measureWatched(server);
                } else {
                    plainReader[round] = measureWithPlainReader(server);
                }
                waitUntilAlone(server);
            }
        }
        print("alone", alone, alone);
        print("just opened", justOpened, alone);
        print("watched", watched, alone);
        print("plain reader", plainReader, alone);
    }

private:
    PrivateHome m_home;
};

JOINWATCH_SUITE(ServerLoadBench)
#include "server_load_bench.moc"
