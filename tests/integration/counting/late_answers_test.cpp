#include "app/fanout/piecewise_count.h"
#include "app/mysql/connection.h"
#include "tests/integration/counting/counting_suite.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"

#include <thread>

using namespace joinwatch;
using namespace joinwatch::test;
using lab::Flavour;

/// Keys that cannot be counted at once: they show as a range, and are corrected. Small doubts stay small.
class LateAnswersTest : public CountingSuite
{
    Q_OBJECT

    /// Seller 1 has 20,000 items.
    static QString bigSellerSql()
    {
        return smallShopSql + "INSERT INTO items (id, seller_id) SELECT 100 + n, 1 FROM " + numbersSql(19990)
               + "; ANALYZE TABLE items;";
    }

    static qint64 most(const TableCounts &counts) { return counts.triggered + counts.atMostMore; }

private slots:
    void countsAKeyOnceItsTableIsUnlocked()
    {
        auto &server = m_servers.withShop(m_flavour, bigSellerSql());
        Counted counted(server, smallShopTables, Counted::live());
        counted.waitUntilLive();
        lab::SqlClient locker = server.connect("shop");
        locker.exec("LOCK TABLES items WRITE");
        for (int update = 0; update < 50; ++update) {
            server.root().exec("UPDATE sellers SET visits = visits + 1 WHERE id = 1");
        }
        counted.waitFor([&] { return counted.counts("sellers").updates == 50 && counted.notes().contains("locked"); });
        const TableCounts inDoubt = counted.counts("sellers");
        QCOMPARE(inDoubt.guessed, inDoubt.triggered);
        QVERIFY(most(inDoubt) >= 1'000'000);

        locker.exec("UNLOCK TABLES");
        counted.waitFor([&] { return counted.quality() == Quality::Measured; });
        QCOMPARE(counted.counts("sellers"), (TableCounts{.updates = 50, .triggered = 1'000'000}));
    }

