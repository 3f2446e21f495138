#include "app/search/alibaba/import.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"

namespace joinwatch::alibaba {

using test::AlibabaStandIn;
using test::errorMessageOf;

class AlibabaImportTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<AlibabaStandIn> m_cloud;
    SearchSettings m_settings;

    /// A table with the key <name>_key, filled from the column id of the source table <name>s.
    static Schema::Table tableNamed(const QString &name, const QStringList &keyJoinsWith = {})
    {
        const Schema::DataSource source{"rds", "rm-1", "mall", name + "s", "", true, {{"id", name + "_key"}}};
        return {name, name == "item", {{name + "_key", "INT", true, keyJoinsWith}}, {source}};
    }

    static void addColumn(Schema::Table &table, const QString &column, const QStringList &joinsWith = {})
    {
        table.fields.push_back({"f_" + column, "INT", false, joinsWith});
        table.sources.front().fields.insert(column, "f_" + column);
    }

    /// One "label < parent.foreign key" for each join.
    static QStringList joinsOf(const ImportedLayout &import)
    {
        QStringList joins;
        for (const Role &role : import.pipeline.roles) {
            if (role.parent >= 0) {
                joins << role.label() + " < " + import.pipeline.roles[role.parent].label() + "." + role.foreignKey[0];
            }
        }
        return joins;
    }

    ImportedLayout importTables(const std::vector<Schema::Table> &tables) const
    {
        return importOf({tables}, m_settings);
    }

private slots:
    void init()
    {
        m_cloud = std::make_unique<AlibabaStandIn>();
        AlibabaStandIn::exportKey();
        m_settings = {
            .kind = SearchKind::Alibaba, .region = "cn-hangzhou", .app = "shop_search", .endpoint = m_cloud->url()};
    }

    void shardsInSeveralDatabasesAreMerged()
    {
        Schema::Table item = tableNamed("item");
        item.sources = {item.sources[0], item.sources[0], item.sources[0]};
        item.sources[0].database = "shop_0";
        item.sources[0].table = "items_0";
        item.sources[1].database = "shop_1";
        item.sources[1].table = "items_1";
        item.sources[2].database = "archive\n[limits]";
        const QByteArray file = fileOf(importTables({item}));
        QCOMPARE(parsePipeline(file, {}).primary().table, "shop_*.items_*");
        QVERIFY_MENTIONS(QString(file), "# item has another source, archive [limits].items, which is left out.");
    }

    void aColumnThatFillsTwoFieldsKeepsItsJoin()
    {
        Schema::Table item = tableNamed("item");
        addColumn(item, "shop_id", {"shop"});
        item.fields.push_back({"shop_number", "INT"});
        item.sources.front().fields.insert("shop_id", "shop_number");
        const ImportedLayout import = importTables({item, tableNamed("shop")});
        QCOMPARE(joinsOf(import), QStringList{"shops < items.shop_id"});
        QCOMPARE(import.pipeline.primary().columns, QStringList({"id", "shop_id"}));
    }

    void listsEveryPageOfApplications()
    {
        for (int number = 1; number < 23; ++number) {
            m_cloud->applications << QString("app%1").arg(number);
        }
        QCOMPARE(listApplications(m_settings, {}), m_cloud->applications);
        QCOMPARE(m_cloud->actions.count("ListAppGroups"), 3);
    }

    void tooManyApplicationsAreRefusedAtTheFirstPage()
    {
        m_cloud->applications = QStringList(2001, "app");
        QVERIFY_MENTIONS(errorMessageOf([&] { listApplications(m_settings, {}); }), "more than 2000 applications");
        QCOMPARE(m_cloud->actions.size(), 1);
    }

    void tooManyJoinsAreRefused()
    {
        std::vector<Schema::Table> tables{tableNamed("item")};
        const auto addJoin = [&tables] {
            const QString name = QString("side%1").arg(tables.size());
            addColumn(tables.front(), name + "_id", {name});
            tables.push_back(tableNamed(name));
        };
        while (tables.size() <= 100) {
            addJoin();
        }
        QCOMPARE(joinsOf(importTables(tables)).size(), 100);
        addJoin();
        QVERIFY_MENTIONS(errorMessageOf([&] { importTables(tables); }), "more than 100 joins");
    }

