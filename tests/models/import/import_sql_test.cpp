#include "models/pipeline/filter.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/support/error_message.h"
#include "tests/support/sample_catalog.h"
#include "tests/support/suite.h"

namespace joinwatch::test {
namespace {

const QByteArray itemsWithSellers = "SELECT i.id, s.name FROM items i\nLEFT JOIN sellers s ON s.id = i.seller_id\n";

const QByteArray canalMapping = "dataSourceKey: defaultDS\n"
                                "password: Tr0ub4dor\n"
                                "esMapping:\n"
                                "  _index: goods\n"
                                "  _id: id\n"
                                "  sql: \"select i.id, i.title as Name, i.price\n"
                                "        from items i\n"
                                "\n"
                                "        where i.title like \\\"a%\\\" and i.state = 'live'\"\n"
                                "  skips: [price]\n";

const QByteArray logstashPipeline =
    "input { jdbc {\n"
    "  jdbc_connection_string => 'jdbc:mysql://app:Tr0ub4dor@db:3306/shop?password=Tr0ub4dor'\n"
    "  jdbc_password => \"Tr0ub4dor\" # Tr0ub4dor\n"
    "  parameters => { \"wanted\" => \"live\" \"key\" => \"Tr0ub4dor\" }\n"
    "  statement => \"SELECT i.id, s.name AS Seller, AES_DECRYPT(i.title, :key) AS title FROM items i\n"
    "    JOIN sellers s ON s.id = i.seller_id\n"
    "    WHERE i.state = :wanted AND i.updated_at > :sql_last_value AND i.updated_at < NOW()\"\n"
    "} }\n"
    "output { elasticsearch { hosts => ['https://app:Tr0ub4dor@search'] password => 'Tr0ub4dor'\n"
    "  index => 'goods-%{+YYYY}' document_id => 'g%{id}' } }\n";

QString tablesIn(const ImportedLayout &layout)
{
    const QString file = writePipeline(layout.pipeline);
    return file.sliced(file.indexOf("[primary]")).remove('"').simplified();
}

QString importRefusalOf(const QByteArray &file)
{
    return errorMessageOf([&] { importSample(file); });
}

} // namespace

/// What an import says. That its pipelines count right is tested on a server, in integration/import_layouts.
class ImportSqlTest : public QObject
{
    Q_OBJECT

private slots:
    void namesFieldsAndLeavesExpressionsUncompared()
    {
        const ImportedLayout layout = importSample(
            "SELECT i.id AS _id, title AS name, price * 100 AS cents, GROUP_CONCAT(t.label ORDER BY x.added) AS tags"
            " FROM items i LEFT JOIN (item_tags x JOIN tags t ON t.id = x.tag_id) ON x.item_id = i.id GROUP BY i.id");
        QCOMPARE(tablesIn(layout),
                 "[primary] table = items columns = [title, price] not_compared = price fields = { title = name } "
                 "[[secondary]] table = item_tags key = item_id columns = added not_compared = added foreign_key = id "
                 "[[secondary]] table = tags columns = label fields = { label = tags } foreign_key = tag_id "
                 "inner = true parent = item_tags");
        QCOMPARE(layout.notes, QStringList());
    }

    void turnsConditionsIntoAFilter_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::newRow("5 < price") << "price>5";
        QTest::newRow("NOT price >= -1.5") << "price<-1.5";
        QTest::newRow("price BETWEEN 1 AND 2") << "price>=1,price<=2";
        QTest::newRow("state = 'a' OR state IN ('b', 'it''s')") << "state in ('a','b','it''s')";
        QTest::newRow("NOT (state IN (1, 2))") << "state!=1,state!=2";
        QTest::newRow("!ISNULL(state) && price") << "state!=null,price!=0";
        QTest::newRow("state = b'10' AND TRUE") << "state=2";
        for (const char *other : {"state = NULL", "state = 1 OR price = 1", "state = 1 OR state > 5", "state = price",
                                  "NOT state <=> 1", "state NOT IN (1, NULL)", "price + 1 = 2", "state = ?", "1 = 0"}) {
            QTest::newRow(other) << "";
        }
    }
    void turnsConditionsIntoAFilter()
    {
        QFETCH(QString, filter);
        const QByteArray condition = QTest::currentDataTag();
        const ImportedLayout layout = importSample("SELECT id FROM items\nWHERE " + condition);
        QCOMPARE(writeFilter(layout.pipeline.primary().filter), filter);
        QCOMPARE(layout.notes.size(), filter.isEmpty() ? 1 : 0);
        QVERIFY(!filter.isEmpty() || (layout.notes[0].startsWith("Line 2: ") && layout.notes[0].endsWith(condition)));
    }

