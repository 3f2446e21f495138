#include "app/mysql/connection.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/lab_login.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <QSet>
#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

/// What JoinWatch does to a server, as the server sees it.
class ReadOnlyTest : public QObject
{
    Q_OBJECT

    static constexpr lab::ShopSize smallShop{.items = 4000, .sellers = 500, .brands = 20};

    static bool onlyReads(const QString &statement)
    {
        static const QRegularExpression reading(
            R"(^\(*(SELECT|SHOW|EXPLAIN) |^SET (SESSION |NAMES |@\w)|^START TRANSACTION |^(COMMIT|ROLLBACK)$)",
            QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression withEffects(
            R"(\bINTO\b|FOR UPDATE|FOR SHARE|LOCK IN SHARE|GET_LOCK|READ WRITE|^SET(\s|.*,)\s*(@@)?(GLOBAL|PERSIST))",
            QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption);
        return statement.contains(reading) && !statement.contains(withEffects);
    }

    /// Thread, command and text of all that the monitor account sent, in order.
    static QList<QStringList> loggedCommands(lab::MysqlServer &server)
    {
        return server.root().rows("SELECT thread_id, command_type, argument FROM mysql.general_log "
                                  "WHERE user_host LIKE '%monitor%'");
    }

    static qint64 connectionsOnServer(lab::MysqlServer &server)
    {
        return server.root().number("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE user = 'monitor'");
    }

private slots:
    void theGeneralLogOfAWholeRunHoldsOnlyTimeLimitedReads_data() { lab::addFlavourRows(); }
    void theGeneralLogOfAWholeRunHoldsOnlyTimeLimitedReads()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour, {"--log-output=TABLE", "--performance-schema=ON"});
        const lab::Shop shop(server, smallShop);
        // With every privilege, so that nothing is spared only because the server refused it.
        server.root().exec("SET sql_log_bin = 0; GRANT ALL ON *.* TO monitor; SET GLOBAL general_log = ON");
        const lab::Workload workload(shop, lab::hotSeller);
        QTRY_VERIFY_WITH_TIMEOUT(shop.tally().items.inserts > 10, labPatienceMs);

        const QString pipeline = shop.pipeline(server.port());
        const QString withCounters = QString(pipeline).replace("[mysql]", "[mysql]\nmethod = \"counters\"");
        LabCommand doctor("doctor", pipeline, {});
        const LabWatch counters(withCounters);
        const LabWatch binlog(pipeline, Watch());
        QVERIFY(binlog.finishesCensus());
        QTRY_VERIFY_WITH_TIMEOUT(!binlog.observation().lookBack.running, labPatienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(binlog.counted().triggered() > 0 && counters.counted().triggered() > 0, labPatienceMs);
        QVERIFY(doctor.exitCode() >= 0);

        QSet<QString> kinds;
        QSet<QString> timeLimitedThreads;
        for (const QStringList &logged : loggedCommands(server)) {
            const QString &thread = logged[0];
            const QString statement = QString(logged[2]).remove("/*FORCE_MASTER*/ ");
            kinds << logged[1];
            if (logged[1] != "Query") {
                continue;
            }
            QVERIFY2(onlyReads(statement), qPrintable(statement));
            if (statement.contains(QRegularExpression("^SET .*max_(execution|statement)_time = [1-9]"))) {
                timeLimitedThreads << thread;
            }
            QVERIFY2(statement.startsWith("SET ") || timeLimitedThreads.contains(thread), qPrintable(statement));
        }
        QVERIFY(kinds.contains("Query") && kinds.contains("Binlog Dump"));
        QCOMPARE((kinds - QSet<QString>{"Connect", "Query", "Binlog Dump", "Quit"}).values(), QStringList());
    }

    void itKeepsThreeConnectionsAndOneMoreForALookBack_data() { lab::addFlavourRows(); }
    void itKeepsThreeConnectionsAndOneMoreForALookBack()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        const lab::Shop shop(server, smallShop);
        const lab::Workload workload(shop, lab::hotSeller);
        for (int file = 1; file <= 3; ++file) {
            QTRY_VERIFY_WITH_TIMEOUT(shop.tally().items.inserts > 4 * file, labPatienceMs);
            server.root().exec("FLUSH BINARY LOGS");
        }

        const lab::TcpProxy proxy(server.port());
        std::optional<LabWatch> watch(std::in_place, shop.pipeline(proxy.port()), Watch());
        QVERIFY(watch->finishesCensus());
        QVERIFY(watch->catchesUp());
        QTRY_VERIFY_WITH_TIMEOUT(!watch->observation().lookBack.running, labPatienceMs);

        QCOMPARE_LE(proxy.mostOpenConnections(), 4);
        QTRY_VERIFY_WITH_TIMEOUT(connectionsOnServer(server) <= 3, labPatienceMs);
        QTRY_COMPARE_WITH_TIMEOUT(watch->observation().mysql.connections, connectionsOnServer(server), labPatienceMs);
        watch.reset();
        QTRY_COMPARE_WITH_TIMEOUT(connectionsOnServer(server), 0, labPatienceMs);
    }

    void aLookBackWaitsForAConnectionToBeFree_data() { lab::addFlavourRows(); }
    void aLookBackWaitsForAConnectionToBeFree()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        const lab::Shop shop(server, smallShop);
        server.root().exec("ALTER USER monitor WITH MAX_USER_CONNECTIONS 4; FLUSH BINARY LOGS;"
                           "UPDATE shop.sellers SET rating = 1; FLUSH BINARY LOGS");
        std::optional<Connection> colleague(labLogin(server.port()));
        const QString refusals = "SHOW GLOBAL STATUS LIKE 'Aborted_connects'";
        const QList<QStringList> refusedBefore = server.root().rows(refusals);

        const LabWatch watch(shop.pipeline(server.port()), Watch());
        QTRY_VERIFY_WITH_TIMEOUT(server.root().rows(refusals) != refusedBefore, labPatienceMs);
        colleague.reset();

        QTRY_COMPARE_WITH_TIMEOUT(watch.counted().sellers.updates, smallShop.sellers, labPatienceMs);
    }

    void itHoldsNoLockThatKeepsDdlWaiting_data() { lab::addFlavourRows(); }
    void itHoldsNoLockThatKeepsDdlWaiting()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const lab::MysqlServer server(flavour);
        const lab::Shop shop(server, smallShop);
        const LabWatch watch(shop.pipeline(server.port()));
        QVERIFY(watch.catchesUp());
        lab::SqlClient sql = server.connect("shop");
        sql.exec("UPDATE sellers SET rating = 1");
        QTRY_COMPARE_WITH_TIMEOUT(watch.counted().triggered(), smallShop.items, labPatienceMs);

        // A transaction left open after a look-up or the census would make these time out.
        QVERIFY_THROWS_NO_EXCEPTION(sql.exec("SET lock_wait_timeout = 10; ALTER TABLE items ADD COLUMN note TEXT;"
                                             "LOCK TABLES items WRITE, sellers WRITE, brands WRITE; UNLOCK TABLES"));
    }

private:
    PrivateHome m_home;
};

JOINWATCH_SUITE(ReadOnlyTest)
#include "read_only_test.moc"
