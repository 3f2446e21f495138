#include "tests/integration/plan/plan_fixture.h"
#include "tests/lab/machine.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

namespace joinwatch::test {

/// Random statements on random pipelines. Each is priced on the database `other` and its script run there, while the
/// statement itself is run on the twin `shop`, and counted from the binlog.
class PlanRandomTest : public QObject
{
    Q_OBJECT

    /// In the patterns, $ stands for the table's name in the statement, and # for a small random number.
    struct Table
    {
        QString name;
        QString columns;
        QString values; ///< Of row n.
        int rows;
        QString order; ///< Total.
        QStringList conditions;
        QStringList assignments;
        QStringList joins;
    };

    static Table itemsShard(const QString &name, int firstId)
    {
        return {name,
                "id INT PRIMARY KEY, seller_id INT, buyer_id INT, owner_id INT, brand VARCHAR(9), price DECIMAL(8, 2),"
                " state ENUM('draft', 'live', 'sale'), KEY (seller_id), KEY (buyer_id), KEY (owner_id), KEY (brand)",
                QString("n + %1, NULLIF(FLOOR(POW(RAND(#), 2) * 45), 3), n % 13, FLOOR(RAND(#) * 22),"
                        " CONCAT(IF(n % 2, 'B', 'b'), n % 17), n % 9 + 0.25, 1 + n % 3")
                    .arg(firstId),
                120,
                "price DESC, id",
                {"$.id % 9 > #", "$.state <> 'draft'", "$.price BETWEEN # AND 7.25", "$.seller_id IS NULL",
                 "$.brand LIKE 'b1%'", "$.id IN (SELECT item_id FROM item_tags WHERE weight > #)"},
                {"$.price = $.price * 1.001", "$.state = 'sale'", "$.state = 1", "$.seller_id = # + 1",
                 "$.brand = UPPER($.brand)", "$.price = DEFAULT"},
                {"JOIN sellers j ON j.id = $.seller_id AND j.level > 1", "JOIN item_tags j ON j.item_id = $.id"}};
    }

    static std::vector<Table> tables()
    {
        return {
            itemsShard("items_0", 0),
            itemsShard("items_1", 120),
            {"sellers",
             "id INT PRIMARY KEY, region_id INT, name CHAR(12), level TINYINT, seen DATETIME, KEY (region_id)",
             "n, n % 7, CONCAT('s', n % 5), FLOOR(RAND(#) * 5), '2027-01-01' + INTERVAL n % 3 DAY",
             40,
             "level, id DESC",
             {"$.level >= 2", "$.id > # * 3", "$.name IN ('S1', 's2', 'it''s; --')", "$.seen < '2027-01-03'",
              "EXISTS (SELECT 1 FROM items_0 i WHERE i.seller_id = $.id AND i.price > #)",
              "$.level > (SELECT AVG(level) FROM sellers)"},
             {"$.level = 2", "$.level = ($.level + 1) % 5", "$.level = $.level + 0.4", "$.name = 's1  '",
              "$.name = CONCAT('s', $.level)", "$.region_id = #", "$.region_id = level + 1", "$.seen = '2027-1-2'",
              "$.id = $.id + 100", "$.name = 'é\\\\;'"},
             {"JOIN regions j ON j.id = $.region_id", "JOIN items_1 j ON j.seller_id = $.id AND j.state = 'live'",
              "JOIN (SELECT seller_id FROM items_0 GROUP BY seller_id HAVING COUNT(*) > 1) j ON j.seller_id = $.id"}},
            {"regions",
             "id INT PRIMARY KEY, is_open BOOL, tax DOUBLE",
             "n, n % 4 > 0, n / 4",
             6,
             "id",
             {"$.id <> #", "$.is_open", "$.tax > 0.5"},
             {"$.is_open = NOT $.is_open", "$.tax = 0.5", "$.is_open = TRUE"},
             {"LEFT JOIN sellers j ON j.region_id = $.id"}},
            {"users",
             "id BIGINT UNSIGNED PRIMARY KEY, points INT",
             "n, n % 4",
             20,
             "points, id",
             {"$.points < 3", "$.id NOT IN (#, #, 11)", "NOT EXISTS (SELECT * FROM items_1 i WHERE i.buyer_id = $.id)"},
             {"$.points = 1", "$.points = (SELECT COUNT(*) FROM items_0 i WHERE i.owner_id = $.id)", "$.points = NULL"},
             {"RIGHT JOIN items_0 j ON j.owner_id = $.id", "JOIN users j ON j.id = $.id + 1"}},
            {"brands",
             "code VARCHAR(9) PRIMARY KEY, title VARCHAR(20) CHARSET latin1",
             "CONCAT('b', n), CONCAT('É', n % 3)",
             15,
             "code",
             {"$.code > 'B1'", "$.title <> 'é1'", "LENGTH($.code) = 2"},
             {"$.title = 'É1'", "$.title = LOWER($.title)", "$.code = UPPER($.code)"},
             {"JOIN items_0 j ON j.brand = $.code AND j.price > 6"}},
            {"item_tags",
             "item_id INT, tag_id INT, weight INT, PRIMARY KEY (item_id, tag_id), KEY (tag_id)",
             "n DIV 3 * 3 + 1, n % 10, FLOOR(RAND(#) * 10)",
             200,
             "weight, tag_id, item_id",
             {"$.weight < #", "$.tag_id IN (#, #, #)", "($.item_id, $.tag_id) > (100, 4)"},
             {"$.weight = #", "$.weight = 9 - $.weight", "$.item_id = $.item_id + 1"},
             {"JOIN tags j ON j.id = $.tag_id AND j.label > 't1'"}},
            {"tags",
             "id INT PRIMARY KEY, label VARCHAR(9)",
             "n, CONCAT('t', n % 4)",
             9,
             "label, id",
             {"$.id > #", "$.label REGEXP '[12]'"},
             {"$.label = 't1'", "$.label = CASE WHEN $.id % 2 THEN 't3' ELSE $.label END"},
             {"JOIN item_tags j ON j.tag_id = $.id AND j.weight = #"}},
            {"notes",
             "id INT PRIMARY KEY, body TEXT",
             "n, REPEAT('x', n)",
             30,
             "id",
             {"$.id % 3 = 1", "$.id > #"},
             {"$.body = 'x'"},
             {"JOIN users j USING (id)"}},
        };
    }

