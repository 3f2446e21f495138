#include "tests/integration/counting/counting_suite.h"
#include "tests/lab/machine.h"
#include "tests/support/suite.h"

#include <QFile>

using namespace joinwatch;
using namespace joinwatch::test;
using lab::Flavour;

/// Servers whose binlog is off, closed to the account, or blind to some changes.
class ServerSetupsTest : public CountingSuite
{
    Q_OBJECT

    static QString problemOf(Counted &counted)
    {
        counted.waitFor([&] { return !counted.observation().mysql.problem.isEmpty(); });
        return counted.observation().mysql.problem;
    }

    static QString replication(const lab::MysqlServer &server, QString sql)
    {
        const bool saysReplica = server.flavour() == Flavour::MySql && server.version() >= 80023;
        return saysReplica ? sql.replace("CHANGE MASTER", "CHANGE REPLICATION SOURCE")
                                 .replace("MASTER_", "SOURCE_")
                                 .replace("SLAVE", "REPLICA")
                           : sql;
    }

private slots:
    void estimatesFromCountersWhenTheBinlogIsClosed()
    {
        LabServers servers({"--performance-schema=ON"});
        auto &server = servers.withShop(m_flavour, smallShopSql
                                                       + "INSERT INTO items (id, seller_id) VALUES (15, 3), (16, 3);"
                                                         "REVOKE REPLICATION SLAVE ON *.* FROM monitor");
        Counted counted(server, "census = true" + smallShopTables, {});
        const auto &census = counted.observation().censuses[1];
        counted.waitFor([&] { return census && census->finished && !counted.timeline().extent().isEmpty(); });
        QCOMPARE(counted.observation().mysql.method, Method::Counters);

        server.root().exec("UPDATE sellers SET visits = 1");
        counted.waitFor([&] { return counted.counts("sellers").updates == 3; });
        QCOMPARE(counted.counts("sellers").triggered, 15); // The mean N is 5.
        VERIFY_MARKED(counted, Quality::Estimated, "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO `monitor`@");

        server.root().exec("TRUNCATE performance_schema.table_io_waits_summary_by_table;"
                           "UPDATE sellers SET visits = 2 WHERE id = 1");
        counted.waitFor([&] { return counted.counts("sellers").updates != 3; });
        QCOMPARE(counted.counts("sellers").updates, 4);

        server.root().exec("GRANT REPLICATION SLAVE ON *.* TO monitor; SET GLOBAL binlog_format = MIXED");
        Counted mixed(server, smallShopTables, {.liveFor = Seconds(1)});
        QCOMPARE(mixed.waitUntilFinished().observation().mysql.method, Method::Counters);
        VERIFY_MARKED(mixed, Quality::Estimated, "SET GLOBAL binlog_format = ROW;");
    }

    void namesBothCausesWhenNothingCanCount()
    {
        lab::MysqlServer server(m_flavour, {"--skip-log-bin", "--performance-schema=OFF"});
        server.root().exec("CREATE DATABASE shop; USE shop;" + smallShopSql);
        Counted counted(server, smallShopTables, {});
        const QString problem = problemOf(counted);
        QVERIFY2(problem.contains("log_bin") && problem.contains("performance_schema is off"), qPrintable(problem));
        QVERIFY(!problem.contains("restart", Qt::CaseInsensitive));
    }

    void isBlindBehindABinlogFilter()
    {
        LabServers servers({"--binlog-ignore-db=shop"});
        Counted counted(servers.withShop(m_flavour), smallShopTables, {.liveFor = Seconds(1)});
        QVERIFY(problemOf(counted).contains("binlog-ignore-db"));
        VERIFY_MARKED(counted.waitUntilFinished(), Quality::Incomplete, "binlog-ignore-db");
    }

    void isBlindOnAReplicaThatLagsStopsOrDoesNotLog()
    {
        LabServers sources;
        LabServers replicas({"--read-only", "--log-slave-updates=ON", "--relay-log=relay",
                             "--loose-master-info-repository=TABLE", "--loose-relay-log-info-repository=TABLE"});
        auto &source = sources.withShop(m_flavour);
        auto &replica = replicas.withShop(m_flavour);
        const bool needsKey = m_flavour == Flavour::MySql && source.version() >= 80000;
        const QString follow =
            QString("CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %1, MASTER_USER = 'monitor',"
                    " MASTER_PASSWORD = '%2', MASTER_LOG_FILE = '%3', MASTER_LOG_POS = 4%4; START SLAVE")
                .arg(QString::number(source.port()), lab::MysqlServer::monitorPassword,
                     source.root().value("SHOW BINARY LOGS"), needsKey ? ", GET_MASTER_PUBLIC_KEY = 1" : "");
        replica.root().exec(replication(replica, follow));

        Counted counted(replica, smallShopTables, {});
        const QString &problem = counted.observation().mysql.problem;
        if (m_flavour == Flavour::MariaDb) {
            counted.waitFor([&] { return problem.contains("GRANT SLAVE MONITOR"); });
            replica.root().exec("GRANT SLAVE MONITOR ON *.* TO monitor");
        }
        Counted granted(replica, smallShopTables, {});
        granted.waitUntilLive();
        source.root().exec("UPDATE sellers SET visits = 1");
        granted.waitFor(
            [&] { return granted.counts("sellers").triggered == 13 && granted.observation().mysql.problem.isEmpty(); });

        // A second source, never started, behind a first one that is well.
        const bool isMariaDb = m_flavour == Flavour::MariaDb;
        const QString nowhere = QString("TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %1").arg(lab::freePort());
        replica.root().exec(replication(replica, isMariaDb ? "CHANGE MASTER 'second' " + nowhere
                                                           : "CHANGE MASTER " + nowhere + " FOR CHANNEL 'second'"));
        granted.waitFor([&] { return granted.observation().mysql.problem.contains("replication has stopped"); });
        replica.root().exec(
            replication(replica, isMariaDb ? "RESET SLAVE 'second' ALL" : "RESET SLAVE ALL FOR CHANNEL 'second'"));

        replica.root().exec(replication(replica, "STOP SLAVE"));
        Counted stopped(replica, smallShopTables, {});
        QVERIFY(problemOf(stopped).contains("replication has stopped"));

        replica.root().exec(replication(replica, "CHANGE MASTER TO MASTER_DELAY = 3600; START SLAVE"));
        source.root().exec(
            "SET timestamp = UNIX_TIMESTAMP() - 60; UPDATE sellers SET visits = 2; SET timestamp = DEFAULT");
        stopped.waitFor([&] { return stopped.observation().mysql.problem.contains("behind"); });

        LabServers silentReplicas({"--log-slave-updates=OFF", "--relay-log=relay"});
        auto &silent = silentReplicas.withShop(m_flavour);
        silent.root().exec(replication(silent, follow));
        Counted blind(silent, smallShopTables, {});
        blind.waitFor([&] { return blind.observation().mysql.problem.contains("does not log what it applies"); });
    }
};

JOINWATCH_SUITE(ServerSetupsTest)
#include "server_setups_test.moc"
