#include "tests/integration/counting/counting_fixture.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace joinwatch;
using namespace joinwatch::test;
using lab::Flavour;

/// Random schemas and changes. The truth is what the server's own join says just before each statement.
class RandomSchemaTest : public QObject
{
    Q_OBJECT

    /// The values are five different keys. `spelling` turns one into a form that the foreign key may hold.
    struct KeyType
    {
        QString key;
        QString foreignKey;
        QStringList values;
        QString spelling = "%1";
    };

    struct Filler
    {
        QString type;
        QStringList values;
        QStringList filters; ///< Each is valid both in Alibaba's syntax and, but for null, in SQL.
    };

    static std::vector<KeyType> keyTypes(const lab::MysqlServer &server)
    {
        const QStringList words{"'abc'", "'Été'", "'o''b'", "'x y'", "''"};
        const QStringList times{"'2027-01-02 03:04:05.678'", "'1999-12-31 23:59:59'", "'2030-06-01'",
                                "'1971-01-01 00:00:00.001'", "'2027-01-02 03:04:05.679'"};
        std::vector<KeyType> types{
            {"TINYINT", "BIGINT", {"-128", "-1", "0", "1", "127"}},
            {"SMALLINT UNSIGNED", "MEDIUMINT", {"0", "1", "32768", "65535", "256"}},
            {"MEDIUMINT", "INT", {"-8388608", "-1", "0", "8388607", "65536"}},
            {"INT UNSIGNED", "INT UNSIGNED ZEROFILL", {"0", "1", "2147483648", "4294967295", "7"}},
            {"BIGINT UNSIGNED",
             "BIGINT UNSIGNED",
             {"0", "9223372036854775807", "9223372036854775808", "18446744073709551615", "5"}},
            {"BIGINT", "BIGINT", {"-9223372036854775808", "9223372036854775807", "9223372036854775806", "-1", "0"}},
            {"DECIMAL(30,11)",
             "DECIMAL(32,12)",
             {"0", "-0.00000000001", "1234567890123456789.5", "-1000000000", "10.25"}},
            {"DECIMAL(5,0)", "INT", {"0", "-99999", "99999", "10", "-1"}},
            {"DOUBLE", "DOUBLE", {"0", "-1.5", "0.25", "1e15", "3"}},
            {"VARCHAR(9)", "INT", {"0", "1", "20", "300", "-4"}},
            {"INT", "VARCHAR(9)", {"0", "1", "20", "300", "4"}, "CONCAT('0', %1)"},
            {"YEAR", "YEAR", {"0", "1901", "2000", "2027", "2155"}},
            {"BIT(12)", "BIT(12)", {"0", "1", "256", "4095", "255"}},
            {"VARCHAR(80) COLLATE utf8mb4_general_ci", "VARCHAR(20) COLLATE utf8mb4_general_ci", words,
             "CONCAT(UPPER(%1), ' ')"},
            {"CHAR(100) COLLATE utf8mb4_unicode_ci", "CHAR(9) COLLATE utf8mb4_unicode_ci", words,
             "REPLACE(%1, 'é', 'E')"},
            {"VARCHAR(9) COLLATE utf8mb4_bin", "VARCHAR(9) COLLATE utf8mb4_bin", words, "UPPER(%1)"},
            {"VARCHAR(9)", "VARCHAR(9)", words, "CONCAT(%1, ' ')"},
            {"VARCHAR(9) CHARSET latin1", "VARCHAR(9) CHARSET utf8mb4", words, "UPPER(%1)"},
            {"VARCHAR(9) CHARSET utf8mb4", "VARCHAR(9) CHARSET latin1", words, "UPPER(%1)"},
            {"VARCHAR(9) CHARSET gbk",
             "CHAR(9) CHARSET gbk",
             {"'北京'", "'上海'", "'a'", "'b'", "'廣州'"},
             "UPPER(%1)"},
            {"CHAR(9) CHARSET utf16", "VARCHAR(9) CHARSET utf16", words},
            {"BINARY(4)", "BINARY(4)", {"x'00000000'", "x'01000000'", "x'00000001'", "x'ff272000'", "x'61202020'"}},
            {"VARBINARY(300)", "VARBINARY(9)", {"x''", "x'00'", "x'0000'", "x'61'", "x'41'"}},
            {"ENUM('a','b''c','北','d,e','f')", "VARCHAR(9)", {"'a'", "'b''c'", "'北'", "'d,e'", "'f'"}},
            {"VARCHAR(9)", "ENUM('e','d','c','b','a')", {"'a'", "'b'", "'c'", "'d'", "'e'"}},
            {"SET('a','b','c')", "SET('a','b','c')", {"''", "'a'", "'a,c'", "'b'", "'a,b,c'"}},
            {"DATE", "DATE", {"'1000-01-01'", "'2027-01-02'", "'9999-12-31'", "'2024-02-29'", "'1970-01-01'"}},
            {"DATETIME(3)", "DATETIME(6)", times},
            {"TIMESTAMP(3) DEFAULT '2000-01-01'", "TIMESTAMP(4) NULL", times},
            {"TIME(1)", "TIME(5)", {"'-838:59:59'", "'-00:00:00.1'", "'00:00:00'", "'100:01:02.5'", "'-01:00:01.9'"}},
        };
        if (server.flavour() == Flavour::MariaDb) {
            types.push_back({"UUID",
                             "UUID",
                             {"'123e4567-e89b-12d3-a456-426655440000'", "'00000000-0000-0000-0000-000000000000'",
                              "'f47ac10b-58cc-4372-a567-0e02b2c3d479'", "'018f3a2b-7c4d-7e5f-8a6b-010203040500'",
                              "'6ccd780c-baba-1026-9564-5b8c656024db'"}});
            types.push_back(
                {"INET6", "INET6", {"'::'", "'::1'", "'2001:db8::'", "'2001:db8::ff00'", "'::ffff:192.0.2.1'"}});
        }
        return types;
    }