    QString any(const QStringList &choices) { return choices[m_dice.bounded(static_cast<int>(choices.size()))]; }
    bool oneIn(int count) { return m_dice.bounded(count) == 0; }

    QString withNumbers(QString pattern)
    {
        for (qsizetype place = 0; (place = pattern.indexOf(u'#')) >= 0;) {
            pattern.replace(place, 1, QString::number(m_dice.bounded(9)));
        }
        return pattern;
    }

    QString randomPipeline()
    {
        const auto sometimes = [this](const QString &line) {
            return oneIn(2) ? line + u'\n' : QString();
        };
        const auto join = [&](const QString &table, const QString &foreignKey) {
            return QString("[[secondary]]\ntable = '%1'\nforeign_key = '%2'\n").arg(table, foreignKey);
        };
        QString toml = QString("[primary]\ntable = '%1'\n").arg(any({"items_0", "items_*"}));
        toml += sometimes("filter = \"state IN ('live', 'sale')\"");
        toml += join("sellers", "seller_id") + sometimes("filter = 'level > 0'");
        toml += sometimes("inner = true");
        toml += join("regions", "region_id") + "parent = 'sellers'\n" + sometimes("filter = 'is_open = 1'");
        toml += sometimes("inner = true");
        toml += join("users", "buyer_id") + "alias = 'buyer'\n" + sometimes("filter = 'points != null'");
        toml += join("users", "owner_id") + "alias = 'owner'\n" + join("brands", "brand");
        toml += join("item_tags", "id") + "key = 'item_id'\n" + sometimes("filter = 'weight >= 2'");
        return toml + join("tags", "tag_id") + "parent = 'item_tags'\n" + sometimes("inner = true");
    }

    QString randomStatement(const Table &table)
    {
        const bool deletes = oneIn(4);
        const bool joins = oneIn(3);
        // MariaDB takes no alias in a DELETE from one table.
        const bool hasAlias = oneIn(2) && (joins || !deletes);
        const QString from = table.name + (hasAlias ? " AS x " : " ") + (joins ? any(table.joins) : QString());
        QStringList assignments{any(table.assignments)};
        if (!joins && oneIn(2)) {
            assignments.append(any(table.assignments));
        }
        QString sql = deletes ? (joins ? "DELETE $ FROM " : "DELETE FROM ") + from
                              : "UPDATE " + from + " SET " + assignments.join(", ");
        if (deletes || !oneIn(6)) {
            sql += " WHERE " + any(table.conditions);
            if (oneIn(2)) {
                sql += any({" AND ", " OR ", " AND NOT "});
                sql += any(table.conditions);
            }
        }
        if (!joins && oneIn(4)) {
            sql += " ORDER BY " + table.order + " LIMIT 1#";
        }
        return withNumbers(sql).replace(u'$', hasAlias ? "x" : table.name);
    }

