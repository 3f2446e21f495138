#include "tests/integration/plan/plan_fixture.h"
#include "tests/support/error_message.h"
#include "tests/support/lab_command.h"
#include "tests/support/suite.h"

#include <QJsonArray>

namespace joinwatch::test {

class PlanTest : public QObject
{
    Q_OBJECT

    static QString pipelineFileFor(const lab::MysqlServer &server, const QString &limits)
    {
        return QString(
                   "[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\npassword_env = '%2'\ndatabase = 'shop'\n")
                   .arg(server.port())
                   .arg(lab::Shop::passwordVariable)
               + smallShopTables + "[limits]\n" + limits;
    }

    LabServers m_servers;

private slots:
    void refusesToSplitWhereChunksCouldDiffer_data() { lab::addFlavourRows(); }
    void refusesToSplitWhereChunksCouldDiffer()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const lab::MysqlServer &server = m_servers.withShop(flavour, smallShopSql + R"(
            CREATE TABLE slots (id INT PRIMARY KEY, place INT, label VARCHAR(9), made DATETIME DEFAULT CURRENT_TIMESTAMP,
                                lowered VARCHAR(9) AS (LOWER(label)) STORED, note INT, UNIQUE KEY one_each (place), UNIQUE KEY named (lowered));
            CREATE TABLE loose (a INT);
            CREATE TABLE tree (id INT PRIMARY KEY, up INT, CONSTRAINT to_parent FOREIGN KEY (up) REFERENCES tree (id));
            CREATE TABLE a (id INT PRIMARY KEY);
            CREATE TABLE b (id INT PRIMARY KEY, CONSTRAINT b_to_a FOREIGN KEY (id) REFERENCES a (id) ON DELETE CASCADE);
            CREATE TABLE c (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES b (id) ON DELETE CASCADE))");
        const std::pair<const char *, const char *> cases[] = {
            {"UPDATE items SET id = id + 100", "changes the key"},
            {"UPDATE slots SET place = place + 1", "unique key one_each"},
            {"UPDATE slots SET label = 'a'", "unique key named"},
            {"UPDATE slots SET made = DEFAULT", "DEFAULT can give"},
            {"UPDATE slots SET note = DEFAULT", ""},
            {"DELETE FROM loose", "no primary key"},
            {"UPDATE items SET price = RAND() * 9", "RAND can give"},
            {"DELETE FROM items LIMIT 3", "End its ORDER BY with id"},
            {"DELETE FROM items ORDER BY price LIMIT 3", "End its ORDER BY with id"},
            {"DELETE FROM items LIMIT 300", ""},
            {"UPDATE sellers SET visits = (SELECT price FROM items LIMIT 1)", "A subquery leaves the choice"},
            {"UPDATE sellers SET visits = (SELECT price FROM items ORDER BY id LIMIT 1)", ""},
            {"UPDATE sellers s JOIN items i ON i.seller_id = s.id SET visits = i.id", "several new values"},
            {"UPDATE sellers s JOIN items i ON i.seller_id = s.id SET visits = visits + 1", ""},
            {"UPDATE sellers s JOIN items i ON i.id = s.id SET visits = 1, name = visits", "any order"},
            {"UPDATE sellers s JOIN items i ON i.id = s.id SET visits = 1, price = 1", "several tables"},
            {"UPDATE items JOIN (SELECT MAX(price) top FROM items) t SET price = top + 1", "reads what it writes"},
            {"UPDATE items i JOIN items o USING (price) SET i.price = 1", "reads what it writes"},
            {"UPDATE items i JOIN items o ON o.id = i.id + 1 SET i.price = o.seller_id", ""},
            {"DELETE i FROM items i JOIN items o ON o.id = i.id - 1", "reads what it writes"},
            {"UPDATE items SET price = price + 1 WHERE price < 5", ""},
            {"UPDATE sellers JOIN (SELECT seller_id, price FROM items GROUP BY seller_id) t ON id = seller_id SET "
             "visits = price",
             "A subquery leaves the choice"},
            {"UPDATE sellers JOIN (SELECT seller_id, MAX(price) + 1 top FROM items GROUP BY 1) t ON id = seller_id SET "
             "visits = top",
             ""},
            {"DELETE FROM tree", "foreign key to_parent"},
            {"DELETE FROM a WHERE id < (SELECT COUNT(*) FROM c)", "foreign key b_to_a"},
            {"DELETE FROM a WHERE id < 5", ""},
        };
        for (const auto &[statement, reason] : cases) {
            const QString given = priceOn(server, smallShopTables, statement)->whyNotSplit;
            QVERIFY2(given.contains(reason) && given.isEmpty() == (*reason == 0),
                     qPrintable(statement + (": " + given)));
        }
    }