    static std::vector<Filler> fillers(const lab::MysqlServer &server)
    {
        std::vector<Filler> all{
            {"TINYINT UNSIGNED", {"0", "200"}, {">100", "=null", "!=null"}},
            {"BIGINT", {"-5", "9007199254740993", "9007199254740992"}, {"=9007199254740993", "<=-5"}},
            {"FLOAT", {"0.1", "-2e20"}, {">0.1", "<0"}},
            {"DOUBLE", {"0.1", "7"}, {"=0.1", "<>7"}},
            {"DECIMAL(40,18)", {"-1.5", "12345678.123456789"}, {">=-1.5", "=-1.50"}},
            {"BIT(1)", {"0", "1"}, {"=1"}},
            {"BIT(64)", {"0", "18446744073709551615"}, {}},
            {"DATE", {"'2026-01-31'", "'2026-02-01'"}, {">'2026-01-31 00:00:00'", "='2026-02-01'"}},
            {"DATETIME", {"'2026-01-31 10:00:00'", "'2020-01-01'"}, {">='2026-01-31 10:00:00'"}},
            {"DATETIME(5)", {"'2026-01-31 10:00:00.5'", "'2026-01-31 10:00:00'"}, {">'2026-01-31 10:00:00'"}},
            {"TIMESTAMP(2) NULL", {"'2026-01-31 10:00:00.25'", "'2001-01-01'"}, {"<'2026-01-31 10:00:00.25'"}},
            {"TIME", {"'-10:00:00'", "'100:00:00'", "'99:00:00'"}, {">'99:30:00'"}},
            {"TIME(6)", {"'00:00:00.000001'", "'-00:00:00.000001'"}, {}},
            {"YEAR", {"1999", "2027"}, {"<2000"}},
            {"CHAR(255)", {"'draft'", "'DRÄFT '", "'sale'"}, {"!='draft'", "='sale'"}},
            {"VARCHAR(20) COLLATE utf8mb4_bin", {"'draft'", "'Draft'", "'草稿'"}, {"!='draft'", "='草稿'"}},
            {"VARCHAR(300) CHARSET latin1", {"REPEAT('é', 300)", "'é'"}, {"='É'"}},
            {"BINARY(3)", {"x'00'", "x'ffffff'"}, {}},
            {"TINYTEXT", {"''", "'x'"}, {"!=''"}},
            {"BLOB", {"REPEAT('b', 300)", "''"}, {}},
            {"MEDIUMTEXT", {"REPEAT('m', 70000)", "'m'"}, {}},
            {"LONGBLOB", {"x'00'", "''"}, {}},
            {"ENUM('on','off')", {"'on'", "'off'"}, {"='ON'"}},
            {"SET('a','b','c','d','e','f','g','h','i')", {"'a,i'", "''"}, {}},
            {"JSON", {"'{\"a\": [1, 2]}'", "'null'"}, {"!=null"}},
            {"GEOMETRY", {"POINT(1, 2)", "LINESTRING(POINT(0, 0), POINT(1, 1))"}, {}},
        };
        if (server.flavour() == Flavour::MariaDb) {
            all.push_back({"VARCHAR(300) COMPRESSED", {"REPEAT('c', 300)", "'c'"}, {}});
            all.push_back({"INET4", {"'192.0.2.0'", "'192.0.2.1'"}, {"='192.0.2.0'"}});
        } else if (server.version() >= 90000) {
            all.push_back({"VECTOR(3)", {"STRING_TO_VECTOR('[1,2,3]')", "STRING_TO_VECTOR('[0]')"}, {}});
        }
        return all;
    }

