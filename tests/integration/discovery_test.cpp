#include "app/mysql/connection.h"
#include "app/setup/discovery.h"
#include "tests/lab/require.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"

namespace joinwatch::test {

/// What the set-up dialog learns of a schema, through an account with SELECT alone.
class DiscoveryTest : public QObject
{
    Q_OBJECT

    static Login loginTo(const lab::MysqlServer &server)
    {
        return {.socket = server.socketPath(),
                .user = lab::MysqlServer::monitorUser,
                .password = lab::MysqlServer::monitorPassword,
                .tls = TlsMode::Off};
    }

    static qint64 statementsOf(Connection &connection)
    {
        return connection.rows("SHOW SESSION STATUS LIKE 'Questions'").at(0).at(1).toLongLong();
    }

private slots:
    void keysKeepTheOrderOfTheirColumns_data() { lab::addFlavourRows(); }
    void keysKeepTheOrderOfTheirColumns()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        server.root().exec(R"(
            CREATE DATABASE crm; CREATE TABLE crm.regions (id INT PRIMARY KEY);
            CREATE DATABASE shop; USE shop;
            CREATE TABLE sellers (code INT, country INT, PRIMARY KEY (country, code));
            CREATE TABLE `商品` (id INT PRIMARY KEY, seller INT, land INT, home INT UNIQUE,
                CONSTRAINT a FOREIGN KEY (land, seller) REFERENCES sellers (country, code),
                CONSTRAINT b FOREIGN KEY (home) REFERENCES crm.regions (id));
            CREATE VIEW report AS SELECT 1)");
        Connection connection(loginTo(server));

        const SchemaOutline schema = outlineSchema(connection, "shop");

        QCOMPARE(schema.size(), 2);
        QCOMPARE(schema[0].primaryKey, QStringList({"country", "code"}));
        const TableOutline &items = schema[1];
        QCOMPARE(items.name, "商品");
        QCOMPARE(items.columns, QStringList({"id", "seller", "land", "home"}));
        QCOMPARE(items.primaryKey, QStringList{"id"});
        QCOMPARE(items.foreignKeys.size(), 2);
        QCOMPARE(items.foreignKeys[0].columns, QStringList({"land", "seller"}));
        QCOMPARE(items.foreignKeys[0].table, "sellers");
        QCOMPARE(items.foreignKeys[0].key, QStringList({"country", "code"}));
        QCOMPARE(items.foreignKeys[1].table, "crm.regions");
    }

    void aJoinThatDoesNotFitHidesOnlyThoseBelowItAndCostsNoMoreQueries()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        server.root().exec("CREATE DATABASE shop; CREATE TABLE shop.items (id INT PRIMARY KEY, side INT);"
                           "CREATE TABLE shop.sides (id INT PRIMARY KEY)");
        Pipeline pipeline{.mysql = {.database = "shop"},
                          .roles = {{.table = "items"},
                                    {.table = "sides", .parent = 0, .foreignKey = {"side"}},
                                    {.table = "sides", .alias = "below", .parent = 1, .foreignKey = {"id"}},
                                    {.table = "sides", .alias = "beside", .parent = 0, .foreignKey = {"id"}}}};
        Connection connection(loginTo(server));
        const qint64 atStart = statementsOf(connection);
        measureJoins(connection, pipeline);
        const qint64 afterSound = statementsOf(connection);

        pipeline.roles[1].foreignKey = QStringList{"mistyped"};
        const std::vector<JoinFacts> facts = measureJoins(connection, pipeline);

        QVERIFY_MENTIONS(facts.at(1).problem, "mistyped");
        QCOMPARE(facts.at(2).problem, facts.at(1).problem);
        QVERIFY(facts.at(3).problem.isEmpty() && facts.at(3).indexed);
        QCOMPARE_LE(statementsOf(connection) - afterSound, afterSound - atStart);
    }

    void aSampleLooksFromTheSideThatRefers_data() { lab::addFlavourRows(); }
    void aSampleLooksFromTheSideThatRefers()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        server.root().exec(R"(
            CREATE DATABASE shop; USE shop;
            CREATE TABLE items (id INT PRIMARY KEY, brand INT);
            INSERT INTO items VALUES (1, 7), (2, 7), (3, 8), (4, 0), (5, NULL);
            CREATE TABLE brands (id INT PRIMARY KEY, loose INT); INSERT INTO brands VALUES (7, 7), (9, 9), (10, 10);
            CREATE TABLE skus (item INT); INSERT INTO skus VALUES (1), (1), (2), (6);
            CREATE TABLE details (item INT PRIMARY KEY); INSERT INTO details VALUES (2);
            CREATE TABLE unused (item INT PRIMARY KEY))");
        const Pipeline pipeline{.mysql = {.database = "shop"},
                                .roles = {{.table = "items"},
                                          {.table = "brands", .parent = 0, .foreignKey = {"brand"}},
                                          {.table = "skus", .key = {"item"}, .parent = 0, .foreignKey = {"id"}},
                                          {.table = "details", .parent = 0, .foreignKey = {"id"}},
                                          {.table = "items", .parent = 3, .foreignKey = {"item"}},
                                          {.table = "unused", .parent = 0, .foreignKey = {"id"}},
                                          {.table = "items", .parent = 5, .foreignKey = {"item"}},
                                          {.table = "brands", .key = {"loose"}, .parent = 0, .foreignKey = {"brand"}}}};
        Connection connection(loginTo(server));

        QStringList samples;
        for (const JoinFacts &facts : measureJoins(connection, pipeline)) {
            samples.append(QString("%1/%2").arg(facts.sample.found).arg(facts.sample.values));
        }

        QCOMPARE(samples, QStringList({"0/0", "1/2", "2/3", "1/1", "1/1", "0/0", "0/0", "0/0"}));
    }

    void theLimitOnShardsDoesNotKeepADatabaseFromBeingListed()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb, {"--sync-frm=OFF"});
        server.root().exec("SET sql_log_bin = 0; CREATE DATABASE shop");
        for (int shard = 0; shard < 4097; ++shard) {
            server.root().exec(QString("CREATE TABLE shop.items_%1 (id INT PRIMARY KEY) ENGINE = MEMORY").arg(shard));
        }
        Connection connection(loginTo(server));

        QCOMPARE(outlineSchema(connection, "shop").at(0).shards, 4097);
        const Pipeline pipeline{.mysql = {.database = "shop"}, .roles = {{.table = "items_*"}}};
        QVERIFY_MENTIONS(measureJoins(connection, pipeline).at(0).problem, "more than 4096 tables");
    }
};

JOINWATCH_SUITE(DiscoveryTest)

} // namespace joinwatch::test

#include "discovery_test.moc"
