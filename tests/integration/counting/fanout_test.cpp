#include "models/analysis/table_figures.h"
#include "tests/integration/counting/counting_suite.h"
#include "tests/support/suite.h"

#include <thread>

using namespace joinwatch;
using namespace joinwatch::test;
using lab::Flavour;

/// N for each shape of join. The expected values are worked out by hand from the rows in each test.
class FanoutTest : public CountingSuite
{
    Q_OBJECT

private slots:
    void usesNAsItWasAtEachChange()
    {
        auto &server = m_servers.withShop(m_flavour);
        Counted live(server, smallShopTables, Counted::live());
        live.waitUntilLive();
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1;" // 10
                           "DELETE FROM items WHERE id <= 4;"
                           "UPDATE sellers SET visits = 2 WHERE id = 1;" // 6
                           "UPDATE items SET seller_id = 3 WHERE id IN (5, 11, 14);"
                           "UPDATE sellers SET visits = 3;" // 5 + 2 + 3
                           "INSERT INTO items (id, seller_id) VALUES (20, 4), (21, 4);"
                           "INSERT INTO sellers (id) VALUES (4);" // 2
                           "DELETE FROM sellers WHERE id = 2;"    // 2
                           "DELETE FROM items");
        Counted past(server, smallShopTables, Counted::lookBack());
        for (const Counted *counted : {&live.finish(), &past.waitUntilFinished()}) {
            QCOMPARE(counted->summary("sellers"), "1 inserts, 5 updates, 1 deletes, 30 triggered");
            QCOMPARE(counted->summary("items"), "2 inserts, 3 updates, 16 deletes, 0 triggered");
            VERIFY_EXACT(*counted);
        }
    }

    void countsOldAndNewKeyWhenTheKeyChanges()
    {
        auto &server = m_servers.withShop(m_flavour);
        server.root().exec("DELETE FROM sellers WHERE id = 2; UPDATE sellers SET id = 2 WHERE id = 1");
        Counted counted(server, smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().summary("sellers"), "0 inserts, 1 updates, 1 deletes, 16 triggered");
        VERIFY_EXACT(counted);
    }

    void reportsTheAvoidableShareAndStillCountsIt()
    {
        auto &server = m_servers.withShop(m_flavour);
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1; UPDATE sellers SET name = 'x' WHERE id = 2");
        Counted counted(server, smallShopTables + "columns = ['name']", Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 13);
        QCOMPARE(counted.counts("sellers").avoidable, 10);
    }

    void tellsPrimaryUpdatesThatChangeNoSyncedColumn()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + "ALTER TABLE items ADD views INT DEFAULT 0");
        server.root().exec("UPDATE items SET views = 1 WHERE id <= 5; UPDATE items SET price = 1 WHERE id = 6;"
                           "UPDATE items SET seller_id = 3 WHERE id = 7; UPDATE items SET id = 20 WHERE id = 8;"
                           "DELETE FROM items WHERE id = 9; INSERT INTO items (id) VALUES (21)");
        const QString tables = QString(smallShopTables).replace("[primary]", "[primary]\ncolumns = ['price']");
        Counted counted(server, tables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("items").updates, 8);
        QCOMPARE(counted.counts("items").avoidable, 5);
    }

    void countsATableJoinedTwiceOnceInCombinedAndOncePerJoin()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql
                                                         + "ALTER TABLE items ADD shipper_id INT, ADD KEY (shipper_id);"
                                                           "UPDATE items SET shipper_id = 1 WHERE id >= 13");
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1");
        Counted counted(server, smallShopTables + "[[secondary]]\ntable = 'sellers'\nforeign_key = 'shipper_id'",
                        Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().summary("sellers"), "0 inserts, 1 updates, 0 deletes, 12 triggered");
        const std::vector<KeyLoad> keys = counted.timeline().hotKeys(Counted::always(), 5);
        QCOMPARE(keys.size(), 1U);
        QCOMPARE(keys[0].changes, 1);
        QCOMPARE(keys[0].documents, 12);
    }

    void followsAChainThreeDeep()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + R"(
            ALTER TABLE sellers ADD city VARCHAR(10), ADD KEY (city);
            UPDATE sellers SET city = IF(id = 2, 'Oslo', 'ROME');
            CREATE TABLE cities (code VARCHAR(10) PRIMARY KEY, country_id INT, size INT, KEY (country_id));
            INSERT INTO cities VALUES ('oslo', 47, 0), ('rome', 39, 0);
            CREATE TABLE countries (id INT PRIMARY KEY, tax INT);
            INSERT INTO countries VALUES (47, 0), (39, 0))");
        const QString tables = smallShopTables + R"(
            [[secondary]]
            table = "cities"
            parent = "sellers"
            foreign_key = "city"
            [[secondary]]
            table = "countries"
            parent = "cities"
            foreign_key = "country_id")";
        server.root().exec("UPDATE countries SET tax = 1 WHERE id = 39;" // 10
                           "UPDATE items SET seller_id = 2 WHERE id <= 4;"
                           "UPDATE cities SET size = 1 WHERE code = 'oslo';" // 7
                           "UPDATE countries SET tax = 2 WHERE id = 39;"     // 6
                           "DELETE FROM items WHERE id > 1");
        Counted counted(server, tables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("countries").triggered, 16);
        QCOMPARE(counted.counts("cities").triggered, 7);
        VERIFY_EXACT(counted);

        server.root().exec("UPDATE sellers SET city = 'rome' WHERE id = 2");
        Counted rerouted(server, tables, Counted::lookBack());
        QCOMPARE(rerouted.waitUntilFinished().counts("countries").triggered, 16);
        VERIFY_EXACT(rerouted);
    }

    void handlesTwelveSecondaryTablesInTwoDatabases()
    {
        QString sql = "CREATE DATABASE other; CREATE TABLE items (id INT PRIMARY KEY);"
                      "INSERT INTO items SELECT n FROM "
                      + numbersSql(12) + ';';
        QString tables = "[primary]\ntable = 'items'\n";
        QString changes;
        for (int index = 1; index <= 12; ++index) {
            const QString table = QString(index % 2 == 0 ? "other.part%1" : "part%1").arg(index);
            sql += QString("CREATE TABLE %1 (id INT PRIMARY KEY, v INT); INSERT INTO %1 VALUES (7, 0);"
                           "ALTER TABLE items ADD f%2 INT, ADD KEY (f%2); UPDATE items SET f%2 = 7 WHERE id <= %2;")
                       .arg(table)
                       .arg(index);
            tables += QString("[[secondary]]\ntable = '%1'\nforeign_key = 'f%2'\n").arg(table).arg(index);
            changes += QString("UPDATE %1 SET v = 1;").arg(table);
        }
        auto &server = m_servers.withShop(m_flavour, sql);
        server.root().exec(changes);
        Counted counted(server, tables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().timeline().sum({Metric::Triggered}, Counted::always()), 78);
        QCOMPARE(counted.counts("other.part12").triggered, 12);
        VERIFY_EXACT(counted);
    }

    void aShardWhoseCreationWasMissedIsFoundByItsFirstRow()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + "RENAME TABLE items TO items_0");
        Counted live(server, QString(smallShopTables).replace("\"items\"", "\"items_*\""), Counted::live());
        live.waitUntilLive();
        server.root().exec("SET sql_log_bin = 0; CREATE TABLE items_1 LIKE items_0; SET sql_log_bin = 1;"
                           "INSERT INTO items_1 (id, seller_id) VALUES (100, 2);"
                           "UPDATE sellers SET visits = 1 WHERE id = 2");
        QCOMPARE(live.finish().counts("sellers").triggered, 4);
    }

    void mergesShardsAlsoThoseCreatedLater()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql
                                                         + "RENAME TABLE items TO items_0;"
                                                           "CREATE TABLE itemsx (id INT)");
        const QString tables = QString(smallShopTables).replace("\"items\"", "\"items_*\"");
        Counted live(server, tables, Counted::live());
        live.waitUntilLive();
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 2;" // 3
                           "CREATE TABLE items_1 LIKE items_0; INSERT INTO itemsx VALUES (1);"
                           "INSERT INTO items_1 (id, seller_id) VALUES (100, 2), (101, 1);"
                           "UPDATE sellers SET visits = 2 WHERE id <= 2"); // 11 + 4
        Counted past(server, tables, Counted::lookBack());
        for (const Counted *counted : {&live.finish(), &past.waitUntilFinished()}) {
            QCOMPARE(counted->counts("sellers").triggered, 18);
            QCOMPARE(counted->counts("items_*").inserts, 2);
            VERIFY_EXACT(*counted);
        }
    }

    void countsRowsThatPassTheFilterBeforeOrAfter()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql
                                                         + "ALTER TABLE items ADD kind VARCHAR(9) DEFAULT 'sale';"
                                                           "UPDATE items SET kind = 'Draft' WHERE id <= 3");
        server.root().exec("UPDATE items SET price = 1 WHERE id <= 4;"       // Only item 4 passes.
                           "UPDATE sellers SET visits = 1 WHERE id = 1;"     // 7
                           "UPDATE items SET kind = 'DRAFT' WHERE id = 4;"   // Passes before.
                           "UPDATE items SET kind = 'sale' WHERE id <= 2;"   // Pass after.
                           "UPDATE sellers SET visits = 2 WHERE id = 1;"     // 8
                           "UPDATE items SET price = 100 WHERE id IN (3, 5)" // Item 5 passes before.
        );
        const QString tables = QString(smallShopTables).replace("[[", "filter = \"kind!='draft',price<50\"\n[[");
        Counted counted(server, tables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("items").updates, 5);
        QCOMPARE(counted.counts("sellers").triggered, 15);
        VERIFY_EXACT(counted);
    }

    void namesAHotKeyAsItsOwnRowSpellsIt()
    {
        auto &server = m_servers.withShop(m_flavour, R"(
            CREATE TABLE sellers (code VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT);
            CREATE TABLE items (id INT PRIMARY KEY, seller VARCHAR(9) COLLATE utf8mb4_general_ci, KEY (seller));
            INSERT INTO sellers VALUES ('ACME', 0);
            INSERT INTO items VALUES (1, 'acme'), (2, 'Acme'), (3, 'acme'))");
        const QString tables = "[primary]\ntable = 'items'\n[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller'";
        Counted live(server, tables, Counted::live());
        live.waitUntilLive();
        server.root().exec("UPDATE sellers SET v = 1");
        live.waitFor([&] { return !live.timeline().hotKeys(Counted::always(), 1).empty(); });
        server.root().exec("DELETE FROM items WHERE id = 1; UPDATE sellers SET v = 2; DELETE FROM items WHERE id = 2");
        Counted past(server, tables, Counted::lookBack());
        for (const Counted *counted : {&live.finish(), &past.waitUntilFinished()}) {
            const std::vector<KeyLoad> keys = counted->timeline().hotKeys(Counted::always(), 5);
            QCOMPARE(keys.size(), 1U);
            QCOMPARE(keys[0].key, "ACME");
            QCOMPARE(keys[0].documents, 5);
        }
    }

    void dropsCachedNWhenAGbkClientTruncatesAChineseTable()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + "RENAME TABLE items TO `商品`");
        Counted counted(server, QString(smallShopTables).replace("items", "商品"), Counted::live());
        counted.waitUntilLive();
        server.root().exec("UPDATE sellers SET visits = 1");
        counted.waitFor(
            [&] { return counted.counts("sellers").triggered == 13 && counted.quality() == Quality::Measured; });
        lab::SqlClient gbk = server.connect("shop");
        gbk.exec("SET NAMES gbk");
        gbk.execBytes("TRUNCATE `\xC9\xCC\xC6\xB7`");
        server.root().exec("UPDATE sellers SET visits = 2");
        QCOMPARE(counted.finish().counts("sellers").triggered, 13);
        VERIFY_MARKED(counted, Quality::Estimated, "character set");
    }

    void treatsHostileNamesAndKeysAsText()
    {
        auto &server = m_servers.withShop(m_flavour, R"(
            CREATE TABLE `卖家``; DROP` (`k'` VARCHAR(40) PRIMARY KEY, v INT);
            CREATE TABLE items (id INT PRIMARY KEY, `f``k` VARCHAR(40), KEY `i``x` (`f``k`));
            INSERT INTO `卖家``; DROP` VALUES ('x'') OR 1=1 -- \\', 0), ('北京', 0);
            INSERT INTO items VALUES (1, 'x'') OR 1=1 -- \\'), (2, '北京'), (3, '北京'), (4, 'x'))");
        server.root().exec("UPDATE `卖家``; DROP` SET v = 1");
        Counted counted(
            server,
            "census = true\n[primary]\ntable = 'items'\n[[secondary]]\ntable = '卖家`; DROP'\nforeign_key = 'f`k'",
            Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("卖家`; DROP").triggered, 3);
        QCOMPARE(counted.timeline().hotKeys(Counted::always(), 1).at(0).key, "北京");
        QVERIFY(counted.observation().censuses[1]->finished);
    }

    void takesNFromOnePassWhereThereIsNoIndex()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + "ALTER TABLE items DROP KEY seller_id");
        server.root().exec("UPDATE sellers SET visits = 1");
        Counted counted(server, smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 13);
        VERIFY_EXACT(counted);
        QVERIFY(counted.observation().mysql.advice.join(' ').contains(
            "ALTER TABLE `shop`.`items` ADD INDEX (`seller_id`);"));
    }

    void takesTheCensusInManyChunks()
    {
        // Seller 1 has 5,000 items, sellers 2-1001 have 15 each, the other 1,999 none; 3,000 items have no seller.
        auto &server = m_servers.withShop(
            m_flavour, smallShopSql + "DELETE FROM items; DELETE FROM sellers;"
                           + "INSERT INTO sellers (id) SELECT n FROM " + numbersSql(3000)
                           + "; INSERT INTO items (id, seller_id) SELECT n, CASE WHEN n <= 5000 THEN 1"
                             " WHEN n <= 20000 THEN 2 + n % 1000 END FROM "
                           + numbersSql(23000));
        Counted counted(server, "census = true" + smallShopTables, Counted::live());
        const auto &census = counted.observation().censuses[1];
        counted.waitFor([&] { return census && census->finished; });
        QCOMPARE(census->primaryRows, 23000);
        QCOMPARE(census->secondaryRows, 3000);
        QCOMPARE(census->frequencies.size(), 2U);
        QCOMPARE(std::pair(census->frequencies[0].fanout, census->frequencies[0].keys), std::pair(15LL, 1000LL));
        QCOMPARE(std::pair(census->frequencies[1].fanout, census->frequencies[1].keys), std::pair(5000LL, 1LL));
    }

    void keepsNoErrorFromChurnInTheCache()
    {
        auto &server = m_servers.withShop(
            m_flavour, smallShopSql + "INSERT INTO items (id, seller_id) SELECT 100 + n, 1 FROM " + numbersSql(990));
        const bool delaysCommits = m_flavour == Flavour::MySql;
        if (delaysCommits) {
            server.root().exec("SET GLOBAL sync_binlog = 1, GLOBAL binlog_group_commit_sync_delay = 50000");
        }
        Counted counted(server, smallShopTables, Counted::live());
        counted.waitUntilLive();

        // Every transaction holds seller 1's row, so the N that it reads is the N at its place in the log.
        std::atomic<qint64> truth = 0;
        const auto churn = [&](int firstId) {
            lab::SqlClient client = server.connect("shop");
            for (int id = firstId; id < firstId + 12; ++id) {
                client.exec("BEGIN; UPDATE sellers SET visits = visits + 1 WHERE id = 1");
                truth += client.number("SELECT COUNT(*) FROM items WHERE seller_id = 1");
                client.exec(
                    QString("INSERT INTO items (id, seller_id) VALUES (%1, 1); COMMIT; DO SLEEP(0.05)").arg(id));
            }
        };
        {
            const std::jthread one(churn, 5000);
            const std::jthread other(churn, 6000);
        }
        server.root().exec("UPDATE sellers SET visits = 0 WHERE id = 1");
        if (delaysCommits) {
            server.root().exec("SET GLOBAL sync_binlog = 0, GLOBAL binlog_group_commit_sync_delay = 0");
        }
        QCOMPARE(counted.finish().counts("sellers").triggered, truth + 1024);
        VERIFY_EXACT(counted);
    }

    void countsDocumentsAndNotPathsThroughAChildTable()
    {
        auto &server = m_servers.withShop(m_flavour, R"(
            CREATE TABLE orders (id INT PRIMARY KEY);
            CREATE TABLE order_lines (id INT PRIMARY KEY, order_id INT, product_id INT, v INT, KEY (order_id),
                                      KEY (product_id));
            CREATE TABLE products (id INT PRIMARY KEY, v INT);
            INSERT INTO orders VALUES (1), (2);
            INSERT INTO order_lines VALUES (1, 1, 1, 0), (2, 1, 1, 0), (3, 1, 1, 0), (4, 2, 1, 0), (5, 2, 1, 0),
                                           (6, 3, 1, 0), (7, 3, 1, 0), (8, 3, 2, 0);
            INSERT INTO products VALUES (1, 0), (2, 0))");
        const QString tables = R"(census = true
            [primary]
            table = "orders"
            [[secondary]]
            table = "order_lines"
            foreign_key = "id"
            key = "order_id"
            [[secondary]]
            table = "products"
            parent = "order_lines"
            foreign_key = "product_id")";
        Counted live(server, tables, Counted::live());
        live.waitUntilLive();
        server.root().exec("UPDATE products SET v = 1 WHERE id = 1;" // Orders 1 and 2.
                           "INSERT INTO orders VALUES (3);"
                           "UPDATE products SET v = 2;" // 3 + 1
                           "UPDATE order_lines SET v = 1 WHERE id <= 2; DELETE FROM orders WHERE id = 1");
        Counted past(server, tables, Counted::lookBack());
        for (const Counted *counted : {&live.finish(), &past.waitUntilFinished()}) {
            QCOMPARE(counted->counts("products").triggered, 6);
            QCOMPARE(counted->counts("order_lines").triggered, 2);
            VERIFY_EXACT(*counted);
        }
        QCOMPARE(past.observation().censuses[2]->frequencies.back().fanout, 2);
    }

    void countsADocumentOnceThroughSeveralShardsOfAChildTable()
    {
        auto &server = m_servers.withShop(m_flavour, R"(
            CREATE TABLE orders (id INT PRIMARY KEY); INSERT INTO orders VALUES (1), (2), (3);
            CREATE TABLE lines_0 (id INT PRIMARY KEY, order_id INT, sku VARCHAR(9), KEY (order_id), KEY (sku));
            CREATE TABLE lines_1 LIKE lines_0;
            INSERT INTO lines_0 VALUES (1, 1, 'a'), (2, 2, 'a'); INSERT INTO lines_1 VALUES (3, 1, 'A'), (4, 3, 'a');
            CREATE TABLE products (sku VARCHAR(9) PRIMARY KEY, v INT); INSERT INTO products VALUES ('a', 0))");
        server.root().exec("UPDATE products SET v = 1;" // 3
                           "DELETE FROM lines_0 WHERE id = 1; DELETE FROM lines_1 WHERE id = 4;"
                           "UPDATE products SET v = 2; INSERT INTO lines_1 VALUES (5, 2, 'a')"); // 2
        Counted counted(server, R"(census = true
            [primary]
            table = "orders"
            [[secondary]]
            table = "lines_*"
            foreign_key = "id"
            key = "order_id"
            [[secondary]]
            table = "products"
            parent = "lines_*"
            foreign_key = "sku")",
                        Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("products").triggered, 5);
        QCOMPARE(counted.observation().censuses[2]->frequencies.back().fanout, 2);
        VERIFY_EXACT(counted);
    }

    void tracesLinksThatNoIndexLeadsBackFrom()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + R"(
            CREATE TABLE links (item_id INT, tag_id INT, PRIMARY KEY (item_id, tag_id));
            CREATE TABLE tags (id INT PRIMARY KEY, v INT); INSERT INTO tags VALUES (1, 0);
            INSERT INTO links SELECT id, 1 FROM items WHERE id <= 6)");
        server.root().exec("UPDATE tags SET v = 1;" // 6
                           "DELETE FROM links WHERE item_id <= 2; DELETE FROM items WHERE id = 3;"
                           "UPDATE tags SET v = 2; INSERT INTO links VALUES (9, 1), (99, 1)"); // 3
        Counted counted(server, R"(
            [primary]
            table = "items"
            [[secondary]]
            table = "links"
            foreign_key = "id"
            key = "item_id"
            [[secondary]]
            table = "tags"
            parent = "links"
            foreign_key = "tag_id")",
                        Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("tags").triggered, 9);
        QCOMPARE(counted.counts("links").triggered, 3);
        VERIFY_EXACT(counted);
    }

    void takesTheRatioThroughALinkTableFromDocuments()
    {
        // Each of 600 items links to tag 1 twice, and to one of the tags 2 to 4. Tag 5 has no items.
        auto &server = m_servers.withShop(m_flavour, R"(
            CREATE TABLE items (id INT PRIMARY KEY);
            CREATE TABLE links (id INT AUTO_INCREMENT PRIMARY KEY, item_id INT, tag_id INT, KEY (item_id), KEY (tag_id));
            CREATE TABLE tags (id INT PRIMARY KEY); INSERT INTO tags VALUES (1), (2), (3), (4), (5);
            INSERT INTO items SELECT n FROM )" + numbersSql(600)
                                                         + R"(;
            INSERT INTO links (item_id, tag_id) SELECT id, 1 FROM items UNION ALL SELECT id, 1 FROM items
                UNION ALL SELECT id, 2 + id % 3 FROM items)");
        Counted counted(server, R"(census = true
            [primary]
            table = "items"
            [[secondary]]
            table = "links"
            foreign_key = "id"
            key = "item_id"
            [[secondary]]
            table = "tags"
            parent = "links"
            foreign_key = "tag_id")",
                        Counted::live());
        const auto &censuses = counted.observation().censuses;
        counted.waitFor([&] { return censuses[2] && censuses[2]->finished; });
        const std::vector<JoinFigures> joins = joinFigures(counted.observation());
        QVERIFY(joins[0].isToMany && !joins[0].isFromMany && joins[1].isFromMany && !joins[1].isToMany);
        QCOMPARE(joins[0].ratio, 1);
        QCOMPARE(joins[0].rowsPerDocument, 3);
        QCOMPARE(joins[0].distribution->keys, 600);
        QCOMPARE(joins[1].ratio, (600 + 3 * 200) / 5);
        QCOMPARE(joins[1].distribution->max, 600);
    }

    void countsOnlyTheDocumentsThatInnerJoinsLeave()
    {
        // Seller 2 is closed, and item 14 has no seller, so items 1 to 10 are the documents.
        auto &server = m_servers.withShop(m_flavour, smallShopSql + R"(
            UPDATE sellers SET name = 'closed' WHERE id = 2;
            CREATE TABLE brands (id INT PRIMARY KEY, v INT); INSERT INTO brands VALUES (1, 0);
            ALTER TABLE items ADD brand_id INT, ADD KEY (brand_id); UPDATE items SET brand_id = 1 WHERE id > 6)");
        server.root().exec("UPDATE brands SET v = 1; UPDATE sellers SET visits = 1");
        Counted counted(server, "census = true" + smallShopTables + R"(
            filter = "name != 'closed'"
            inner = true
            [[secondary]]
            table = "brands"
            foreign_key = "brand_id")",
                        Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("brands").triggered, 4);
        QCOMPARE(counted.counts("sellers").triggered, 10);
        QCOMPARE(counted.observation().censuses[2]->primaryRows, 10);
        QCOMPARE(counted.observation().censuses[2]->frequencies.back().fanout, 4);
        VERIFY_EXACT(counted);
    }

    void mergesShardsAcrossDatabases()
    {
        QString sql = smallShopSql;
        for (const char *database : {"part_0", "part_1"}) {
            sql += QString("DROP DATABASE IF EXISTS %1; CREATE DATABASE %1;").arg(database);
            for (const char *table : {"items_0", "items_1"}) {
                sql += QString("CREATE TABLE %1.%2 LIKE items; INSERT INTO %1.%2 SELECT * FROM items;")
                           .arg(database, table);
            }
        }
        auto &server = m_servers.withShop(m_flavour, sql);
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1; DELETE FROM part_1.items_0 WHERE id <= 3;"
                           "DELETE FROM items; UPDATE sellers SET visits = 2");
        Counted counted(server, "census = true" + QString(smallShopTables).replace("items", "part_*.items_*"),
                        Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 40 + 37 + 12);
        QCOMPARE(counted.counts("part_*.items_*").deletes, 3);
        QCOMPARE(counted.observation().censuses[1]->primaryRows, 53);
        VERIFY_EXACT(counted);
    }

    void filtersByLists()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + R"(
            ALTER TABLE items ADD state ENUM('draft', 'live', 'sale') DEFAULT 'draft', ADD gone DATE;
            UPDATE items SET state = IF(id <= 2, 'live', 'sale') WHERE id <= 6;
            UPDATE items SET gone = '2020-01-01' WHERE id = 6)");
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1;" // Items 1, 2, 3 and 5.
                           "UPDATE items SET price = 1; DELETE FROM items WHERE id IN (3, 4, 7)");
        const QString filter = "filter = \"state IN ('live', 'SALE') AND gone IS NULL AND id NOT IN (4, 9)\"\n[[";
        Counted counted(server, QString(smallShopTables).replace("[[", filter), Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 4);
        QCOMPARE(counted.summary("items"), "0 inserts, 4 updates, 1 deletes, 0 triggered");
        VERIFY_EXACT(counted);
    }

    void refusesALabelThatTheServerDoesNotList()
    {
        auto &server = m_servers.withShop(
            m_flavour, smallShopSql + "ALTER TABLE items ADD mood ENUM('😀', 'plain') CHARSET utf8mb4 DEFAULT 'plain'");
        for (const QString label : {"😀", "plane"}) {
            Counted counted(server, QString(smallShopTables).replace("[[", "filter = 'mood=" + label + "'\n[["),
                            Counted::lookBack());
            QVERIFY2(counted.waitUntilFinished().observation().mysql.problem.contains("not among its labels"),
                     qPrintable(counted.notes()));
        }
    }

    void keepsThePlacesOfColumnsThatItMayNotRead()
    {
        auto &server = m_servers.withShop(
            m_flavour,
            smallShopSql + "ALTER TABLE sellers ADD secret INT NOT NULL DEFAULT 2 FIRST;"
                + "DROP USER IF EXISTS narrow; CREATE USER narrow IDENTIFIED BY '" + lab::MysqlServer::monitorPassword
                + "'; GRANT SELECT ON shop.items TO narrow; GRANT SELECT (id, visits) ON shop.sellers TO narrow;"
                  "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO narrow");
        server.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1");
        Counted counted(server, smallShopTables, Counted::lookBack(), "narrow");
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 10);
        QCOMPARE(counted.timeline().hotKeys(Counted::always(), 1).at(0).key, "1");
        VERIFY_EXACT(counted);
    }

    void findsAPrimaryKeyThatIsNoBTree()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + "ALTER TABLE sellers ENGINE = MEMORY");
        QCOMPARE(
            server.root().value("SELECT INDEX_TYPE FROM information_schema.STATISTICS WHERE TABLE_NAME = 'sellers'"),
            "HASH");
        server.root().exec("UPDATE sellers SET visits = 1");
        Counted counted(server, smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 13);
    }

    void findsTheCostlyTransactionAmongManySmallOnes()
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + R"(
            CREATE PROCEDURE touch(times INT) WHILE times > 0 DO
                UPDATE sellers SET visits = visits + 1 WHERE id = 2; SET times = times - 1;
            END WHILE)");
        server.root().exec("CALL touch(500); UPDATE sellers SET visits = 1 WHERE id = 1; CALL touch(25000)");
        Counted counted(server, smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished()
                     .timeline()
                     .largestTransactions(Counted::always(), 1)
                     .at(0)
                     .parts.at(0)
                     .documents,
                 10);
    }

    void refusesATableWhoseHistoryRowsAreLogged()
    {
        if (m_flavour == Flavour::MariaDb) {
            auto &server = m_servers.withShop(m_flavour, smallShopSql + "ALTER TABLE items ADD SYSTEM VERSIONING");
            Counted counted(server, smallShopTables, Counted::lookBack());
            QVERIFY(counted.waitUntilFinished().observation().mysql.problem.contains("system-versioned"));
        }
    }

    void namesTheColumnThatDoesNotExist()
    {
        auto &server = m_servers.withShop(m_flavour);
        Counted counted(server, QString(smallShopTables).replace("seller_id", "vendor_id"), Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().observation().mysql.problem,
                 "The table shop.items has no column \"vendor_id\".");
    }
};

JOINWATCH_SUITE(FanoutTest)
#include "fanout_test.moc"