    /// A table's filler columns, and a filter on one of them.
    struct Padding
    {
        std::vector<Filler> columns;
        QString filter;
        QString condition = "TRUE";
    };

    struct Secondary
    {
        QString name;
        std::vector<KeyType> parts;
        Padding padding;
        TableCounts truth;
    };

    LabServers m_servers;
    QRandomGenerator m_random;
    std::vector<Filler> m_fillers;
    std::vector<Secondary> m_secondaries;
    Padding m_itemPadding;
    TableCounts m_itemTruth;
    int m_nextItem = 1;

    template <typename List>
    auto pick(const List &list)
    {
        return list[m_random.bounded(static_cast<int>(list.size()))];
    }

    Padding makePadding(const QString &alias, size_t count, bool mayFilter)
    {
        Padding padding{.columns = m_fillers};
        std::shuffle(padding.columns.begin(), padding.columns.end(), m_random);
        padding.columns.resize(std::min(count, m_fillers.size()));
        if (mayFilter && !padding.columns[0].filters.isEmpty()) {
            padding.filter = "c0" + pick(padding.columns[0].filters);
            padding.condition =
                alias + '.' + QString(padding.filter).replace("!=null", " IS NOT NULL").replace("=null", " IS NULL");
        }
        return padding;
    }

    QString definition(const Padding &padding, QStringList columns)
    {
        for (size_t index = 0; index < padding.columns.size(); ++index) {
            columns.append(QString("c%1 %2").arg(index).arg(padding.columns[index].type));
        }
        std::shuffle(columns.begin(), columns.end(), m_random);
        return columns.join(", ");
    }

    QString assignments(const Padding &padding)
    {
        QString sql;
        for (size_t index = 0; index < padding.columns.size(); ++index) {
            sql += QString(", c%1 = %2")
                       .arg(index)
                       .arg(m_random.bounded(6) == 0 ? "NULL" : pick(padding.columns[index].values));
        }
        return sql;
    }

