#include "app/recording/recording.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/lab_command.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

using namespace joinwatch;
using namespace joinwatch::test;

/// A primary and its real replica take turns behind one address.
class FailoverTest : public QObject
{
    Q_OBJECT

    struct Pair
    {
        Pair(lab::Flavour flavour, const QStringList &options)
            : primaries(options)
            , replicas(options + QStringList{"--relay-log=relay"})
            , primary(primaries.withShop(flavour))
            , replica(replicas.withShop(flavour))
            , address(primary.port())
        {
            if (flavour == lab::Flavour::MariaDb) {
                replica.connect().exec("SET sql_log_bin = 0; GRANT SLAVE MONITOR ON *.* TO monitor");
            }
            replica.replicateFrom(primary);
        }

        /// From here on, nothing that the primary logs is seen there.
        void breakLink()
        {
            address.freeze();
            address.cut();
        }

        void switchAddress()
        {
            address.setTarget(replica.port());
            address.cut();
            address.thaw();
        }

        LabServers primaries;
        LabServers replicas;
        lab::MysqlServer &primary;
        lab::MysqlServer &replica;
        lab::TcpProxy address;
    };

    static inline const QStringList logsReplicated{"--log-slave-updates=ON"};
    static inline const QStringList withGtids{"--log-slave-updates=ON", "--gtid-mode=ON",
                                              "--enforce-gtid-consistency=ON"};

    /// Each time is one changed row, and as many triggered writes as seller 1 has items: ten at first.
    static void touch(lab::MysqlServer &server, int times)
    {
        for (int time = 0; time < times; ++time) {
            server.root().exec("UPDATE shop.sellers SET visits = visits + 1 WHERE id = 1");
        }
    }

    static void awaitVisits(const Counted &counted, lab::MysqlServer &server, int visits)
    {
        counted.waitFor([&] { return server.root().number("SELECT visits FROM shop.sellers WHERE id = 1") == visits; });
    }

    static void awaitTriggered(const Counted &counted, int writes)
    {
        counted.waitFor(
            [&] { return counted.counts("sellers").triggered >= writes && !counted.observation().lookBack.running; });
    }

    static QString pipelineOf(const Pair &pair)
    {
        return QString("[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\ndatabase = 'shop'\n"
                       "password_env = '%2'\n%3")
            .arg(QString::number(pair.address.port()), lab::Shop::passwordVariable, smallShopTables);
    }

    static QJsonObject reportOn(const QString &recording)
    {
        QProcess check;
        check.start(JOINWATCH_BINARY, {"check", recording, "--format", "json"});
        check.waitForFinished(labPatienceMs);
        return QJsonDocument::fromJson(check.readAllStandardOutput()).object();
    }

private slots:
    void nothingIsLostOrRepeated_data()
    {
        QTest::addColumn<lab::Flavour>("flavour");
        QTest::addColumn<QStringList>("options");
        QTest::newRow("mariadb by gtid") << lab::Flavour::MariaDb << logsReplicated;
        QTest::newRow("mysql by gtid") << lab::Flavour::MySql << withGtids;
        QTest::newRow("mysql by time") << lab::Flavour::MySql << logsReplicated;
    }
    void nothingIsLostOrRepeated()
    {
        QFETCH(lab::Flavour, flavour);
        QFETCH(QStringList, options);
        LAB_REQUIRE_MYSQL(flavour);
        Pair pair(flavour, options);
        if (flavour == lab::Flavour::MySql && pair.primary.version() < 80000 && options != withGtids) {
            QSKIP("Before MySQL 8.0, a place is found by time only to the second.");
        }
        touch(pair.primary, 1);
        Counted counted(pair.address.port(), smallShopTables, {});
        counted.waitUntilLive();
        touch(pair.primary, 2);
        awaitTriggered(counted, 30);

        pair.breakLink();
        touch(pair.primary, 4);
        pair.primary.root().exec("DELETE FROM shop.items WHERE id <= 3");
        touch(pair.primary, 1);
        awaitVisits(counted, pair.replica, 8);
        pair.primary.kill();
        pair.replica.stopReplicating();
        pair.replica.root().exec("FLUSH BINARY LOGS");
        touch(pair.replica, 2);
        pair.replica.root().exec("DELETE FROM shop.items WHERE id <= 5");
        pair.switchAddress();
        awaitTriggered(counted, 7 * 10 + 3 * 7);
        touch(pair.replica, 1);

        QCOMPARE(counted.finish().summary("sellers"), "0 inserts, 11 updates, 0 deletes, 96 triggered");
        QCOMPARE(counted.counts("items").deletes, 5);
        VERIFY_EXACT(counted);
    }

    /// The replica logs all of it seconds late, so that no time could tell what was counted from what was not.
    void aWatchThatIsStartedAgainFindsItsPlace_data() { nothingIsLostOrRepeated_data(); }
    void aWatchThatIsStartedAgainFindsItsPlace()
    {
        QFETCH(lab::Flavour, flavour);
        QFETCH(QStringList, options);
        LAB_REQUIRE_MYSQL(flavour);
        Pair pair(flavour, options);
        if (flavour == lab::Flavour::MySql && pair.primary.version() < 80000 && options != withGtids) {
            QSKIP("Before MySQL 8.0, a place is found by time only to the second.");
        }
        const QString replica = pair.replica.version() >= 80022 ? "REPLICA" : "SLAVE";
        pair.replica.root().exec("STOP " + replica + " SQL_THREAD");
        touch(pair.primary, 1);
        Counted first(pair.primary, smallShopTables, Counted::live());
        first.waitUntilLive();
        touch(pair.primary, 2);
        QCOMPARE(first.finish().counts("sellers").triggered, 20);
        touch(pair.primary, 4);
        awaitNextSecond();
        pair.replica.root().exec("START " + replica + " SQL_THREAD");
        awaitVisits(first, pair.replica, 7);
        pair.replica.stopReplicating();
        touch(pair.replica, 8);

        Counted second(pair.replica, smallShopTables, {.resumeFrom = first.checkpoint()});
        awaitTriggered(second, 120);
        QVERIFY(second.observation().lookBack.hasOlderLog);
        QCOMPARE(second.finish().summary("sellers"), "0 inserts, 12 updates, 0 deletes, 120 triggered");
        VERIFY_EXACT(second);
    }

