#include "tests/integration/counting/counting_suite.h"
#include "tests/support/suite.h"

#include <QFileInfo>
#include <QTemporaryDir>

using namespace joinwatch;
using namespace joinwatch::test;
using lab::Flavour;

/// What servers can put in a binlog: each count is right, or is marked with its cause.
class BinlogFormatsTest : public CountingSuite
{
    Q_OBJECT

    // From MySQL 9.5 GTIDs are on by default, and they forbid some of these statements.
    lab::MysqlServer *m_server = nullptr;
    std::optional<Counted> m_counted;

    void prepare(const QString &moreSql = {}) { m_server = &m_servers.withShop(m_flavour, smallShopSql + moreSql); }
    bool isMySql(int fromVersion) const { return m_flavour == Flavour::MySql && m_server->version() >= fromVersion; }

    /// Runs the statements in a session of their own, and looks back on them.
    Counted &countAfter(const QString &sql, const QString &tables = smallShopTables)
    {
        m_server->connect("shop").exec(sql);
        return m_counted.emplace(*m_server, tables, Counted::lookBack()).waitUntilFinished();
    }

public:
    BinlogFormatsTest()
        : CountingSuite({"--loose-gtid-mode=OFF", "--loose-enforce-gtid-consistency=OFF"})
    {}

private slots:
    void cleanup() { m_counted.reset(); }

    void leavesOutWorkThatWasRolledBack()
    {
        // With a MyISAM table in the transaction, the server logs the undone rows and then ROLLBACK TO.
        prepare("CREATE TABLE notes (id INT) ENGINE = MyISAM");
        const Counted &counted = countAfter("BEGIN; UPDATE sellers SET visits = 9; ROLLBACK;"
                                            "BEGIN; UPDATE sellers SET visits = 1 WHERE id = 2; SAVEPOINT `a b`;"
                                            "UPDATE sellers SET visits = 1 WHERE id = 1; DELETE FROM items;"
                                            "INSERT INTO notes VALUES (1); ROLLBACK TO `A B`; COMMIT");
        QCOMPARE(counted.summary("sellers"), "0 inserts, 1 updates, 0 deletes, 3 triggered");
        QCOMPARE(counted.counts("items").rows(), 0);
        VERIFY_EXACT(counted);
    }

    void countsTheRowsInCompressedEvents()
    {
        prepare("INSERT INTO items (id) SELECT 100 + n FROM " + numbersSql(30000));
        const bool isMariaDb = m_flavour == Flavour::MariaDb;
        if (!isMariaDb && !isMySql(80020)) {
            QSKIP("This version does not compress.");
        }
        const Counted &counted = countAfter(
            QString(isMariaDb ? "SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10;"
                              : "SET binlog_transaction_compression = ON;")
            + "UPDATE sellers SET name = REPEAT('z', 40); UPDATE items SET price = 1; CREATE INDEX p ON items (price);"
            + (isMariaDb ? "SET GLOBAL log_bin_compress = OFF" : ""));
        QCOMPARE(counted.summary("sellers"), "0 inserts, 3 updates, 0 deletes, 13 triggered");
        QCOMPARE(counted.counts("items").updates, 30014);
        QCOMPARE(describe(counted.timeline().events(Counted::always()).at(0).cause), "CREATE INDEX items");
        VERIFY_EXACT(counted);
        QVERIFY(std::ranges::any_of(m_server->root().rows("SHOW BINLOG EVENTS LIMIT 12"), [](const QStringList &event) {
            return event[2].contains("compressed") || event[2] == "Transaction_payload";
        }));
    }

    void countsPartialJsonUpdates()
    {
        prepare("ALTER TABLE sellers ADD tags JSON AFTER id, ADD more JSON;"
                "UPDATE sellers SET tags = JSON_OBJECT('a', REPEAT('x', 500), 'b', 1), more = '[]'");
        const Counted &counted =
            countAfter(QString(isMySql(80003) ? "SET binlog_row_value_options = PARTIAL_JSON;" : "")
                       + "UPDATE sellers SET tags = JSON_SET(tags, '$.b', 2)");
        QCOMPARE(counted.summary("sellers"), "0 inserts, 3 updates, 0 deletes, 13 triggered");
        VERIFY_EXACT(counted);
    }