    /// Joins a form for each part of a key, in which $f is its column in items and $k its column in the table.
    static QString eachPart(const Secondary &table, const QString &separator,
                            const std::function<QString(size_t)> &form)
    {
        QStringList pieces;
        for (size_t part = 0; part < table.parts.size(); ++part) {
            pieces.append(form(part)
                              .replace("$f", QString("%1_%2").arg(table.name).arg(part))
                              .replace("$k", QString("k%1").arg(part)));
        }
        return pieces.join(separator);
    }

    QString foreignKeyAssignments()
    {
        QString sql;
        for (const Secondary &table : m_secondaries) {
            const int key = m_random.bounded(6);
            const bool respells = m_random.bounded(2) == 0;
            sql += ", " + eachPart(table, ", ", [&](size_t part) {
                       const KeyType &type = table.parts[part];
                       return "$f = "
                              + (key == 5   ? "NULL"
                                 : respells ? type.spelling.arg(type.values[key])
                                            : type.values[key]);
                   });
        }
        return sql;
    }

    void changeItem(lab::SqlClient &client)
    {
        const int action = m_random.bounded(4);
        const int id = action < 2 ? m_nextItem++ : m_random.bounded(m_nextItem);
        const QString row = QString(" WHERE id = %1").arg(id);
        const auto passes = [&] {
            return client.number("SELECT COUNT(*) FROM items i" + row + " AND " + m_itemPadding.condition) > 0;
        };
        const bool passedBefore = passes();
        const QString values = foreignKeyAssignments() + assignments(m_itemPadding);
        client.exec(action < 2    ? QString("INSERT INTO items SET v = 0, id = %1").arg(id) + values
                    : action == 2 ? "UPDATE items SET v = v + 1" + values + row
                                  : "DELETE FROM items" + row);
        (action < 2    ? m_itemTruth.inserts
         : action == 2 ? m_itemTruth.updates
                       : m_itemTruth.deletes) += passedBefore || passes();
    }

    void changeSecondary(lab::SqlClient &client, Secondary &table, int key)
    {
        const QString row = QString(" WHERE s.slot = %1").arg(key);
        const QString join = "SELECT COUNT(*) FROM items i JOIN " + table.name + " s ON "
                             + eachPart(table, " AND ", [](size_t) { return QString("i.$f = s.$k"); }) + row + " AND "
                             + m_itemPadding.condition;
        const auto passes = [&] {
            return client.number("SELECT COUNT(*) FROM " + table.name + " s" + row + " AND " + table.padding.condition)
                   > 0;
        };

        const bool exists = client.number("SELECT COUNT(*) FROM " + table.name + " s" + row) > 0;
        const bool deletes = exists && m_random.bounded(4) == 0;
        const bool passedBefore = passes();
        const qint64 fanoutBefore = client.number(join);
        if (!exists) {
            client.exec(QString("INSERT INTO %1 SET v = 0, slot = %2, ").arg(table.name).arg(key)
                        + eachPart(table, ", ", [&](size_t part) { return "$k = " + table.parts[part].values[key]; })
                        + assignments(table.padding));
        } else {
            client.exec(deletes ? "DELETE s FROM " + table.name + " s" + row
                                : "UPDATE " + table.name + " s SET v = v + 1" + assignments(table.padding) + row);
        }
        if (passedBefore || passes()) {
            ++(!exists ? table.truth.inserts : deletes ? table.truth.deletes : table.truth.updates);
            table.truth.triggered += exists ? fanoutBefore : client.number(join);
        }
    }

