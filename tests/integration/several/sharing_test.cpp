#include "tests/integration/counting/counting_suite.h"
#include "tests/lab/paced_loop.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"

#include <list>

namespace joinwatch::test {

/// Pipelines at one ServerWatch.
class SharingTest : public CountingSuite
{
    Q_OBJECT

    const QString m_ordersTables = QString(smallShopTables).replace("items", "orders");
    const QString m_ordersSql = "CREATE TABLE orders (id INT PRIMARY KEY, seller_id INT, KEY (seller_id));"
                                "INSERT INTO orders VALUES (1, 1), (2, 1);";

    lab::MysqlServer *m_server = nullptr;
    std::weak_ptr<ServerWatch> m_watch;

    /// They take their seats together, and so share a look-back.
    std::list<Counted> open(const QStringList &tomls)
    {
        std::vector<std::unique_ptr<Seat>> seats;
        for (const QString &toml : tomls) {
            const Pipeline pipeline = shopPipeline(toml);
            const auto login = [port = m_server->port()] {
                return labLogin(port);
            };
            seats.push_back(m_watch.expired() ? Seat::atNewWatch(pipeline, login, {})
                                              : Seat::at(m_watch.lock(), pipeline));
            m_watch = seats.back()->server();
        }
        std::list<Counted> counted;
        for (qsizetype index = 0; index < tomls.size(); ++index) {
            counted.emplace_back(shopPipeline(tomls[index]), std::move(seats[index]), Watch());
        }
        return counted;
    }

    static void awaitTriggered(const Counted &counted, qint64 writes)
    {
        counted.waitFor([&] {
            const TableCounts counts = counted.counts("sellers");
            return counts.triggered == writes && counts.guessed == 0 && !counted.observation().lookBack.running;
        });
    }

    qint64 streams() const
    {
        return m_server->root().number(
            "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE command LIKE 'Binlog Dump%'");
    }

    void logStatements() const
    {
        m_server->root().exec(
            "SET GLOBAL log_output = 'TABLE'; TRUNCATE mysql.general_log; SET GLOBAL general_log = 1");
    }

    qint64 connectionsThatAsked(const QString &pattern) const
    {
        return m_server->root().number(QString("SELECT COUNT(DISTINCT thread_id) FROM mysql.general_log"
                                               " WHERE argument LIKE '%1' AND thread_id <> CONNECTION_ID()")
                                           .arg(pattern));
    }

    /// How many statements with this text the server is sent for these pipelines' census, a look-back and a change.
    qint64 statementsLike(const QString &pattern, const QStringList &tomls)
    {
        m_server = &m_servers.withShop(m_flavour);
        m_server->root().exec("UPDATE sellers SET visits = 1 WHERE id = 1");
        logStatements();
        const std::list<Counted> all = open(tomls);
        for (const Counted &counted : all) {
            awaitTriggered(counted, 10);
            counted.waitFor([&] { return counted.hasFinishedCensus(); });
        }
        m_server->root().exec("UPDATE sellers SET visits = 1 WHERE id = 2");
        for (const Counted &counted : all) {
            awaitTriggered(counted, 13);
        }
        m_server->root().exec("SET GLOBAL general_log = 0");
        return m_server->root().number(
            QString("SELECT COUNT(*) FROM mysql.general_log WHERE argument LIKE '%1'").arg(pattern));
    }

private slots:
    void theSameJoinIsAskedForOnce()
    {
        const QString counted = "census = true\n" + smallShopTables;
        const QString counting = "%COUNT(*)%seller_id%GROUP BY%";
        const qint64 alone = statementsLike(counting, {counted});
        const qint64 shared = statementsLike(
            counting, {counted, counted, counted + "columns = ['name', 'visits']", counted + "alias = 's'"});
        QCOMPARE_GE(alone, 3);
        // A key that was counted too near a commit is counted again, so the two can differ by a query.
        QCOMPARE_LT(shared, 2 * alone);
    }

    void eachHasItsOwnCountsFromOneStream()
    {
        m_server = &m_servers.withShop(m_flavour, smallShopSql + m_ordersSql);
        m_server->root().exec("UPDATE sellers SET visits = 1");
        const QString filtered = QString(smallShopTables).replace("[primary]", "[primary]\nfilter = 'seller_id=2'");
        const std::list<Counted> all = open({smallShopTables, filtered, m_ordersTables});
        for (const int round : {1, 2}) {
            auto counted = all.begin();
            for (const qint64 writes : {13, 3, 2}) {
                awaitTriggered(*counted++, round * writes);
            }
            m_server->root().exec("UPDATE sellers SET visits = 2");
        }
        QTRY_COMPARE_WITH_TIMEOUT(streams(), 1, countingPatienceMs);
    }

    void noChangeIsLostOrRepeatedAsPipelinesComeAndGo()
    {
        m_server = &m_servers.withShop(m_flavour, smallShopSql + m_ordersSql);
        std::list<Counted> first = open({smallShopTables});
        first.front().waitUntilLive();
        std::list<Counted> late;
        {
            const lab::PacedLoop load(*m_server, [](lab::SqlClient &sql, double) {
                sql.exec("UPDATE shop.sellers SET visits = visits + 1 WHERE id = 1");
            });
            open({m_ordersTables}).front().waitUntilLive();
            late = open({m_ordersTables, smallShopTables});
            late.back().waitUntilLive();
            first.clear();
            awaitNextSecond();
        }
        const qint64 visits = m_server->root().number("SELECT visits FROM sellers WHERE id = 1");
        awaitTriggered(late.front(), 2 * visits);
        awaitTriggered(late.back(), 10 * visits);
        QCOMPARE(late.back().counts("sellers").updates, visits);
        QTRY_COMPARE_WITH_TIMEOUT(streams(), 1, countingPatienceMs);
    }

    void oneThatDoesNotFitFailsAloneUntilItDoes()
    {
        m_server = &m_servers.withShop(m_flavour);
        const std::list<Counted> all = open({m_ordersTables, smallShopTables});
        m_server->root().exec("UPDATE sellers SET visits = 1");
        awaitTriggered(all.back(), 13);
        QCOMPARE(all.back().observation().mysql.problem, QString());
        QCOMPARE(all.front().observation().mysql.state, ConnectionState::Failed);
        QVERIFY(all.front().observation().mysql.problem.contains("orders"));

        m_server->root().exec(m_ordersSql + "UPDATE sellers SET visits = 2");
        awaitTriggered(all.front(), 2);
        awaitTriggered(all.back(), 26);
        QCOMPARE(all.front().observation().mysql.state, ConnectionState::Live);
    }

    void lookUpsThatWaitForALockAreMadeAside()
    {
        m_server = &m_servers.withShop(m_flavour, smallShopSql + m_ordersSql);
        std::list<Counted> all = open({m_ordersTables, smallShopTables});
        all.front().waitUntilLive().waitFor([&] { return !all.front().observation().lookBack.running; });
        lab::SqlClient locker = m_server->connect("shop");
        locker.exec("LOCK TABLES orders WRITE");
        logStatements();
        m_server->root().exec("UPDATE sellers SET visits = 1");
        awaitTriggered(all.back(), 13);
        all.back().waitFor([&] { return connectionsThatAsked("%COUNT(*)%orders%") == 2; });
        m_server->root().exec("SET GLOBAL general_log = 0");
        locker.exec("UNLOCK TABLES");
        awaitTriggered(all.front(), 2);
    }
};

JOINWATCH_SUITE(SharingTest)

} // namespace joinwatch::test

#include "sharing_test.moc"
