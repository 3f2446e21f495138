#include "tests/integration/counting/counting_suite.h"
#include "tests/support/suite.h"

using namespace joinwatch;
using namespace joinwatch::test;

/// What the freshness probe is told of changed rows. No test makes more changes to a join than one second's quota.
class RowSamplesTest : public CountingSuite
{
    Q_OBJECT

    /// "1 update 2 name:south>x", where ? is a value that the log lacks.
    static QString textOf(const RowChange &change)
    {
        const QStringList kinds{"insert", "update", "delete"};
        QStringList words{QString::number(change.role), kinds[static_cast<int>(change.kind)], change.key.join(',')};
        for (const RowChange::Column &column : change.columns) {
            words.append(column.name + ':' + (column.hasBefore ? column.before.value_or("NULL") : "?") + '>'
                         + column.after.value_or("NULL"));
        }
        return words.join(' ');
    }

    QStringList samplesOf(const QString &sql, const QString &tables = smallShopTables, const QString &setUp = {})
    {
        auto &server = m_servers.withShop(m_flavour, smallShopSql + setUp);
        server.connect("shop").exec("BEGIN;" + sql + "; COMMIT");
        Counted counted(server, tables + "\n[search]\nurl = 'http://127.0.0.1:1'\nindex = 'items'",
                        Counted::lookBack());
        QStringList texts;
        std::ranges::transform(counted.waitUntilFinished().rowChanges(), std::back_inserter(texts), textOf);
        return texts;
    }

private slots:
    void tellsOfEachKindOfChangeThatSearchCanShow()
    {
        QCOMPARE(samplesOf("UPDATE sellers SET visits = 1; UPDATE sellers SET name = '北方', visits = 2 WHERE id = 3;"
                           "INSERT INTO sellers VALUES (4, 'new', 0); DELETE FROM sellers WHERE id = 2;"
                           "UPDATE sellers SET id = 9 WHERE id = 1; UPDATE items SET seller_id = NULL WHERE id = 1",
                           smallShopTables + "columns = ['name']"),
                 QStringList({"0 update 1 seller_id:1>NULL", "1 update 3 name:idle>北方", "1 insert 4 name:?>new",
                              "1 delete 2 name:south>NULL", "1 insert 9 name:?>north"}));
    }

    void readsMinimalRowImages()
    {
        QCOMPARE(samplesOf("COMMIT; SET binlog_row_image = MINIMAL; BEGIN; UPDATE sellers SET name = 'x' WHERE id = 1;"
                           "DELETE FROM items WHERE id = 14"),
                 QStringList({"0 delete 14", "1 update 1 name:?>x"}));
    }

    void takesCrossingTheFilterForAnInsertOrADelete()
    {
        QCOMPARE(samplesOf("UPDATE items SET price = 9 WHERE id = 14; UPDATE items SET price = 8 WHERE id = 14;"
                           "UPDATE items SET price = 1 WHERE id = 14",
                           QString(smallShopTables).replace("[[", "filter = 'price<5'\n[[")),
                 QStringList({"0 delete 14 price:0>NULL", "0 insert 14 price:?>1"}));
    }

    void takesTheEndsOfALargeTransactionAndAFewBetween()
    {
        const QStringList samples = samplesOf("UPDATE items SET price = 1 ORDER BY id", smallShopTables,
                                              "INSERT INTO items (id) SELECT 14 + n FROM " + numbersSql(4986));
        QCOMPARE(samples.first(), "0 update 1 price:0>1");
        QCOMPARE(samples.last(), "0 update 5000 price:0>1");
        QVERIFY(samples.size() <= 10);
        QVERIFY(samples.contains("0 update 1600 price:0>1"));
    }
};

JOINWATCH_SUITE(RowSamplesTest)
#include "row_samples_test.moc"