    void takesAnAbsentColumnForUnchanged()
    {
        prepare("ALTER TABLE sellers ADD story TEXT AFTER id; UPDATE sellers SET story = 'long'");
        const Counted &counted =
            countAfter("SET binlog_row_image = MINIMAL; UPDATE sellers SET visits = 1 WHERE id = 1;"
                       "UPDATE items SET price = 2; INSERT INTO items VALUES (20, 0, 2);"
                       "SET binlog_row_image = NOBLOB; UPDATE sellers SET name = 'x' WHERE id = 2",
                       smallShopTables + "columns = ['name', 'story']");
        QCOMPARE(counted.summary("sellers"), "0 inserts, 2 updates, 0 deletes, 14 triggered");
        QCOMPARE(counted.counts("sellers").avoidable, 10);
        VERIFY_EXACT(counted);
    }

    void usesTodaysNAcrossAMinimalDelete()
    {
        prepare();
        const Counted &counted =
            countAfter("SET binlog_row_image = MINIMAL; UPDATE sellers SET visits = 1 WHERE id = 1;"
                       "DELETE FROM items WHERE id <= 4");
        QCOMPARE(counted.counts("sellers").triggered, 6);
        QCOMPARE(counted.counts("sellers").atMostMore, 4);
        QCOMPARE(counted.counts("items").deletes, 4);
        VERIFY_MARKED(counted, Quality::Estimated, "partial row image");
    }