    static QString checksumsOf(lab::MysqlServer &server, const QString &database)
    {
        QStringList sums;
        for (const Table &table : tables()) {
            sums.append(server.root().rows("CHECKSUM TABLE " + database + u'.' + table.name + " EXTENDED").at(0).at(1));
        }
        return sums.join(u' ');
    }

    lab::MysqlServer &serverWithTwins(lab::Flavour flavour)
    {
        QString sql = "CREATE DATABASE other;";
        for (const Table &table : tables()) {
            sql += QString("CREATE TABLE %1 (%2); INSERT INTO %1 SELECT %3 FROM %4;"
                           "CREATE TABLE other.%1 LIKE %1; INSERT INTO other.%1 SELECT * FROM %1;")
                       .arg(table.name, table.columns, withNumbers(table.values), numbersSql(table.rows));
        }
        return m_servers.withShop(flavour, sql);
    }

    /// False if the server itself refuses it, as for a duplicate key.
    static bool runs(lab::MysqlServer &server, const QString &statement)
    {
        try {
            server.root().exec("USE shop; BEGIN;" + statement + "; ROLLBACK");
            return true;
        } catch (const lab::LabError &) {
            server.root().exec("ROLLBACK");
            return false;
        }
    }

    void check(lab::MysqlServer &server, const QString &pipeline, const QString &statement)
    {
        const std::shared_ptr<const Price> price = priceOn(server, pipeline, statement, "other");
        server.resetBinlog();
        const qint64 changed = server.root().exec("USE shop;" + statement);
        Counted counted(server, pipeline, Counted::lookBack());
        if (price->whyNotSplit.isEmpty()) {
            const QByteArray script = hastyScriptOf(price);
            QCOMPARE(MysqlClient(server, script).errors(), "");
            m_split += script.contains("Chunk 2.") ? 1 : 0;
        } else {
            server.root().exec("USE other;" + statement);
        }
        QCOMPARE(checksumsOf(server, "other"), checksumsOf(server, "shop"));

        const Timeline &timeline = counted.waitUntilFinished().timeline();
        const auto sumOf = [&timeline](Metric metric) {
            return static_cast<double>(timeline.sum({metric}, Counted::always()));
        };
        QCOMPARE(price->rows, changed);
        QCOMPARE(price->work.combined, sumOf(Metric::Rows));
        if (price->basis == Basis::Measured && counted.quality() == Quality::Measured) {
            QCOMPARE(documentsOf(price->work), sumOf(Metric::Demand));
            ++m_exact;
        }
    }

    LabServers m_servers;
    QRandomGenerator m_dice;
    int m_exact = 0;
    int m_split = 0;

private slots:
    void pricesAndScriptsAgreeWithTheStatement_data() { lab::addFlavourRows(); }
    void pricesAndScriptsAgreeWithTheStatement()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const int firstSeed = qEnvironmentVariableIntValue("JOINWATCH_FIRST_SEED") + 1000 * static_cast<int>(flavour);
        const int seeds = std::max(qEnvironmentVariableIntValue("JOINWATCH_SEEDS"), 2);
        int statements = m_exact = m_split = 0;
        for (int seed = firstSeed; seed < firstSeed + seeds; ++seed) {
            m_dice.seed(seed);
            lab::MysqlServer &server = serverWithTwins(flavour);
            const QString pipeline = randomPipeline();
            std::vector<Table> order = tables();
            std::ranges::shuffle(order, m_dice);
            for (const Table &table : order) {
                if (const QString statement = randomStatement(table); runs(server, statement)) {
                    check(server, pipeline, statement);
                    QVERIFY2(!QTest::currentTestFailed(),
                             qPrintable(QString("Seed %1: ").arg(seed) + statement + u'\n' + pipeline));
                    ++statements;
                }
            }
        }
        qInfo("%d statements, %d with exact documents, %d in several chunks", statements, m_exact, m_split);
        QVERIFY(m_exact > statements * 3 / 4 && m_split > statements / 4);
    }
};

JOINWATCH_SUITE(PlanRandomTest)

} // namespace joinwatch::test

#include "plan_random_test.moc"