    /// Returns the pipeline's tables.
    QString createTables(lab::SqlClient &client)
    {
        QStringList itemColumns{"id INT", "v INT"};
        QString indexes;
        QString toml;
        for (const Secondary &table : m_secondaries) {
            const auto names = [&](const QString &form) {
                return eachPart(table, ", ", [&](size_t) { return form; });
            };
            const QString keys = eachPart(table, ";", [&](size_t part) { return "$k " + table.parts[part].key; });
            client.exec("CREATE TABLE " + table.name + " ("
                        + definition(table.padding, keys.split(';') << "v INT" << "slot INT") + ", PRIMARY KEY ("
                        + names("$k") + "))");
            itemColumns +=
                eachPart(table, ";", [&](size_t part) { return "$f " + table.parts[part].foreignKey; }).split(';');
            indexes += ", KEY (" + names("$f") + ')';
            toml += QString("[[secondary]]\ntable = '%1'\nforeign_key = [%2]\nfilter = \"%3\"\n")
                        .arg(table.name, names("'$f'"), table.padding.filter);
        }
        client.exec("CREATE TABLE items (" + definition(m_itemPadding, itemColumns) + ", PRIMARY KEY (id)" + indexes
                    + ')');
        return QString("census = true\n[primary]\ntable = 'items'\nfilter = \"%1\"\n").arg(m_itemPadding.filter) + toml;
    }

private slots:
    void initTestCase_data() { lab::addFlavourRows(); }

    void countsEqualTheServersOwnJoin_data()
    {
        QTest::addColumn<int>("seed");
        const int seeds = std::max(qEnvironmentVariableIntValue("JOINWATCH_SEEDS"), 4);
        for (int seed = 0; seed < seeds; ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    void countsEqualTheServersOwnJoin()
    {
        QFETCH_GLOBAL(Flavour, flavour);
        QFETCH(int, seed);
        LAB_REQUIRE_MYSQL(flavour);
        auto &server = m_servers.withShop(flavour, "DO 0");
        const bool logsNames = seed % 2 == 1 && server.version() >= 80001;
        if (server.version() >= 80001) {
            server.root().exec(QString("SET GLOBAL binlog_row_metadata = ") + (logsNames ? "FULL" : "MINIMAL"));
        }
        m_random.seed(seed);
        m_fillers = fillers(server);
        m_itemPadding = makePadding("i", m_fillers.size(), seed % 4 != 0);
        m_itemTruth = {};
        m_secondaries.clear();

        // Any four seeds in a row take every type of key alone, and some in pairs.
        const std::vector<KeyType> types = keyTypes(server);
        for (size_t index = seed % 4; index < types.size(); index += 4) {
            m_secondaries.push_back(
                {QString("s%1").arg(index), {types[index]}, makePadding("s", 5, m_random.bounded(2) == 0)});
        }
        m_secondaries.push_back({"pair", {pick(types), pick(types)}, makePadding("s", 5, true)});

        lab::SqlClient client = server.connect("shop");
        const QString toml = createTables(client);
        forgetBinlog(server);
        for (int round = 0; round < 12; ++round) {
            client.exec("BEGIN");
            for (int item = 0; item < 8; ++item) {
                changeItem(client);
            }
            for (Secondary &table : m_secondaries) {
                changeSecondary(client, table, round % 5);
            }
            client.exec("COMMIT");
        }

        // A watch does not wait for a census that looks slow, as any does on a busy machine.
        Counted counted(server, toml, {.liveFor = Seconds(0), .longestWaitForCensus = std::chrono::hours(1)});
        counted.waitUntilFinished();
        VERIFY_EXACT(counted);
        QCOMPARE(counted.counts("items"), m_itemTruth);
        for (int role = 1; const Secondary &table : m_secondaries) {
            const QString about = QString("%1 from %2, filter %3 on %4: %5, not %6 triggered")
                                      .arg(table.parts[0].key, table.parts[0].foreignKey, table.padding.filter,
                                           table.padding.columns[0].type, counted.summary(table.name))
                                      .arg(table.truth.triggered);
            QVERIFY2(counted.counts(table.name) == table.truth, qPrintable(about));
            const std::optional<Census> &census = counted.observation().censuses[role++];
            QVERIFY2(census && census->finished, qPrintable(about));
        }
    }
};

JOINWATCH_SUITE(RandomSchemaTest)
#include "random_schema_test.moc"