    void boundsStatementsThatAreLoggedAsText()
    {
        prepare("CREATE DATABASE other; CREATE TABLE other.t (id INT)");
        VERIFY_EXACT(countAfter("SET binlog_format = STATEMENT; INSERT INTO other.t SELECT id FROM items"));
        VERIFY_MARKED(
            countAfter("SET binlog_format = MIXED; USE other; /* job */ update `shop`.sellers set visits = 1"),
            Quality::Estimated, "sellers were logged as statements");
        QCOMPARE(m_counted->counts("sellers").atMostMore, 100'000); // No census has shown the table to be smaller.
        VERIFY_MARKED(countAfter("SET binlog_format = STATEMENT; INSERT INTO items (id) SELECT 100 + id FROM other.t"),
                      Quality::Incomplete, "items were logged as statements");
    }

    void noticesWritesThatBypassTheBinlog()
    {
        prepare();
        Counted &counted = m_counted.emplace(*m_server, smallShopTables, Counted::live()).waitUntilLive();
        counted.waitFor([&] { return counted.timeline().extent().length() >= Seconds(4); });
        m_server->connect("shop").exec("BEGIN; UPDATE items SET price = 5; ROLLBACK;"
                                       "SET sql_log_bin = 0; UPDATE sellers SET visits = 1");
        VERIFY_MARKED(counted.finish(), Quality::Estimated, "sellers was written to without a trace");
        QVERIFY(!counted.notes().contains("items"));
    }

    void marksCascadesThatTheLogOmits()
    {
        prepare("ALTER TABLE items ADD FOREIGN KEY (seller_id) REFERENCES sellers (id) ON DELETE CASCADE ON UPDATE "
                "CASCADE");
        VERIFY_EXACT(countAfter("UPDATE sellers SET visits = 1"));
        const Counted &counted = countAfter("DELETE FROM sellers WHERE id = 2");
        if (isMySql(90600)) {
            QCOMPARE(counted.counts("items").deletes, 3);
            return;
        }
        VERIFY_MARKED(counted, Quality::Estimated, "cascaded");
        QVERIFY(counted.counts("sellers").atMostMore >= 3);
        QVERIFY(counted.observation().mysql.advice.join(' ').contains("cascades from sellers"));
    }

    void countsXaAtCommit()
    {
        prepare();
        const auto prepared = [](const QString &name, int seller) {
            return QString("XA START '%1'; UPDATE sellers SET visits = visits + 1 WHERE id = %2; XA END '%1';")
                .arg(name)
                .arg(seller);
        };
        lab::SqlClient undecided = m_server->connect("shop");
        undecided.exec(prepared("open", 2) + "XA PREPARE 'open'");
        const Counted &counted =
            countAfter(prepared("a", 1) + "XA PREPARE 'a'; XA ROLLBACK 'a';" + prepared("b", 1)
                       + "XA PREPARE 'b'; XA COMMIT 'b';" + prepared("c", 1) + "XA COMMIT 'c' ONE PHASE");
        const QString summary = counted.summary("sellers");
        const Quality quality = counted.quality();
        Counted &live = m_counted.emplace(*m_server, smallShopTables, Counted::live()).waitUntilLive();
        undecided.exec("XA COMMIT 'open'");

        QCOMPARE(summary, "0 inserts, 2 updates, 0 deletes, 20 triggered");
        QCOMPARE(quality, Quality::Measured);
        VERIFY_MARKED(live.finish(), Quality::Incomplete, "XA");
    }

    void walksRowsWithHiddenColumns()
    {
        prepare();
        const bool hasHiddenKeys = isMySql(80030);
        m_server->root().exec(
            hasHiddenKeys ? "SET sql_generate_invisible_primary_key = ON; CREATE TABLE goods (tags JSON, seller_id INT,"
                            " KEY (seller_id), KEY ((seller_id * 2)), KEY ((CAST(tags->'$.a' AS UNSIGNED ARRAY))),"
                            " KEY ((CAST(tags->'$.b' AS CHAR(9) ARRAY))), KEY ((CAST(tags->'$.c' AS DATE ARRAY))));"
                            "ALTER TABLE goods ADD late INT; SET sql_generate_invisible_primary_key = OFF;"
                            "SET GLOBAL show_gipk_in_create_table_and_information_schema = OFF"
            : m_flavour == Flavour::MariaDb
                ? "CREATE TABLE goods (tags TEXT COMPRESSED, seller_id INT, KEY (seller_id),"
                  " hidden INT INVISIBLE, story BLOB, UNIQUE (story))"
                : "CREATE TABLE goods (tags JSON, seller_id INT, KEY (seller_id))");
        const Counted &counted = countAfter(
            R"(INSERT INTO goods (tags, seller_id) VALUES ('{"a": [1, 2], "b": ["x"], "c": ["2027-01-02"]}', 1), ('{}', 1);)"
            "UPDATE sellers SET visits = 1; DELETE FROM goods",
            QString(smallShopTables).replace("items", "goods"));
        QCOMPARE(counted.summary("goods"), "2 inserts, 0 updates, 2 deletes, 0 triggered");
        QCOMPARE(counted.counts("sellers").triggered, 2);
        VERIFY_EXACT(counted);
    }

    void skipsTablesThatItMayNotRead()
    {
        prepare("CREATE DATABASE other; CREATE TABLE other.ha_health_check (id BIGINT, type CHAR(1));"
                "DROP USER IF EXISTS narrow; CREATE USER narrow IDENTIFIED BY '"
                + QString(lab::MysqlServer::monitorPassword)
                + "'; GRANT SELECT ON shop.* TO narrow; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO narrow");
        m_server->root().exec("INSERT INTO other.ha_health_check VALUES (1, 'm'); UPDATE sellers SET visits = 1");
        const Counted &counted =
            m_counted.emplace(*m_server, smallShopTables, Counted::lookBack(), "narrow").waitUntilFinished();
        QCOMPARE(counted.counts("sellers").triggered, 13);
        VERIFY_EXACT(counted);
    }

    void followsTheNameThroughAnOnlineSchemaChange()
    {
        prepare();
        Counted &counted = m_counted.emplace(*m_server, smallShopTables, Counted::live()).waitUntilLive();
        m_server->root().exec("UPDATE sellers SET visits = 1 WHERE id = 1");
        counted.waitFor(
            [&] { return counted.counts("sellers").triggered == 10 && counted.quality() == Quality::Measured; });
        m_server->root().exec("CREATE TABLE _items_gho LIKE items; ALTER TABLE _items_gho ADD note CHAR(3) FIRST;"
                              "INSERT INTO _items_gho SELECT 'new', items.* FROM items WHERE id > 2;"
                              "RENAME TABLE items TO _items_del, _items_gho TO items; DROP TABLE _items_del;"
                              "UPDATE sellers SET visits = 2 WHERE id = 1; DELETE FROM items WHERE id = 3;"
                              "UPDATE sellers SET visits = 3 WHERE id = 1");
        QCOMPARE(counted.finish().counts("sellers").triggered, 10 + 8 + 7);
        QCOMPARE(counted.summary("items"), "0 inserts, 0 updates, 1 deletes, 0 triggered");
        QCOMPARE(describe(counted.timeline().events(Counted::always()).at(0).cause), "RENAME TABLE items");
        VERIFY_EXACT(counted);
    }

    void findsTheKeyInRowsFromBeforeAnAlter()
    {
        prepare();
        VERIFY_EXACT(countAfter("UPDATE sellers SET visits = 1; ALTER TABLE sellers ADD last INT, ADD INDEX (name)"));
        VERIFY_EXACT(countAfter("ALTER TABLE items MODIFY price BIGINT; ALTER TABLE sellers ADD extra INT FIRST"));
        QCOMPARE(m_counted->summary("sellers"), "0 inserts, 3 updates, 0 deletes, 13 triggered");
    }

    void namesNoKeyWhereASwapLeavesItsPlaceInDoubt()
    {
        prepare("ALTER TABLE sellers ADD rank_no INT NOT NULL DEFAULT 1 FIRST");
        const Counted &counted =
            countAfter("UPDATE sellers SET visits = 1 WHERE id = 2; CREATE TABLE _sellers_gho LIKE sellers;"
                       "ALTER TABLE _sellers_gho ADD region INT NOT NULL FIRST; INSERT INTO _sellers_gho SELECT 0, s.* "
                       "FROM sellers s;"
                       "RENAME TABLE sellers TO _sellers_del, _sellers_gho TO sellers");
        const TableCounts sellers = counted.counts("sellers");
        QCOMPARE(sellers.guessed, sellers.triggered);
        QVERIFY(sellers.triggered + sellers.atMostMore >= 10);
        QVERIFY(counted.timeline().hotKeys(Counted::always(), 1).empty());
        VERIFY_MARKED(counted, Quality::Estimated, "columns may have moved");
    }

    void doubtsAFilterOnLabelsThatChangedSince()
    {
        prepare("ALTER TABLE items ADD state ENUM('live', 'gone') DEFAULT 'live'");
        const QString tables = QString(smallShopTables).replace("[[", "filter = 'state=live'\n[[");
        m_server->root().exec("UPDATE items SET price = 1; FLUSH BINARY LOGS");
        QTemporaryDir folder;
        const QString copy = folder.filePath(QFileInfo(m_server->binlogFiles().first()).fileName());
        QVERIFY(QFile::copy(m_server->binlogFiles().first(), copy));
        VERIFY_MARKED(countAfter("ALTER TABLE items MODIFY state ENUM('new', 'live', 'gone')", tables),
                      Quality::Estimated, "altered later");

        m_counted.reset();
        forgetBinlog(*m_server);
        VERIFY_MARKED(m_counted.emplace(*m_server, tables, Counted::files({copy})).waitUntilFinished(),
                      Quality::Estimated, "today's schema");
    }

    void doubtsAFilterFromBeforeItsTableWasAltered()
    {
        prepare("ALTER TABLE items ADD old_flag INT DEFAULT 0, ADD state INT DEFAULT 1");
        VERIFY_MARKED(countAfter("UPDATE items SET price = 1; ALTER TABLE items DROP old_flag",
                                 QString(smallShopTables).replace("[[", "filter = 'state=1'\n[[")),
                      Quality::Estimated, "altered later");
    }

    void countsKeysAfterTheirTypeChanges()
    {
        prepare();
        Counted &counted = m_counted.emplace(*m_server, smallShopTables, Counted::live()).waitUntilLive();
        m_server->root().exec("UPDATE sellers SET visits = 1");
        counted.waitFor(
            [&] { return counted.counts("sellers").triggered == 13 && counted.quality() == Quality::Measured; });
        m_server->root().exec("ALTER TABLE sellers MODIFY id VARCHAR(9); ALTER TABLE items MODIFY seller_id VARCHAR(9);"
                              "UPDATE sellers SET visits = 2");
        QCOMPARE(counted.finish().counts("sellers").triggered, 26);
    }

    void dropsCachedNAtTruncate()
    {
        prepare();
        Counted &counted = m_counted.emplace(*m_server, smallShopTables, Counted::live()).waitUntilLive();
        m_server->root().exec("UPDATE sellers SET visits = 1");
        counted.waitFor(
            [&] { return counted.counts("sellers").triggered == 13 && counted.quality() == Quality::Measured; });
        m_server->root().exec("TRUNCATE items; UPDATE sellers SET visits = 2");
        QCOMPARE(counted.finish().summary("sellers"), "0 inserts, 6 updates, 0 deletes, 13 triggered");
        VERIFY_MARKED(counted, Quality::Incomplete, "TRUNCATE");
    }

    void bucketsALongTransactionAtItsCommit()
    {
        prepare();
        lab::SqlClient slow = m_server->connect("shop");
        slow.exec("BEGIN; UPDATE sellers SET visits = 1 WHERE id = 1");
        awaitNextSecond();
        const Time beforeCommit = secondOf(localNow());
        slow.exec("COMMIT");
        // This one claims to be an hour old, and the next to be from tomorrow.
        const Counted &counted =
            countAfter("SET timestamp = UNIX_TIMESTAMP() - 3000; UPDATE sellers SET visits = 1 WHERE id = 2;"
                       "SET timestamp = UNIX_TIMESTAMP() + 90000; UPDATE sellers SET visits = 2 WHERE id = 2");
        QCOMPARE(counted.timeline().sum({Metric::Triggered}, {beforeCommit, secondOf(localNow()) + Seconds(1)}), 16);
    }

    void readsAnEventOfMoreThanOnePacket()
    {
        prepare("ALTER TABLE sellers ADD logo LONGBLOB AFTER id");
        const Counted &counted = countAfter("UPDATE sellers SET logo = REPEAT('x', 17000000) WHERE id = 1;"
                                            "UPDATE sellers SET visits = 1 WHERE id = 2");
        QCOMPARE(counted.summary("sellers"), "0 inserts, 2 updates, 0 deletes, 13 triggered");
        QVERIFY(counted.timeline().sum({Metric::BinlogBytes}, Counted::always()) > 17'000'000);
        VERIFY_EXACT(counted);
    }

    void readsALogWithoutChecksums()
    {
        prepare();
        const Counted &counted = countAfter("UPDATE sellers SET visits = 1; SET GLOBAL binlog_checksum = NONE;"
                                            "UPDATE sellers SET visits = 2; SET GLOBAL binlog_checksum = CRC32;"
                                            "UPDATE sellers SET visits = 3");
        QCOMPARE(counted.counts("sellers").triggered, 39);
        VERIFY_EXACT(counted);
    }

    void namesTheLargestTransaction()
    {
        prepare();
        const bool isMariaDb = m_flavour == Flavour::MariaDb;
        if (!isMariaDb) {
            m_server->root().exec("SET GLOBAL enforce_gtid_consistency = ON; SET GLOBAL gtid_mode = OFF_PERMISSIVE;"
                                  "SET GLOBAL gtid_mode = ON_PERMISSIVE");
        }
        const QString gtid = isMariaDb        ? "7-9-4711"
                             : isMySql(80300) ? "3e11fa47-71ca-11e1-9e33-c80aa9429562:nightly_job:300"
                                              : "3e11fa47-71ca-11e1-9e33-c80aa9429562:300";
        lab::SqlClient job = m_server->connect("shop");
        const quint32 thread = job.value("SELECT CONNECTION_ID()").toUInt();
        job.exec((isMariaDb ? "SET gtid_domain_id = 7, server_id = 9, gtid_seq_no = 4711;"
                            : "SET binlog_rows_query_log_events = ON; SET gtid_next = '" + gtid + "';")
                 + "BEGIN; UPDATE items SET price = 1 WHERE id = 1; UPDATE sellers SET visits = 1; COMMIT");

        const Counted &counted = countAfter("UPDATE sellers SET visits = 2 WHERE id = 2");
        const std::vector<Transaction> largest = counted.timeline().largestTransactions(Counted::always(), 5);
        QCOMPARE(largest.size(), 2U);
        QCOMPARE(largest[0].gtid, gtid);
        QCOMPARE(largest[0].statement, "UPDATE sellers SET visits = 1");
        QCOMPARE(largest[0].thread, isMariaDb ? std::nullopt : std::optional(thread));
        QCOMPARE(largest[0].parts.at(0).documents, 1);
        QCOMPARE(largest[0].parts.at(1).documents, 13);
        QCOMPARE(counted.timeline().hotKeys(Counted::always(), 2).at(1).documents, 6);
        VERIFY_EXACT(counted);
    }
};

JOINWATCH_SUITE(BinlogFormatsTest)
#include "binlog_formats_test.moc"
