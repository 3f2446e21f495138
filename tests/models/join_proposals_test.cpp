#include "models/pipeline/pipeline_file.h"
#include "models/setup/join_proposals.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QTest>

using namespace joinwatch;

class JoinProposalsTest : public QObject
{
    Q_OBJECT

    /// The first column is the primary key.
    static TableOutline table(const QString &name, const QString &columns, qint64 rows = 0)
    {
        const QStringList names = columns.split(' ');
        return {.name = name, .estimatedRows = rows, .columns = names, .primaryKey = {names.front()}};
    }

    static JoinChoices propose(const SchemaOutline &schema)
    {
        JoinChoices choices = choicesOf({{.table = schema.front().name}});
        proposeJoins(choices, schema, true);
        return choices;
    }

    static QStringList describe(const JoinChoices &choices)
    {
        QStringList lines;
        for (int index = 1; index < std::ssize(choices); ++index) {
            const QString tick = choices[index].chosen ? "[x] " : "[ ] ";
            const Role &role = choices[index].role;
            const QString key = role.key.isEmpty() ? "" : '.' + role.key.join(',');
            lines.append(tick + equationText(choices, index).section(" = ", 1) + " > " + role.table + key);
        }
        return lines;
    }

    static QStringList namesIn(const SchemaOutline &schema)
    {
        QStringList names;
        std::ranges::transform(schema, std::back_inserter(names), &TableOutline::name);
        return names;
    }

private slots:
    void followsForeignKeysAndTicksOnlyTheDirectOnes()
    {
        SchemaOutline schema{table("items", "id owner shop code brand_id"), table("people", "id city"),
                             table("cities", "id name"), table("brands", "id")};
        schema[0].foreignKeys = {{{"owner"}, "people", {"id"}}, {{"shop", "code"}, "crm.codes", {"shop", "code"}}};
        schema[1].foreignKeys = {{{"city"}, "cities", {"name"}}};
        const JoinChoices choices = propose(schema);
        QCOMPARE(describe(choices),
                 QStringList({"[x] items.owner > people", "[x] items.(shop, code) > crm.codes.shop,code",
                              "[ ] items.brand_id > brands", "[ ] people.city > cities.name"}));
    }

    void guessesFromColumnNames_data()
    {
        QTest::addColumn<QString>("column");
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("key");
        QTest::addColumn<bool>("joins");
        const auto add = [](const char *column, const char *name, const char *key, bool joins) {
            QTest::addRow("%s, %s", column, name) << column << name << key << joins;
        };
        add("seller_id", "sellers", "id", true);
        add("seller_id", "seller", "seller_id", true);
        add("SellerID", "Sellers", "ID", true);
        add("sellerid", "sellers", "id", true);
        add("category_id", "categories", "id", true);
        add("status_id", "statuses", "id", true);
        add("address_id", "addresses", "id", true);
        add("movie_id", "movies", "id", true);
        add("brand_id", "tb_brand", "id", true);
        add("buyer_user_id", "users", "id", true);
        add("product_category_id", "pms_product_category", "id", true);
        add("country_code", "countries", "code", true);
        add("seller_id", "sellers_*", "id", true);
        add("卖家_id", "卖家", "id", true);
        add("seller_name", "sellers", "id", false);
        add("seller_id", "seller_logs", "id", false);
        add("sellers", "sellers", "id", false);
        add("paid", "pa", "id", false);
    }

    void guessesFromColumnNames()
    {
        QFETCH(QString, column);
        QFETCH(QString, name);
        QFETCH(QString, key);
        QFETCH(bool, joins);
        const QStringList expected{"[x] items." + column + " > " + name};
        QCOMPARE(describe(propose({table("items", "id " + column), table(name, key)})),
                 joins ? expected : QStringList());
    }

