#include "tests/lab/require.h"
#include "tests/lab/shop.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch;

/// The shop's tally is the truth of other tests, so it is checked here against figures worked out by hand.
class LabShopTest : public QObject
{
    Q_OBJECT

private slots:
    void theTallyHoldsCommittedChangesWithNAsItWas_data() { lab::addFlavourRows(); }
    void theTallyHoldsCommittedChangesWithNAsItWas()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const lab::MysqlServer server(flavour);
        const lab::Shop shop(server, {.items = 1000, .sellers = 100, .brands = 10});

        lab::SqlClient sql = server.connect("shop");
        sql.exec("UPDATE sellers SET rating = 1 WHERE id = 1");
        sql.exec("DELETE FROM items WHERE id IN (10, 20, 30)");
        sql.exec("UPDATE sellers SET rating = 2 WHERE id = 1");
        sql.exec("UPDATE sellers SET rating = 2 WHERE id = 1");
        sql.exec("BEGIN; UPDATE sellers SET rating = 9; ROLLBACK");
        sql.exec("UPDATE brands SET brand_rank = 1");

        const lab::Tally tally = shop.tally();
        QCOMPARE(tally.items.deletes, 3);
        QCOMPARE(tally.sellers.updates, 2);
        QCOMPARE(tally.sellers.triggered, 100 + 97);
        QCOMPARE(tally.brands.triggered, 997);
        QCOMPARE(tally.combined(), 3 + 2 + 10);
    }
};

JOINWATCH_SUITE(LabShopTest)
#include "lab_shop_test.moc"
