#include "models/core/error.h"
#include "models/pipeline/filter.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QRandomGenerator>
#include <QTest>

namespace joinwatch {

class PipelineFileTest : public QObject
{
    Q_OBJECT

    static Pipeline parse(const QByteArray &toml)
    {
        return parsePipeline(toml, {"shop.toml", "/etc/join watch", "/home/li"});
    }

    static QString errorOf(const QByteArray &toml)
    {
        try {
            parse(toml);
        } catch (const Error &error) {
            return error.message();
        }
        return "accepted";
    }

    static QByteArray example()
    {
        QFile file(":/examples/shop.toml");
        return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
    }

    /// Four lines, so that what follows starts on line 5.
    static QByteArray withItems(const QByteArray &rest)
    {
        return "[mysql]\ndatabase = 'shop'\n[primary]\ntable = 'items'\n" + rest;
    }

    static QByteArray join(const QByteArray &table, const QByteArray &foreignKey, const QByteArray &rest = {})
    {
        return "[[secondary]]\ntable = '" + table + "'\nforeign_key = '" + foreignKey + "'\n" + rest + "\n";
    }

    static QByteArray everyKey()
    {
        return "name = \"商品 \\\"search\\\" %1\"\n"
               "[mysql]\n"
               "host = '::1'\n"
               "port = 3307\n"
               "socket = '/run/my sql.sock'\n"
               "option_file = '~/.my.cnf'\n"
               "user = 'monitor'\n"
               "password_env = 'SHOP_PASSWORD'\n"
               "database = '商城'\n"
               "tls = 'pinned'\n"
               "tls_ca = 'certs/ca.pem'\n"
               "tls_fingerprint = 'AB:CD'\n"
               "tls_cert = '/c.pem'\n"
               "tls_key = '/k.pem'\n"
               "method = 'counters'\n"
               "census = false\n"
               "[primary]\n"
               "table = '商品_*'\n"
               "alias = 'goods'\n"
               "key = ['shard', 'id']\n"
               "filter = \"state=1,kind!='it''s, a draft'\"\n"
               "columns = ['标题', 'price']\n"
               "not_compared = 'price'\n"
               "id_prefix = 'goods '\n"
               "id_separator = ''\n"
               "fields = { '标题' = 'title' }\n"
               "[[secondary]]\n"
               "table = 'other.sellers'\n"
               "foreign_key = ['region', 'seller_id']\n"
               "key = ['region', 'id']\n"
               "inner = true\n"
               "[[secondary]]\n"
               "table = 'regions'\n"
               "parent = 'sellers'\n"
               "foreign_key = 'region'\n"
               "[limits]\n"
               "combined_tps = 3000\n"
               "triggered_tps = 2000.5\n"
               "fanout = 20\n"
               "source_mb_per_s = 4.1\n"
               "engine_mb_per_s = 30\n"
               "capacity_tps = 4000\n"
               "delay_warning_s = 2.5\n"
               "delay_critical_s = 300\n"
               "enforced = true\n"
               "[search]\n"
               "kind = 'opensearch'\n"
               "url = 'https://search.example:9200/prefix'\n"
               "index = 'items'\n"
               "user = 'reader'\n"
               "password_env = 'SEARCH_PASSWORD'\n"
               "tls_ca = '~/ca.pem'\n"
               "tls_fingerprint = 'EF'\n"
               "probe = false\n";
    }

private slots:
    void takesAPortInQuotes() { QCOMPARE(parse("[mysql]\nport = '3307'\n[primary]\ntable = 'a.b'").mysql.port, 3307); }

    void readsTheExample()
    {
        const Pipeline pipeline = parse(example());
        QCOMPARE(pipeline.name, "shop search");
        QCOMPARE(pipeline.mysql.port, 3306);
        QCOMPARE(pipeline.tables(), QStringList({"items", "sellers", "brands"}));
        QCOMPARE(pipeline.roles[1].parent, 0);
        QCOMPARE(pipeline.roles[1].foreignKey, QStringList{"seller_id"});
        QCOMPARE(pipeline.search->index, "items");
    }

    void onlyAnUnbrokenLineOfInnerJoinsDecidesWhetherADocumentExists()
    {
        const Pipeline pipeline = parse(withItems(join("sellers", "seller_id", "inner = true") + join("item_tags", "id")
                                                  + join("regions", "region_id", "parent = 'sellers'\ninner = true")
                                                  + join("tags", "tag_id", "parent = 'item_tags'\ninner = true")));
        QVERIFY(pipeline.decidesExistence(1));
        QVERIFY(!pipeline.decidesExistence(2));
        QVERIFY(pipeline.decidesExistence(3));
        QVERIFY(!pipeline.decidesExistence(4));
    }