    void aTriggerStopsTheScriptWhoeverSeesIt_data() { lab::addFlavourRows(); }
    void aTriggerStopsTheScriptWhoeverSeesIt()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = m_servers.withShop(
            flavour, smallShopSql + "CREATE TRIGGER t BEFORE UPDATE ON sellers FOR EACH ROW SET NEW.name = NOW()");
        const QString statement = "UPDATE sellers SET visits = 1";
        QVERIFY_MENTIONS(MysqlClient(server, hastyScriptOf(priceOn(server, smallShopTables, statement))).errors(),
                         "has a trigger");
        QCOMPARE(server.root().number("SELECT SUM(visits) FROM shop.sellers"), 0);

        const QString account =
            server.root().value("SELECT CONCAT(user, '@', QUOTE(host)) FROM mysql.user WHERE user = 'monitor'");
        server.root().exec("GRANT TRIGGER ON shop.sellers TO " + account);
        const QString reason = priceOn(server, smallShopTables, statement)->whyNotSplit;
        server.root().exec("REVOKE TRIGGER ON shop.sellers FROM " + account);
        QVERIFY_MENTIONS(reason, "sellers has a trigger");
    }

    void namesWhatTheServerLacks()
    {
        const lab::MysqlServer &server =
            m_servers.withShop(lab::Flavour::MariaDb, smallShopSql + "CREATE VIEW v AS SELECT 1 id");
        const auto problemOf = [&](const QString &statement) {
            return errorMessageOf([&] { priceOn(server, smallShopTables, statement); });
        };
        QVERIFY_MENTIONS(problemOf("DELETE FROM seller"), "no table shop.seller");
        QVERIFY_MENTIONS(problemOf("UPDATE sellers SET level = 1"), "\"level\"");
        QVERIFY_MENTIONS(problemOf("UPDATE sellers, items SET id = 1"), "Say which");
        QVERIFY_MENTIONS(problemOf("DELETE x FROM sellers s"), "changes x");
        QVERIFY_MENTIONS(problemOf("DELETE FROM sellers WHERE id IN (SELECT id FROM v)"), "The view v is refused");
        QVERIFY_MENTIONS(problemOf("DELETE FROM sellers WHERE level"), "Unknown column 'level'");
    }

    void conditionsMeanWhatTheServersModeSays()
    {
        lab::MysqlServer &server = m_servers.withShop(lab::Flavour::MariaDb);
        const QString statement =
            "UPDATE sellers SET visits = 1, name = IF(visits, name, 'new') WHERE name || 'ern' = 'southern'";
        QCOMPARE(priceOn(server, smallShopTables, statement)->rows, 0);
        server.root().exec("SET GLOBAL sql_mode = 'ANSI'");
        const double documents = documentsOf(priceOn(server, smallShopTables, statement)->work);
        server.root().exec("SET GLOBAL sql_mode = DEFAULT");
        QCOMPARE(documents, 3);
    }

    void pricesValuesAsTheServerWouldStoreThem_data() { lab::addFlavourRows(); }
    void pricesValuesAsTheServerWouldStoreThem()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = m_servers.withShop(flavour, smallShopSql + R"(
            SET NAMES utf8mb4;
            CREATE TABLE odd (k VARBINARY(4), d DATE, t TIME(1), j JSON, b BIT(3), s SET('a', 'b'), y YEAR, g GEOMETRY, name VARCHAR(9),
                              at TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP, PRIMARY KEY (d, k));
            INSERT INTO odd VALUES (x'00ff', '2027-01-01', '1:00', '[1]', 1, 'a', 2001, POINT(1, 1), '2001', NULL),
                (x'27', '2027-01-01', '2:00', '{}', 2, 'b', 2002, NULL, 'b', NULL), ('', '2027-01-02', NULL, NULL, NULL, 'a,b', NULL, NULL, NULL, NULL);
            CREATE TABLE heap (a INT, b INT, KEY (a)) SELECT NULLIF(n % 7, 0) a, n b FROM )"
                                                                   + numbersSql(11'000));
        for (const char *statement :
             {"UPDATE odd SET t = '01:00:00.04'", "UPDATE odd SET j = '[1]'", "UPDATE odd SET b = b'10'",
              "UPDATE odd SET s = 3", "UPDATE odd SET y = '2002'", "UPDATE odd SET g = POINT(1, 1)",
              "UPDATE odd SET j = JSON_SET(j, '$.a', 1)", "UPDATE odd SET name = 'x', name = IF(name = 'x', 'b', 'c')",
              "DELETE FROM odd WHERE name = CAST(y AS CHAR)", "DELETE FROM odd ORDER BY d DESC, k LIMIT 2",
              "UPDATE shop.odd SET shop.odd.y = 2002", "UPDATE heap SET a = 3", "DELETE FROM heap LIMIT 0",
              "UPDATE heap SET b = 0 ORDER BY b DESC LIMIT 9"}) {
            const qint64 priced = priceOn(server, smallShopTables, statement)->rows;
            const qint64 changed = server.root().exec(QString("BEGIN;") + statement);
            server.root().exec("ROLLBACK");
            QVERIFY2(priced == changed, statement);
        }
        const QByteArray script =
            hastyScriptOf(priceOn(server, smallShopTables, "UPDATE odd SET name = CONCAT_WS('', name, '!')"));
        QVERIFY_MENTIONS(script, "Chunk 3.");
        QVERIFY_MENTIONS(script, "sets at to the time of each chunk");
        QCOMPARE(MysqlClient(server, script).errors(), "");
        QCOMPARE(server.root().value("SELECT GROUP_CONCAT(name ORDER BY d, k) FROM odd"), "2001!,b!,!");
    }

    void saysWhenNoSyncedColumnIsSet()
    {
        const lab::MysqlServer &server = m_servers.withShop(lab::Flavour::MariaDb);
        const QString tables = smallShopTables + "columns = ['name']\n";
        QVERIFY(priceOn(server, tables, "UPDATE sellers SET visits = 1")->setsNoSyncedColumn);
        QVERIFY(!priceOn(server, tables, "UPDATE sellers SET visits = 1, NAME = 'a'")->setsNoSyncedColumn);
        QVERIFY(!priceOn(server, smallShopTables, "UPDATE sellers SET visits = 1")->setsNoSyncedColumn);
    }

    void countsTheBytesOfAnUnwatchedTable_data() { lab::addFlavourRows(); }
    void countsTheBytesOfAnUnwatchedTable()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = m_servers.withShop(
            flavour, smallShopSql
                         + "CREATE TABLE logs (id BIGINT PRIMARY KEY, at DATETIME(3), sum DECIMAL(12, 2), body TEXT);"
                           "INSERT INTO logs SELECT n, NOW(), n, REPEAT('é', n % 90) FROM "
                         + numbersSql(3000));
        for (const char *image : {"MINIMAL", "FULL"}) {
            const QString statement = "UPDATE logs SET body = CONCAT(body, 'and more')";
            server.root().exec(QString("SET GLOBAL binlog_row_image = %1; SET binlog_row_image = %1").arg(image));
            const Load work = priceOn(server, smallShopTables, statement)->work;
            server.resetBinlog();
            server.root().exec(statement);
            QCOMPARE(documentsOf(work), 0);
            const double share = work.bytes / static_cast<double>(QFileInfo(server.binlogFiles().last()).size());
            QVERIFY2(share > 0.95 && share < 1.05, qPrintable(QString::number(share)));
        }
    }

    void walksALargeTableInRangesAndOnlyReads()
    {
        lab::MysqlServer &server = m_servers.withShop(lab::Flavour::MariaDb, R"(
            CREATE TABLE sellers (id INT PRIMARY KEY, visits INT) SELECT seq id, 0 visits FROM seq_1_to_25000;
            CREATE TABLE items (id INT PRIMARY KEY, seller_id INT) SELECT seq id, seq DIV 2 seller_id FROM seq_2_to_30001;
            SET GLOBAL log_output = 'TABLE', general_log = 1)");
        const std::shared_ptr<const Price> price =
            priceOn(server, smallShopTables, "UPDATE sellers s SET visits = 1 WHERE s.id % 2 ORDER BY id LIMIT 12000");
        server.root().exec("SET GLOBAL general_log = 0");
        QCOMPARE(price->rows, 12'000);
        QCOMPARE(documentsOf(price->work), 15'000); // No index leads to them.

        const auto sent = [&server](const QString &condition) {
            return server.root().number("SELECT COUNT(*) FROM mysql.general_log WHERE user_host LIKE 'monitor%'"
                                        " AND command_type = 'Query' AND "
                                        + condition);
        };
        QVERIFY(sent("argument LIKE '%s.id % 2%'") >= 2);
        QCOMPARE(sent("argument NOT REGEXP '^(/[*]FORCE_MASTER[*]/ +)?(SELECT|SHOW|SET SESSION|USE) '"), 0);
    }

    void theCommandAnswersAndWritesAScript()
    {
        lab::MysqlServer &server = m_servers.withShop(lab::Flavour::MariaDb);
        QTemporaryDir folder;
        lab::writeFile(folder.filePath("change.sql"),
                       "\xEF\xBB\xBF-- All of them\r\nUPDATE sellers\r\nSET visits = 1;");
        const QString slow = pipelineFileFor(server, "triggered_tps = 9\ndelay_warning_s = 1");
        LabCommand fine("plan", pipelineFileFor(server, ""), {"--sql", "DELETE FROM sellers WHERE name = 'north'"});
        LabCommand paced(
            "plan", slow,
            {"--sql", u'@' + folder.filePath("change.sql"), "--script", "paced.sql", "--format", "json", "--unmask"});
        LabCommand unsplit("plan", slow, {"--sql", "UPDATE sellers SET id = id + 9", "--script", "paced.sql"});
        LabCommand overwriting("plan", slow, {"--sql", "DELETE FROM items", "--script", "lab.toml"});

        QCOMPARE(fine.exitCode(), 0);
        QVERIFY_MENTIONS(fine.result(), "Rows changed in sellers: 1. Documents rewritten: 10.");
        QCOMPARE(unsplit.exitCode(), 3);
        QVERIFY_MENTIONS(unsplit.messages(), "No script was written. It changes the key");
        QVERIFY(!QFile::exists(unsplit.filePath("paced.sql")));
        QCOMPARE(overwriting.exitCode(), 3);
        QVERIFY_MENTIONS(overwriting.messages(), "would overwrite");

        QCOMPARE(paced.exitCode(), 1);
        const QJsonObject report = paced.report();
        QCOMPARE(report["rows"], 3);
        QCOMPARE(report["documents"], 13);
        QCOMPARE(report["delay_s"], 2);
        QCOMPARE(report["paced"]["chunks"], 2);
        QCOMPARE(report["heaviest_keys"][0]["key"], "1");
        QCOMPARE(server.root().number("SELECT COUNT(*) FROM shop.sellers WHERE visits = 0"), 3);

        QFile script(paced.filePath("paced.sql"));
        QVERIFY(script.open(QIODevice::ReadOnly));
        QVERIFY(!script.permissions().testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
        const QByteArray sql = script.readAll();
        QVERIFY_MENTIONS(sql, "no longer one transaction");
        QVERIFY_MENTIONS(sql, "DO SLEEP(1.443);"); // Ten documents, at 77% of nine a second.
        QCOMPARE(MysqlClient(server, sql).errors(), "");
        QCOMPARE(server.root().number("SELECT COUNT(*) FROM shop.sellers WHERE visits = 1"), 3);
    }

    void anInterruptEndsAWaitingPlan()
    {
        lab::MysqlServer &server = m_servers.withShop(
            lab::Flavour::MariaDb, smallShopSql + "CREATE TABLE big SELECT seq n FROM seq_1_to_3000");
        LabCommand plan("plan", pipelineFileFor(server, ""),
                        {"--sql", "DELETE FROM sellers WHERE (SELECT SUM(a.n ^ b.n ^ c.n) FROM big a, big b, big c)"});
        const QString running =
            "SELECT MAX(id) FROM information_schema.PROCESSLIST WHERE user = 'monitor' AND info LIKE '%big c%'";
        QTRY_VERIFY_WITH_TIMEOUT(server.root().number(running) > 0, labPatienceMs);
        plan.sendSignal(SIGINT);
        QCOMPARE(plan.exitCode(), 3);
        QVERIFY_MENTIONS(plan.messages(), "Stopped before");
    }
};

JOINWATCH_SUITE(PlanTest)

} // namespace joinwatch::test

#include "plan_test.moc"