    void importsTablesJoinsShardsFiltersAndFields()
    {
        const ImportedLayout import = importApplication(m_settings, {});
        const QString expected = R"(
            name = "shop_search"
            [mysql]
            database = "mall"
            [primary]
            table = "goods_*"
            filter = "state=1,kind!='draft'"
            key = "id"
            columns = ["id", "price", "shop_id", "title"]
            fields = {id = "goods_id"}
            [[secondary]]
            table = "shops"
            foreign_key = "shop_id"
            key = "code"
            columns = ["code", "name"]
            fields = {code = "sid", name = "shop_name"}
            [search]
            kind = "alibaba"
            region = "cn-hangzhou"
            app = "shop_search"
            endpoint = "%1")";
        const Pipeline pipeline = parsePipeline(expected.arg(m_cloud->url()).toUtf8(), {});
        QCOMPARE(writePipeline(import.pipeline), writePipeline(pipeline));
        QVERIFY(import.pipeline == pipeline);
        QCOMPARE(import.notes.size(), 1);
        QVERIFY_MENTIONS(import.notes[0], "rm-test");
        QVERIFY(!(writePipeline(import.pipeline) + import.notes[0]).contains(AlibabaStandIn::databasePassword));
    }

    void aThrottledImportTriesAgain()
    {
        m_cloud->throttled["DescribeApp"] = 1;
        QCOMPARE(importApplication(m_settings, {}).pipeline.roles.size(), 2);
        QCOMPARE(m_cloud->actions.count("DescribeApp"), 2);
    }

    void anImportCanBeStoppedWhileTheServerIsSilent()
    {
        std::stop_source stop;
        const test::HttpStandIn silent([&](const auto &) {
            stop.request_stop();
            return QByteArray();
        });
        m_settings.endpoint = silent.url();
        QVERIFY_MENTIONS(errorMessageOf([&] { importApplication(m_settings, {}, stop.get_token()); }), "cancelled");
    }

    void aJoinIsFoundOnEitherSide_data()
    {
        QTest::addColumn<QStringList>("onForeignKey");
        QTest::addColumn<QStringList>("onSecondaryKey");
        QTest::newRow("on the foreign key") << QStringList{"seller"} << QStringList();
        QTest::newRow("on the secondary's key") << QStringList() << QStringList{"item"};
        QTest::newRow("on both") << QStringList{"seller"} << QStringList{"item"};
    }

    void aJoinIsFoundOnEitherSide()
    {
        QFETCH(QStringList, onForeignKey);
        QFETCH(QStringList, onSecondaryKey);
        Schema::Table item = tableNamed("item");
        addColumn(item, "seller_id", onForeignKey);
        const ImportedLayout import = importTables({tableNamed("seller", onSecondaryKey), item});
        QCOMPARE(joinsOf(import), QStringList{"sellers < items.seller_id"});
        QCOMPARE(import.notes.join(' ').contains("is a guess"), onForeignKey.isEmpty());
    }

    void followsChainsAndTablesJoinedTwice()
    {
        Schema::Table item = tableNamed("item");
        addColumn(item, "buyer", {"user"});
        addColumn(item, "owner", {"user"});
        addColumn(item, "shop", {"shop"});
        Schema::Table shop = tableNamed("shop", {"item"});
        addColumn(shop, "city", {"city"});
        Schema::Table city = tableNamed("city", {"shop"});
        city.sources[0].database = "geo";
        city.sources[0].table = "cities";

        ImportedLayout import = importTables({city, item, shop, tableNamed("user")});
        QCOMPARE(joinsOf(import), QStringList({"shops < items.shop", "users < items.buyer", "user < items.owner",
                                               "geo.cities < shops.city"}));
        QVERIFY(parsePipeline(writePipeline(import.pipeline), {}).roles == import.pipeline.roles);
    }

    void severalSourcesOfOneTableBecomeAWildcard()
    {
        Schema::Table item = tableNamed("item");
        item.sources = {item.sources[0], item.sources[0], item.sources[0]};
        item.sources[0].table = "items_00";
        item.sources[1].table = "items_17";
        item.sources[2].database = "archive";
        const ImportedLayout import = importTables({item});
        QCOMPARE(import.pipeline.primary().table, "items_*");
        QVERIFY_MENTIONS(import.notes.join(' '), "archive.items, which is left out");
    }

    void saysWhatItLeavesOut()
    {
        Schema::Table item = tableNamed("item");
        item.sources[0].filter = "a=1 OR b=2";
        item.sources[0].autoSync = false;
        addColumn(item, "pushed", {"pushed"});
        addColumn(item, "remote", {"remote"});
        Schema::Table pushed = tableNamed("pushed");
        pushed.sources.clear();
        Schema::Table remote = tableNamed("remote");
        remote.sources[0].instanceId = "rm-2";

        const ImportedLayout import = importTables({item, pushed, remote, tableNamed("orphan")});
        QCOMPARE(import.pipeline.roles.size(), 1);
        for (const char *part : {"The filter of item is left out", "Automatic sync is off for item",
                                 "pushed is left out: it has no RDS", "another instance, rm-2", "orphan is left out"}) {
            QVERIFY_MENTIONS(import.notes.join(' '), part);
        }
    }

    void refusesAnApplicationThatDoesNotComeFromMysql()
    {
        Schema::Table item = tableNamed("item");
        item.sources[0].type = "odps";
        QVERIFY_MENTIONS(errorMessageOf([&] { importTables({item}); }), "no RDS or PolarDB data source");
        QVERIFY_MENTIONS(errorMessageOf([&] { importTables({}); }), "no primary table");
    }
};

JOINWATCH_SUITE(AlibabaImportTest)

} // namespace joinwatch::alibaba

#include "alibaba_import_test.moc"