    void endsWithARangeThatTheCensusNarrows()
    {
        auto &server = m_servers.withShop(m_flavour, bigSellerSql());
        Counted counted(server, "census = true" + smallShopTables, Counted::live());
        counted.waitUntilLive().waitFor([&] { return counted.observation().censuses[1].value_or(Census()).finished; });
        lab::SqlClient locker = server.connect("shop");
        locker.exec("LOCK TABLES items WRITE");
        server.root().exec("UPDATE sellers SET visits = 1");
        // Seller 1 had 20,000 items at the census, and no other had more than 3.
        QCOMPARE(most(counted.finish().counts("sellers")), 20'006);
        QCOMPARE(counted.counts("sellers").guessed, counted.counts("sellers").triggered);
        VERIFY_MARKED(counted, Quality::Estimated, "locked");
    }

    void countsOnWhileTheServerIsBusy()
    {
        auto &server = m_servers.withShop(m_flavour, bigSellerSql());
        server.root().exec("DO GET_LOCK('busy', 0)");
        std::vector<std::jthread> waiting(40);
        for (std::jthread &thread : waiting) {
            thread = std::jthread([&] { server.connect().exec("DO GET_LOCK('busy', 200)"); });
        }
        Counted counted(server, smallShopTables, Counted::live());
        counted.waitUntilLive().waitFor([&] { return counted.timeline().extent().length() >= Seconds(3); });
        server.root().exec("UPDATE sellers SET visits = 1");
        counted.waitFor(
            [&] { return counted.counts("sellers").updates == 3 && counted.quality() == Quality::Measured; });
        server.root().exec("DO RELEASE_LOCK('busy')");
        QCOMPARE(counted.counts("sellers"), (TableCounts{.updates = 3, .triggered = 20'003}));
    }

    void countsLargeKeysInPieces_data()
    {
        QTest::addColumn<QString>("index");
        QTest::newRow("its own rows") << "seller_id";
        QTest::newRow("the whole table") << "seller_id, price";
    }

    void countsLargeKeysInPieces()
    {
        QFETCH(QString, index);
        auto &server = m_servers.withShop(
            m_flavour, smallShopSql + "ALTER TABLE items DROP KEY seller_id, ADD KEY (" + index + ");"
                           + "INSERT INTO items (id, seller_id) SELECT 100 + n, n % 3 FROM " + numbersSql(60000));
        Pipeline pipeline{.mysql = {.database = "shop"}};
        pipeline.roles = {{.table = "items"}, {.table = "sellers", .parent = 0, .foreignKey = {"seller_id"}}};
        Connection connection(labLogin(server.port()));
        std::array<std::string, 2> keys;
        appendKeyPart(keys[0], {.integer = 1});
        appendKeyPart(keys[1], {.integer = 2});
        const std::array<WantedKey, 2> wanted{{{1, keys[0], keys[0]}, {1, keys[1], keys[1]}}};

        PiecewiseCount count(std::make_shared<JoinPlan>(planJoins(connection, pipeline, false)), wanted, {});
        int pieces = 0;
        for (; !count.isDone(); ++pieces) {
            count.countNextPiece(connection);
        }
        QVERIFY(pieces > 1);
        QCOMPARE(count.documentsOf(keys[0]), 20'010);
        QCOMPARE(count.documentsOf(keys[1]), 20'003);
    }

    void doesNotTrustALookUpWhileACommitWaitsForAReplica()
    {
        auto &server = m_servers.withShop(m_flavour);
        if (m_flavour == Flavour::MySql && server.version() < 80000) {
            QSKIP("The lab's MySQL 5.7 comes without its plugins.");
        }
        const bool saysSource = m_flavour == Flavour::MySql && server.version() >= 80026;
        const QString side = saysSource ? "source" : "master";
        if (m_flavour == Flavour::MySql) {
            server.root().exec(QString("INSTALL PLUGIN rpl_semi_sync_%1 SONAME 'semisync_%1.so'").arg(side));
        } else {
            server.root().exec("SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC");
        }
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1");
        server.root().exec(
            QString("SET GLOBAL rpl_semi_sync_%1_timeout = 120000, GLOBAL rpl_semi_sync_%1_enabled = ON").arg(side));
        const std::jthread waiting([&] { server.connect("shop").exec("DELETE FROM items WHERE id <= 4"); });
        QTest::qWait(2500); // Until the commit is older than one that is merely slow to show.

        Counted counted(server, smallShopTables, Counted::lookBack());
        const qint64 triggered = counted.waitUntilFinished().counts("sellers").triggered;
        server.root().exec(QString("SET GLOBAL rpl_semi_sync_%1_enabled = OFF").arg(side));
        // Taken at its word, the look-up would give 14.
        QVERIFY2(triggered == 10 || counted.quality() == Quality::Estimated, qPrintable(counted.notes()));
    }

    void keepsTheDoubtOfAChildlessCascadeAndASavepointSmall()
    {
        auto &server = m_servers.withShop(
            m_flavour, bigSellerSql() + "INSERT INTO sellers (id) VALUES (4), (5);"
                           + "ALTER TABLE items ADD FOREIGN KEY (seller_id) REFERENCES sellers (id) ON DELETE CASCADE");
        Counted counted(server, "census = true" + smallShopTables, Counted::live());
        counted.waitUntilLive().waitFor([&] { return counted.timeline().extent().length() >= Seconds(3); });
        server.root().exec("DELETE FROM sellers WHERE id = 4; DELETE FROM sellers WHERE id = 5;"
                           "BEGIN; UPDATE sellers SET visits = 1 WHERE id = 2; SAVEPOINT a; UPDATE items SET price = 1"
                           " WHERE id = 1; ROLLBACK TO a; COMMIT");
        QCOMPARE(counted.finish().counts("sellers").triggered, 3);
        QVERIFY(most(counted.counts("sellers")) + most(counted.counts("items")) < 2100);
        QVERIFY2(counted.quality() <= Quality::Estimated, qPrintable(counted.notes()));
    }

    void boundsACascadeByTheChildrenOfItsRow_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<qint64>("deleted");
        QTest::addColumn<qint64>("highest");
        // Owner 1 has 3,000 items, owner 2 has five and owner 3 none. Region 1 has owners 1 and 2.
        QTest::newRow("giant") << "DELETE FROM owners WHERE id = 1" << 3000LL << 3000LL;
        QTest::newRow("small") << "DELETE FROM owners WHERE id = 2" << 5LL << 5LL;
        QTest::newRow("childless") << "DELETE FROM owners WHERE id = 3" << 0LL << 5LL;
        QTest::newRow("two tables away") << "DELETE FROM regions" << 3005LL << 6000LL;
        QTest::newRow("grown since the census")
            << "UPDATE items SET seller_id = 3 WHERE id > 1000; DELETE FROM sellers WHERE id = 3" << 2100LL
            << 2 * 2110LL; // N of the seller's own change is in doubt by as much.
        QTest::newRow("within its own document") << "DELETE FROM items WHERE id = 1" << 0LL << 0LL;
    }

    void boundsACascadeByTheChildrenOfItsRow()
    {
        QFETCH(QString, sql);
        QFETCH(qint64, deleted);
        QFETCH(qint64, highest);
        auto &server = m_servers.withShop(m_flavour, smallShopSql + R"(
            CREATE TABLE regions (id INT PRIMARY KEY); INSERT INTO regions VALUES (1);
            CREATE TABLE owners (id INT PRIMARY KEY, region_id INT,
                                 FOREIGN KEY (region_id) REFERENCES regions (id) ON DELETE CASCADE);
            INSERT INTO owners VALUES (1, 1), (2, 1), (3, NULL);
            ALTER TABLE items ADD owner_id INT, ADD FOREIGN KEY (owner_id) REFERENCES owners (id) ON DELETE CASCADE,
                              ADD FOREIGN KEY (seller_id) REFERENCES sellers (id) ON DELETE CASCADE;
            CREATE TABLE notes (id INT PRIMARY KEY, item_id INT,
                                FOREIGN KEY (item_id) REFERENCES items (id) ON DELETE CASCADE);
            INSERT INTO notes VALUES (1, 1), (2, 1); UPDATE items SET owner_id = 2 WHERE id <= 5;
            INSERT INTO items (id, owner_id) SELECT 100 + n, 1 FROM )"
                                                         + numbersSql(3000));
        if (m_flavour == Flavour::MySql && server.version() >= 90600) {
            QSKIP("This server logs cascades.");
        }
        Counted counted(server,
                        "census = true" + smallShopTables
                            + "[[secondary]]\ntable = 'notes'\nforeign_key = 'id'\nkey = 'item_id'",
                        Counted::live());
        const auto &census = counted.observation().censuses[2];
        counted.waitUntilLive().waitFor([&] { return census && census->finished; });
        const Time afterCensus = counted.timeline().extent().to;
        counted.waitFor([&] { return counted.timeline().extent().to > afterCensus + Seconds(1); });
        server.root().exec(sql);
        const qint64 bound = most(counted.finish().counts("items")) + most(counted.counts("sellers"));
        QVERIFY2(deleted <= bound && bound <= highest, qPrintable(QString::number(bound)));
    }
};

JOINWATCH_SUITE(LateAnswersTest)
#include "late_answers_test.moc"