    void keepsWhatItCannotSayAsAComment_data()
    {
        QTest::addColumn<QByteArray>("thirdLine");
        QTest::addColumn<QString>("quoted");
        const auto row = [](const char *start, const char *quoted, const char *end = "") {
            QTest::newRow(quoted) << QByteArray(start) + quoted + end << quoted;
        };
        row("AND ", "i.state = 1");
        row("WHERE ", "s.name IS NULL");
        row("WHERE ", "NOT EXISTS (SELECT 1 FROM item_tags WHERE item_id = i.id)");
        row("WHERE ", "i.updated_at > NOW() - INTERVAL 1 DAY");
        row("LEFT JOIN ", "tags t", " ON FIND_IN_SET(t.id, i.title)");
        row("GROUP BY i.id HAVING ", "COUNT(*) > 1");
        row("UNION ALL ", "SELECT id, label FROM tags");
        row("", "LIMIT 10");
        row("WHERE 1 = ", "is_listed(i.id)");
    }
    void keepsWhatItCannotSayAsAComment()
    {
        QFETCH(QByteArray, thirdLine);
        QFETCH(QString, quoted);
        const ImportedLayout layout = importSample(itemsWithSellers + thirdLine);
        const QString file = fileOf(layout);
        QVERIFY2(file.split('\n').filter("# Line 3: ").join('\n').contains(": " + quoted), qPrintable(file));
        QCOMPARE(parsePipeline(file.toUtf8(), {}), layout.pipeline);
        QVERIFY(layout.pipeline.primary().filter.empty() && !layout.pipeline.roles[1].inner);
    }

    void noTextOfTheSqlLeavesItsComment()
    {
        const ImportedLayout layout = importSample("SELECT id FROM items WHERE title LIKE '\n[limits]\nfanout = 1\n\x01"
                                                   + QByteArray(5000, '.') + "'");
        QCOMPARE(parsePipeline(fileOf(layout), {}), layout.pipeline);
    }

    void leavesOutAListTooLongForAFilter()
    {
        const ImportedLayout layout =
            importSample("SELECT id FROM items WHERE id IN (0" + QByteArray(", 1").repeated(1000) + ")");
        QVERIFY(layout.pipeline.primary().filter.empty());
        QVERIFY(layout.notes.value(0).endsWith(u'…'));
    }

    void looksThroughAView()
    {
        const ImportedLayout layout = importSample("SELECT id, name FROM cheap");
        QCOMPARE(layout.pipeline.primary().fieldOf("title"), "name");
        QVERIFY(layout.notes.value(0).startsWith("View cheap: "));
    }

    void readsTheFormOfTheId_data()
    {
        QTest::addColumn<QString>("primary");
        QTest::newRow("CAST(i.id AS CHAR)") << "table = items columns = title [[";
        QTest::newRow("CONCAT('item ', x.item_id)") << "table = items columns = title id_prefix = item [[";
        QTest::newRow("CONCAT(i.id, x.tag_id)") << "table = item_tags columns = [item_id, tag_id] id_separator = [[";
        QTest::newRow("CONCAT_WS(':', 't', tag_id, i.id)") << "table = item_tags key = [tag_id, item_id] columns = "
                                                              "[tag_id, item_id] id_prefix = t: id_separator = : [[";
    }
    void readsTheFormOfTheId()
    {
        QFETCH(QString, primary);
        const ImportedLayout layout =
            importSample("SELECT " + QByteArray(QTest::currentDataTag())
                         + " AS _id, title FROM items i JOIN item_tags x ON x.item_id = i.id");
        QVERIFY_MENTIONS(tablesIn(layout), "[primary] " + primary);
        QCOMPARE(layout.notes, QStringList());
    }

    void saysWhenTheIdIsOfAnotherForm()
    {
        QVERIFY_MENTIONS(importSample("SELECT MD5(id) _id FROM items").notes.value(0), "The id is not");
        QVERIFY_MENTIONS(importSample("SELECT CONCAT(id, 'x') _id FROM items").notes.value(0), "The id is not");
        QVERIFY_MENTIONS(importSample("SELECT state FROM items GROUP BY state").notes.value(0), "not one row");
    }

    void warnsOfEachTableThatACursorMisses_data()
    {
        QTest::addColumn<QStringList>("tables");
        QTest::newRow("i.updated_at > :sql_last_value") << QStringList{"sellers s"};
        QTest::newRow("s.updated_at >= '${last}'") << QStringList{"items i"};
        QTest::newRow("i.id > ?") << QStringList{"items i", "sellers s"};
        QTest::newRow("GREATEST(i.updated_at, s.updated_at) > ?") << QStringList();
        QTest::newRow("i.updated_at > ? AND s.open > 0") << QStringList{"sellers s"};
        QTest::newRow("i.updated_at > ? OR s.id IN (SELECT id FROM sellers WHERE updated_at > ?)") << QStringList();
    }
    void warnsOfEachTableThatACursorMisses()
    {
        QFETCH(QStringList, tables);
        const ImportedLayout layout = importSample(itemsWithSellers + "WHERE " + QTest::currentDataTag());
        QStringList warned;
        for (const QString &note : layout.notes.filter("Warning")) {
            warned.append(note.section(": ", -1));
        }
        QCOMPARE(warned, tables);
        QCOMPARE(layout.pipeline.roles.size(), 2);
    }