    void theProbeIsGivenNoConnectionToAnotherServer()
    {
        Pair pair(lab::Flavour::MariaDb, logsReplicated);
        Counted counted(pair.address.port(), smallShopTables, Counted::live());
        QCOMPARE(counted.waitUntilLive().source().seat().openConnection().serverId(), pair.primary.port());
        pair.address.setTarget(pair.replica.port());
        QVERIFY_THROWS_EXCEPTION(MysqlError, counted.source().seat().openConnection());
    }

    void whatTheNewServerAppliesLateIsNotCountedAgain()
    {
        Pair pair(lab::Flavour::MariaDb, logsReplicated);
        touch(pair.primary, 1);
        Counted counted(pair.address.port(), smallShopTables, {});
        awaitVisits(counted.waitUntilLive(), pair.replica, 1);
        pair.replica.root().exec("STOP SLAVE SQL_THREAD");
        touch(pair.primary, 2);
        awaitTriggered(counted, 30);

        pair.switchAddress();
        counted.waitFor([&] { return counted.checkpoint()->serverIdentity.contains(pair.replica.dataDir()); });
        pair.replica.root().exec("START SLAVE SQL_THREAD");
        touch(pair.primary, 1);
        awaitVisits(counted, pair.replica, 4);
        QCOMPARE(counted.finish().summary("sellers"), "0 inserts, 4 updates, 0 deletes, 40 triggered");
    }

    void aNewPrimaryThatLoggedNothingOfTheOldLeavesDoubt()
    {
        Pair pair(lab::Flavour::MariaDb, {});
        Counted counted(pair.address.port(), smallShopTables, Counted::live());
        counted.waitUntilLive();
        pair.breakLink();
        touch(pair.primary, 1);
        awaitVisits(counted, pair.replica, 1);
        pair.replica.stopReplicating();
        pair.switchAddress();
        counted.waitFor([&] { return counted.notes().contains("does not log what it replicated"); });
        QCOMPARE(counted.finish().quality(), Quality::Incomplete);
    }

    /// What the first run missed bears the very second at which it stopped.
    void aRecordingIsContinuedOnTheNewServer()
    {
        const PrivateHome home;
        const QTemporaryDir folder;
        const QString path = folder.filePath("shop.jwrec");
        Pair pair(lab::Flavour::MariaDb, logsReplicated);
        std::optional<LabCommand> record(std::in_place, "record", pipelineOf(pair), QStringList{"--output", path});
        touch(pair.primary, 2);
        QTRY_COMPARE_WITH_TIMEOUT(reportOn(path).value("totals")["triggered"].toInt(), 20, labPatienceMs);
        record.reset();
        const Time stopped = readRecording(path, {}).state.checkpoint->time;
        pair.primary.root().exec(QString("SET timestamp = %1").arg(stopped.time_since_epoch().count()));
        touch(pair.primary, 4);
        QTRY_COMPARE_WITH_TIMEOUT(pair.replica.root().number("SELECT SUM(visits) FROM shop.sellers"), 6, labPatienceMs);
        pair.replica.stopReplicating();
        touch(pair.replica, 8);
        pair.switchAddress();

        record.emplace("record", pipelineOf(pair), QStringList{"--output", path});
        QTRY_COMPARE_WITH_TIMEOUT(reportOn(path).value("totals")["triggered"].toInt(), 140, labPatienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(reportOn(path).value("complete").toBool(), labPatienceMs);
        QCOMPARE(reportOn(path).value("totals")["combined"].toInt(), 14);
    }

    /// No connection breaks in a planned switchover, and the old primary just falls quiet.
    void aRunningRecordingFollowsASwitchover()
    {
        const PrivateHome home;
        Pair pair(lab::Flavour::MariaDb, logsReplicated);
        LabCommand record("record", pipelineOf(pair), {"--output", "shop.jwrec"});
        const auto recorded = std::bind_front(reportOn, record.filePath("shop.jwrec"));
        touch(pair.primary, 2);
        QTRY_COMPARE_WITH_TIMEOUT(recorded().value("totals")["triggered"].toInt(), 20, labPatienceMs);
        QTRY_COMPARE_WITH_TIMEOUT(pair.replica.root().number("SELECT SUM(visits) FROM shop.sellers"), 2, labPatienceMs);

        pair.replica.stopReplicating();
        touch(pair.replica, 3);
        pair.address.setTarget(pair.replica.port());
        pair.primary.root().exec("SET GLOBAL read_only = ON");
        QTRY_COMPARE_WITH_TIMEOUT(recorded().value("totals")["triggered"].toInt(), 50, labPatienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(recorded().value("complete").toBool(), labPatienceMs);
        QCOMPARE(recorded().value("totals")["combined"].toInt(), 5);
    }
};

JOINWATCH_SUITE(FailoverTest)
#include "failover_test.moc"