    void leavesAnAbbreviationToItsSample_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("cat_id") << "categories";
        QTest::newRow("whs_no") << "t_warehouse";
        QTest::newRow("uid") << "users";
        QTest::newRow("fk_mfr") << "manufacturer_info";
        QTest::newRow("customer_id") << "cust";
        QTest::newRow("main_sc_id") << "shop_categories";
    }
    void leavesAnAbbreviationToItsSample()
    {
        QFETCH(QString, name);
        const QString column = QTest::currentDataTag();
        JoinChoices choices = propose({table("goods", "id " + column), table(name, "id"), table("cat_images", "id")});
        QCOMPARE(describe(choices), QStringList{"[ ] goods." + column + " > " + name});
        weighSamples(choices, {{}, {.sample = {50, 49}}});
        QVERIFY(choices[1].chosen);
    }

    void aSampleDecidesBetweenRivalsButNotAgainstTheUser()
    {
        const SchemaOutline schema{table("items", "id cat_id brand_id shop_id"), table("catalogs", "id"),
                                   table("categories", "id"), table("brands", "id"), table("shops", "id")};
        const JoinFacts fits{.sample = {40, 40}};
        const JoinFacts misses{.sample = {40, 3}};
        JoinChoices choices = propose(schema);
        choose(choices, 4, true);
        weighSamples(choices, {{}, misses, fits, misses, misses});
        QCOMPARE(describe(choices), QStringList({"[ ] items.cat_id > catalogs", "[x] items.cat_id > categories",
                                                 "[ ] items.brand_id > brands", "[x] items.shop_id > shops"}));
        choices = propose(schema);
        weighSamples(choices, {{}, fits, fits, {}, {}});
        QCOMPARE(describe(choices).filter("[x]"),
                 QStringList({"[x] items.brand_id > brands", "[x] items.shop_id > shops"}));
    }

    void proposesChildrenLinksAndSelfJoinsUnticked()
    {
        const SchemaOutline schema{table("items", "id parent_id seller_id created_by"),
                                   table("item_tags", "id item_id tag_id"),
                                   table("related", "id item_id other_item_id"),
                                   table("tags", "id"),
                                   table("sellers", "id"),
                                   table("seller_badges", "id seller_id"),
                                   table("payouts", "id seller_id")};
        const QStringList proposed = describe(propose(schema));
        QCOMPARE(proposed, QStringList({"[ ] items.parent_id > items", "[x] items.seller_id > sellers",
                                        "[ ] items.id > item_tags.item_id", "[ ] items.id > related.item_id",
                                        "[ ] items.id > related.other_item_id",
                                        "[ ] sellers.id > seller_badges.seller_id", "[ ] item_tags.tag_id > tags",
                                        "[ ] related.other_item_id > items", "[ ] related.item_id > items"}));
    }

    void leavesDoubtfulGuessesUnticked()
    {
        const SchemaOutline schema{table("items", "id brand_id seller_id sku"),
                                   table("old_brands", "id"),
                                   table("new_brands", "id"),
                                   table("sellers", "id"),
                                   table("old_sellers", "id"),
                                   table("stock", "sku"),
                                   table("item_details", "item_id")};
        QCOMPARE(
            describe(propose(schema)),
            QStringList({"[ ] items.brand_id > old_brands", "[ ] items.brand_id > new_brands",
                         "[x] items.seller_id > sellers", "[ ] items.sku > stock", "[ ] items.id > item_details"}));
    }

    void endsChainsAtCyclesAndAtThreeDeep()
    {
        SchemaOutline schema{table("a", "id b_id up"), table("b", "id a_id c_id"), table("c", "id d_id"),
                             table("d", "id f_id"), table("f", "id")};
        schema[0].foreignKeys = {{{"up"}, "a", {"id"}}, {{"b_id"}, "b", {"id"}}};
        QCOMPARE(describe(propose(schema)),
                 QStringList({"[ ] a.up > a", "[x] a.b_id > b", "[ ] a.id > b.a_id", "[ ] b.c_id > c", "[ ] b.c_id > c",
                              "[ ] c.d_id > d", "[ ] c.d_id > d"}));
    }

    void ticksAndUnticksWholeChains()
    {
        JoinChoices choices = propose({table("a", "id b_id"), table("b", "id c_id"), table("c", "id")});
        choose(choices, 1, false);
        choose(choices, 2, true);
        QCOMPARE(describe(choices), QStringList({"[x] a.b_id > b", "[x] b.c_id > c"}));
        choose(choices, 1, false);
        QCOMPARE(chosenRoles(choices).size(), 1);
    }

    void namesEachJoinOfATableJoinedTwice()
    {
        const std::vector<Role> roles =
            chosenRoles(propose({table("orders", "id buyer_user_id seller_user_id"), table("users", "id")}));
        QCOMPARE(roles.at(1).alias, "buyer_user");
        QCOMPARE(roles.at(2).alias, "seller_user");
    }

    void addsNothingToAnExistingPipelineUnasked()
    {
        const std::vector<Role> roles{
            {.table = "items"}, {.table = "sellers", .columns = {"name"}, .parent = 0, .foreignKey = {"SELLER_ID"}}};
        JoinChoices choices = choicesOf(roles);
        proposeJoins(choices, {table("items", "id seller_id brand_id"), table("sellers", "id"), table("brands", "id")},
                     false);
        QCOMPARE(describe(choices), QStringList({"[x] items.SELLER_ID > sellers", "[ ] items.brand_id > brands"}));
        QVERIFY(chosenRoles(choices) == roles);
    }

    void mergesShardsUnderAWildcardThatMatchesNothingElse()
    {
        SchemaOutline schema{table("items_0", "id s", 5), table("items_1", "id s", 7),  table("shop_00", "id"),
                             table("shop_01", "id"),      table("shop_tags", "id tag"), table("log_1", "id"),
                             table("log_2", "id"),        table("log_old", "id"),       table("v1", "id a"),
                             table("v2", "id b")};
        schema[0].foreignKeys = {{{"s"}, "shop_00", {"id"}}};
        const SchemaOutline merged = mergeShards(schema);
        QCOMPARE(namesIn(merged),
                 QStringList({"items_*", "shop_0*", "shop_tags", "log_1", "log_2", "log_old", "v1", "v2"}));
        QCOMPARE(merged[0].estimatedRows, 12);
        QCOMPARE(describe(propose(merged)), QStringList{"[x] items_*.s > shop_0*"});
    }

    void anyTickedProposalsMakeAValidPipeline()
    {
        QRandomGenerator random(6);
        const QStringList names{"users", "shops", "buyers", "cities", "tags"};
        const QStringList columns{"user_id", "buyer_user_id", "shop_id", "buyer_id", "city_id", "tag_id", "users_id"};
        for (int round = 0; round < 100; ++round) {
            SchemaOutline schema;
            for (const QString &name : names) {
                TableOutline &added = schema.emplace_back(table(name, "id"));
                std::ranges::copy_if(columns, std::back_inserter(added.columns),
                                     [&](const auto &) { return random.bounded(2) == 0; });
                added.foreignKeys = {{{"ref"}, names[random.bounded(names.size())], {"id"}}};
            }
            JoinChoices choices = propose(schema);
            for (int index = 1; index < std::ssize(choices); ++index) {
                choose(choices, index, random.bounded(3) > 0);
            }
            const Pipeline pipeline{.name = "random", .mysql = {.database = "shop"}, .roles = chosenRoles(choices)};
            QVERIFY(parsePipeline(writePipeline(pipeline), {}) == pipeline);
        }
    }
};

JOINWATCH_SUITE(JoinProposalsTest)
#include "join_proposals_test.moc"