    void refusesAnUncomparedColumnThatIsNotSynced()
    {
        QCOMPARE(errorOf(withItems("columns = 'title'\nnot_compared = 'price'")),
                 "shop.toml:6: primary.not_compared: \"price\" is not among this table's columns. List it there too.");
    }

    void readsEveryKey()
    {
        const Pipeline pipeline = parse(everyKey());
        const MysqlSettings mysql{"::1",
                                  3307,
                                  "/run/my sql.sock",
                                  "/home/li/.my.cnf",
                                  "monitor",
                                  "SHOP_PASSWORD",
                                  "商城",
                                  TlsMode::Pinned,
                                  "/etc/join watch/certs/ca.pem",
                                  "AB:CD",
                                  "/c.pem",
                                  "/k.pem",
                                  Method::Counters,
                                  false};
        QCOMPARE(pipeline.mysql, mysql);
        const Role primary{
            .table = "商品_*",
            .alias = "goods",
            .filter = {{"state", Comparison::Equal, "1"}, {"kind", Comparison::NotEqual, "it's, a draft"}},
            .key = {"shard", "id"},
            .columns = {"标题", "price"},
            .fields = {{"标题", "title"}},
            .notCompared = {"price"},
            .idPrefix = "goods ",
            .idSeparator = ""};
        QCOMPARE(pipeline.primary(), primary);
        QCOMPARE(pipeline.roles[2].parent, 1);
        QCOMPARE(pipeline.limits, (Limits{3000, 2000.5, 20, 4'100'000, 30'000'000, 4000, true, 2.5, 300}));
        QCOMPARE(pipeline.search->tlsCa, "/home/li/ca.pem");
        QVERIFY(!pipeline.search->probe);
    }

    void writesWhatItReads()
    {
        const QByteArray alibaba =
            withItems("[search]\nregion = 'cn-hangzhou'\napp = 'a'\nprofile = 'dba'\nendpoint = 'http://localhost:1'");
        for (const QByteArray &text : {example(), everyKey(), alibaba, withItems("[limits]\nenforced = false")}) {
            const Pipeline pipeline = parse(text);
            QCOMPARE(parse(writePipeline(pipeline)), pipeline);
        }
    }