    void readsACanalMappingWithItsLines()
    {
        const ImportedLayout layout = importSample(canalMapping);
        QCOMPARE(tablesIn(layout),
                 "[primary] table = items filter = state='live' columns = title fields = { title = Name }");
        QVERIFY(layout.notes.value(0).startsWith("Line 9: "));
        QCOMPARE(layout.index, "goods");
    }

    void readsALogstashInput()
    {
        const ImportedLayout layout = importSample(logstashPipeline, {});
        QCOMPARE(layout.pipeline.mysql.database, "shop");
        QCOMPARE(layout.index, "goods-*");
        QVERIFY_MENTIONS(tablesIn(layout),
                         "filter = state='live' columns = [id, title] not_compared = title id_prefix = g");
        QCOMPARE(layout.pipeline.roles.at(1).fieldOf("name"), "seller");
        QCOMPARE(layout.notes.size(), 2);
        QVERIFY(layout.notes[1].startsWith("Line 6: Warning"));

        const QStringList notes = importSample("jdbc { statement_filepath => 'a.sql' }").notes;
        QVERIFY(notes.value(1).startsWith("Line 3: "));
    }

    void givesTheSameForAFileAsWindowsSavesIt()
    {
        for (const QByteArray &file : {itemsWithSellers, canalMapping, logstashPipeline}) {
            const QByteArray saved = "\xEF\xBB\xBF" + file.trimmed().replace("\n", "\r\n");
            QCOMPARE(fileOf(importSample(saved)), fileOf(importSample(file)));
        }
        QVERIFY(importRefusalOf("SELECT id FROM items -- \xC9\xCC\xC6\xB7").isEmpty());
        QVERIFY_MENTIONS(importRefusalOf("SELECT id FROM items WHERE state = '\xC9\xCC\xC6\xB7'"), "not UTF-8");
    }

    /// Whichever one character is lost, so that quotes and brackets pair up wrongly.
    void neverRepeatsAPassword()
    {
        const QByteArray select =
            itemsWithSellers + "WHERE s.password = 'Tr0ub4dor' AND AES_DECRYPT(s.name, 'Tr0ub4dor')";
        QVERIFY(!fileOf(importSample(select)).contains("0ub4d"));
        for (const QByteArray &file : {canalMapping, logstashPipeline}) {
            for (qsizetype lost = 0; lost <= file.size(); ++lost) {
                QString said;
                said += errorMessageOf([&] { said = fileOf(importSample(QByteArray(file).remove(lost, 1), {})); });
                said += errorMessageOf([&] { said += fileOf(importSample(QByteArray(file).remove(lost, 1))); });
                QVERIFY2(!said.isEmpty() && !said.contains("0ub4d"), qPrintable(said));
            }
        }
    }

    void refusesWithTheCause_data()
    {
        QTest::addColumn<QByteArray>("file");
        const auto row = [](const char *cause, const QByteArray &file) {
            QTest::newRow(cause) << file;
        };
        row("Line 1: A SELECT was expected", "DELETE FROM items");
        row("Line 2: There is no table shop.goods", "SELECT 1\nFROM goods");
        row("Line 3: No table here has a column s.nmae", itemsWithSellers + "WHERE s.nmae = 1");
        row("Line 3: More than one table has a column id", itemsWithSellers + "WHERE id = 1");
        row("reads no table", "SELECT 1");
        row("no sql under esMapping", "esMapping:\n  _index: a");
        row("Line 2: This is not valid YAML", "esMapping:\n  sql: a: b");
        row("the document's id holds", "SELECT CONCAT('item\t', id) AS _id FROM items");
        row("The name of the index", "esMapping:\n  _index: \"a\\tb\"\n  sql: SELECT id FROM items");
        row("no jdbc input", "input { stdin {} }");
        row("larger than 1 MB", QByteArray(1'000'001, ' '));
        row("View itself: The SQL is nested more than", "SELECT * FROM itself");
        row("This is nested more than", "input {" + QByteArray("a {").repeated(100'000));
        row("nested too deeply", "esMapping:\n  sql: " + QByteArray(5000, '['));
        row("at most 100 secondary tables", "SELECT 1 FROM items" + QByteArray(", tags").repeated(101));
        row("more than 1000 conditions", "SELECT 1 FROM items WHERE id" + QByteArray(" AND id").repeated(1000));
        QByteArray doubling = "WITH t0 AS (SELECT 1 a)";
        for (int level = 1; level < 60; ++level) {
            doubling += QString(", t%1 AS (SELECT x.a FROM t%2 x, t%2 y)").arg(level).arg(level - 1).toUtf8();
        }
        row("more than 500000 parts", doubling + " SELECT a FROM t59");
    }
    void refusesWithTheCause()
    {
        QFETCH(QByteArray, file);
        QVERIFY_MENTIONS(importRefusalOf(file).remove(','), QTest::currentDataTag());
    }
};

JOINWATCH_SUITE(ImportSqlTest)

} // namespace joinwatch::test

#include "import_sql_test.moc"