    void datesEarlierLimitsInAnyOrderAndZone()
    {
        const Pipeline pipeline = parse(withItems("[limits]\ncombined_tps = 3000\ntriggered_tps = 600\n"
                                                  "[[earlier_limits]]\nuntil = 2027-01-02T10:00:00+08:00\n"
                                                  "triggered_tps = 2200\n"
                                                  "[[earlier_limits]]\nuntil = 2027-01-02 01:00:00Z\n"
                                                  "combined_tps = 1500\n"));
        const Time one{Seconds(1'798'851'600)};
        const Time two = one + Seconds(3600);
        QCOMPARE(pipeline.limits.earlier, (std::vector<EarlierLimits>{{one, 1500, 2200}, {two, 3000, 2200}}));
        QCOMPARE(pipeline.limits.at(two - Seconds(1)).triggeredTps, 2200);
        QCOMPARE(pipeline.limits.at(two).triggeredTps, 600);
        QCOMPARE(parse(writePipeline(pipeline)), pipeline);
    }

    void defaultsFollowTheSearchKind()
    {
        QVERIFY(parse(withItems("")).limits.enforced);
        const Pipeline openSearch = parse(withItems("[search]\nurl = 'http://localhost'\nindex = 'i'"));
        QVERIFY(!openSearch.limits.enforced);
        QVERIFY(openSearch.search->probe);
        const Pipeline alibaba = parse(withItems("[search]\nkind = 'alibaba'\nregion = 'cn-beijing'\napp = 'a'"));
        QVERIFY(alibaba.limits.enforced);
        QVERIFY(!alibaba.search->probe);
        QCOMPARE(alibaba.name, "shop");
    }

    void acceptsFilesAsPeopleSaveThem()
    {
        const Pipeline clean = parse(example());
        QCOMPARE(parse("\xEF\xBB\xBF" + example().replace("\n", "\r\n")), clean);
        QCOMPARE(parse(example().replace("\"sellers\"", "\"`sellers` \"").replace("opensearch", "OpenSearch")), clean);
    }

    void putsParentsBeforeChildren()
    {
        const Pipeline pipeline =
            parse(withItems(join("countries", "country_id", "parent = 'cities'")
                            + join("cities", "city_id", "parent = 'sellers'") + join("sellers", "seller_id")));
        QCOMPARE(pipeline.tables(), QStringList({"items", "sellers", "cities", "countries"}));
        QCOMPARE(pipeline.roles[2].parent, 1);
        QCOMPARE(pipeline.roles[3].parent, 2);
    }

    void joinsOneTableTwiceAndATableToItself()
    {
        const Pipeline pipeline = parse(withItems(
            join("users", "buyer_id", "alias = 'buyer'") + join("shop.users", "owner_id", "alias = 'owner'")
            + join("cities", "city_id", "parent = 'owner'") + join("items", "bundle_id", "parent = 'items'")));
        QCOMPARE(pipeline.tables(), QStringList({"items", "users", "cities"}));
        QCOMPARE(pipeline.roles[3].parent, 2);
        QCOMPARE(pipeline.roles[4].parent, 0);
        QCOMPARE(parse(writePipeline(pipeline)), pipeline);
    }

    void limitsTheNumberOfTables()
    {
        QByteArray joins;
        for (int table = 0; table < 100; ++table) {
            joins += join("t" + QByteArray::number(table), "id");
        }
        QCOMPARE(parse(withItems(joins)).roles.size(), 101U);
        QVERIFY(errorOf(withItems(joins + join("more", "id"))).contains("at most 100"));
    }

    void namesTheFileLineAndKeyOfAMistake_data()
    {
        QTest::addColumn<QByteArray>("toml");
        QTest::addColumn<QString>("start");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char *name, const QByteArray &toml, const QString &place, const QString &cause) {
            QTest::newRow(name) << toml << "shop.toml:" + place << cause;
        };
        row("misspelt key", withItems("[[secondary]]\nforiegn_key = 'a'"),
            "6: secondary.foriegn_key:", "\"foreign_key\"?");
        row("misspelt section", withItems("[limit]"), "5: limit:", "\"limits\"?");
        row("misspelt word", "[mysql]\nmethod = 'binlogs'", "2: mysql.method:", "\"binlog\"?");
        row("misspelt parent", withItems(join("a", "b", "parent = 'item'")), "8: secondary.parent:", "\"items\"?");
        row("missing key", withItems("[[secondary]]\ntable = 'a'"), "5: secondary.foreign_key:", "required");
        row("empty", "", "1: primary:", "required");
        row("no database", "[primary]\ntable = 'a'", "2: primary.table:", "No database");
        row("port as a word", "[mysql]\nport = 'mysql'", "2: mysql.port:", "whole number");
        row("delays crossed", withItems("[limits]\ndelay_critical_s = 5"), "6: limits.delay_critical_s:", "(10)");
        row("no delay", withItems("[limits]\ndelay_warning_s = 0"), "6: limits.delay_warning_s:", "number from");
        row("port in host", "[mysql]\nhost = 'db:3306'", "2: mysql.host:", "host alone");
        row("zero limit", withItems("[limits]\nfanout = 0"), "6: limits.fanout:", "number");
        row("time without zone", withItems("[[earlier_limits]]\nuntil = 2027-01-02T10:00:00"),
            "6: earlier_limits.until:", "zone");
        row("no time", withItems("[[earlier_limits]]\ntriggered_tps = 1"), "5: earlier_limits.until:", "date and time");
        row("nan limit", withItems("[limits]\nfanout = nan"), "6: limits.fanout:", "number");
        row("no quotes", "[mysql]\nhost = db", "2: host:", "quotes");
        row("backslash", "[mysql]\ntls_ca = \"C:\\certs\"", "2: tls_ca:", "single quotes");
        row("backslash that parses", "[mysql]\ntls_ca = \"C:\\temp\"", "2: mysql.tls_ca:", "single quotes");
        row("no-break space", "name\xC2\xA0= 'a'", "1:", "no-break");
        row("GBK", "name = \"\xC9\xCC\xC6\xB7\"", "1", "UTF-8");
        row("filter", withItems("filter = 'a=1 or b=2'"), "5: primary.filter:", "not supported");
        row("key lengths", withItems(join("a", "b", "key = ['x', 'y']")), "8: secondary.key:", "as many");
        row("cycle", withItems(join("a", "x", "parent = 'b'") + join("b", "x", "parent = 'a'")), "8:", "cycle");
        row("ambiguous", withItems(join("a", "x") + join("a", "y") + join("b", "z", "parent = 'a'")), "16:", "alias");
        row("repeated join", withItems(join("a", "x") + join("a", "x")), "10:", "counted twice");
        row("repeated alias", withItems(join("a", "x", "alias = 'items'")), "8: secondary.alias:", "already");
        row("other kind", withItems("[search]\nkind = 'opensearch'\napp = 'a'"), "7: search.app:", "alibaba");
        row("region", withItems("[search]\nregion = 'x.example/'\napp = 'a'"), "6: search.region:", "region id");
        row("too large", QByteArray(maxPipelineBytes + 1, '\n'), "", "larger than 1 MB");
        row("too deep", QByteArray("a.").repeated(400'000) + "a = 1", "1:", "at most");
    }

    void namesTheFileLineAndKeyOfAMistake()
    {
        QFETCH(QByteArray, toml);
        QFETCH(QString, start);
        QFETCH(QString, cause);
        const QString message = errorOf(toml);
        QVERIFY2(message.startsWith(start) && message.contains(cause), qPrintable(message));
    }

    void refusesSecretsWithoutRepeatingThem()
    {
        const QByteArrayList mistakes{"[mysql]\npassword = 'f9021'",
                                      "[mysql]\npassword = f9021",
                                      "[mysql]\npassword = \"f9021",
                                      "[mysql]\nPASSWORD = 902190219021902190219021",
                                      "[mysql]\nf9021",
                                      "[mysql]\npassword_env = 'f9021!'",
                                      "[mysql]\nhost = 'root:f9021@db'",
                                      withItems("[search]\nurl = 'https://admin:f9021@search'\nindex = 'i'"),
                                      withItems("[search]\nurl = 'https://search?token=f9021'\nindex = 'i'"),
                                      withItems("[search]\nurl = https://admin:f9021@search"),
                                      withItems("[search]\nurl = 'https://search'\nindex = 'i'\nuser = 'a:f9021'"),
                                      withItems("[search]\naccess_key_secret = 'f9021'")};
        for (const QByteArray &toml : mistakes) {
            const QString message = errorOf(toml);
            QVERIFY2(message.startsWith("shop.toml:") && !message.contains("f9") && !message.contains("9021"),
                     qPrintable(message));
        }
    }

    void damagedTextIsReadOrRefusedWithItsPlace()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 500; ++round) {
            QByteArray text = everyKey();
            text[random.bounded(text.size())] = static_cast<char>(random.bounded(256));
            text.remove(random.bounded(text.size()), random.bounded(20));
            const QString message = errorOf(text);
            QVERIFY2(message == "accepted" || message.startsWith("shop.toml:"), qPrintable(message));
        }
    }

    void tellsCommentsFromHashesInText()
    {
        QVERIFY(hasComments(example()));
        QVERIFY(hasComments("a = 'x\\' # why"));
        QVERIFY(!hasComments("a = \"x\\\"#1\"\nb = '#2'\nc = \"\"\"\n#3\"\"\"\nd = '''\n#4'''"));
    }

    void readsAlibabasFilterSyntax()
    {
        const std::vector<Condition> expected{
            {"a", Comparison::GreaterOrEqual, "-1.5"},        {"状态", Comparison::NotEqual, "上架"},
            {"c", Comparison::Equal, std::nullopt},           {"d", Comparison::NotEqual, "null"},
            {"e f", Comparison::Less, "2026-01-31 00:00:00"}, {"g", Comparison::Equal, ""}};
        QCOMPARE(parseFilter(R"( a >= -1.5, 状态<>上架,c=NULL ,d!="null",`e f`<'2026-01-31 00:00:00',g='')"), expected);
        QCOMPARE(parseFilter(writeFilter(expected)), expected);
    }

    void readsFiltersAsTheyStandInAWhereClause()
    {
        const std::vector<Condition> expected{{"state", Comparison::Equal, "live", {"on, sale", "3"}},
                                              {"gone", Comparison::Equal, std::nullopt},
                                              {"kind", Comparison::NotEqual, "1"},
                                              {"kind", Comparison::NotEqual, "2"},
                                              {"android", Comparison::Equal, "a and b"},
                                              {"name", Comparison::NotEqual, std::nullopt}};
        QCOMPARE(
            parseFilter("state IN('live', 'on, sale',3),gone is null AND kind not in (1, 2) and android = 'a and b'"
                        "\nAND `name` IS NOT NULL"),
            expected);
        QCOMPARE(parseFilter(writeFilter(expected)), expected);
    }

    void refusesFiltersThatItWouldMisread()
    {
        for (const char *text :
             {"1=1", "a=1 and b", "a in (1,2", "a in ()", "a not in (1,null)", "a=1 and", "a=1 or b=2", "a is 1",
              "a like 'x%'", "a==1", "a=now()", "a<null", "a='x", "a=", "a=1,,b=2", "a=1，b", "a=‘x’", "a=1;b=2"}) {
            QVERIFY_THROWS_EXCEPTION(Error, parseFilter(text));
        }
    }
};

JOINWATCH_SUITE(PipelineFileTest)

} // namespace joinwatch

#include "pipeline_file_test.moc"
