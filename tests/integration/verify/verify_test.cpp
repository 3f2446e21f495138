#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/catalogue.h"
#include "tests/support/error_message.h"
#include "tests/support/lab_command.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QScopeGuard>

#include <thread>

namespace joinwatch::test {

using namespace std::chrono_literals;

/// The built program's verify, between a real MySQL and a real OpenSearch.
class VerifyTest : public QObject
{
    Q_OBJECT

    /// So that verify does not wait minutes for a sync that will not come.
    static constexpr auto impatient = "delay_warning_s = 0.1\ndelay_critical_s = 0.5";

    struct Outcome
    {
        int exitCode = -1;
        QJsonObject json;
        QStringList ids; ///< Sorted.
        QString text;
    };

    std::unique_ptr<lab::OpenSearchServer> m_search;
    std::map<lab::Flavour, std::unique_ptr<lab::MysqlServer>> m_servers;
    int m_count = 0;

    lab::MysqlServer &server(lab::Flavour flavour = lab::Flavour::MariaDb)
    {
        std::unique_ptr<lab::MysqlServer> &running = m_servers[flavour];
        if (!running) {
            running = std::make_unique<lab::MysqlServer>(flavour);
        }
        return *running;
    }

    QString newName() { return QString("shop%1").arg(++m_count); }

    static QStringList withIds(const QStringList &options)
    {
        return options + QStringList{"--format", "json", "--ids", "wrong.tsv"};
    }

    static Outcome outcomeOf(LabCommand &command)
    {
        if (!command.endsWithin(labPatienceMs)) {
            return {};
        }
        const QByteArray printed = command.result();
        QFile file(command.filePath("wrong.tsv"));
        const QString lines = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
        Outcome outcome{command.exitCode(), QJsonDocument::fromJson(printed).object(),
                        lines.split('\n', Qt::SkipEmptyParts), printed + command.messages()};
        outcome.ids.sort();
        return outcome;
    }

    static Outcome verify(const QString &pipeline, const QStringList &options = {"--full-speed"})
    {
        LabCommand command("verify", pipeline, withIds(options));
        return outcomeOf(command);
    }

    /// Runs `act` on the proxy's thread as the second page of a scan is asked for.
    static void onSecondPage(lab::TcpProxy &proxy, const std::function<bool()> &act)
    {
        proxy.setFilter([act, isDone = false](lab::TcpProxy::Direction, QByteArray &bytes) mutable {
            return !bytes.startsWith("POST /_search/scroll") || std::exchange(isDone, true) || act();
        });
    }

    /// The sync delivers a few more changes, which shows that it has passed all before. They get a second of the
    /// log to themselves, since only a few of each second are sampled.
    static void deliverLaterChanges(Catalogue &shop)
    {
        awaitNextSecond();
        shop.sql().exec("UPDATE items SET stock = stock + 1 WHERE id <= 40 AND brand_id <> 7");
        shop.index(shop.sql().rows(Catalogue::documentsSql("i.id <= 40 AND brand_id <> 7")));
        shop.request("POST", "/_refresh");
    }

    int openSearchContexts() const
    {
        const QJsonObject nodes = m_search->request("GET", "/_nodes/stats/indices/search")["nodes"].toObject();
        return nodes.constBegin()->toObject().value("indices")["search"]["open_contexts"].toInt(-1);
    }

private slots:
    void initTestCase()
    {
        LAB_REQUIRE_OPENSEARCH();
        LAB_REQUIRE_MYSQL(lab::Flavour::MariaDb);
        m_search = std::make_unique<lab::OpenSearchServer>();
    }

    void cleanupTestCase()
    {
        m_servers.clear();
        m_search.reset();
    }

    void everySeededFaultIsFoundAndNothingThatIsMerelyLate()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        Catalogue shop(server(lab::Flavour::MySql), *m_search, newName(), 6000);
        const QStringList lost = shop.loseChanges(1, 3);
        const LaggingTraffic traffic(server(lab::Flavour::MySql), shop, 100, 2s);
        QVERIFY(QTest::qWaitFor([&] { return traffic.delivered() > 0; }, labPatienceMs));

        const QString pipeline = shop.pipeline("delay_warning_s = 5\ndelay_critical_s = 8");
        LabCommand everything("verify", pipeline, withIds({}));
        LabCommand changes("verify", pipeline, withIds({"--changed-since", "1h"}));
        for (const Outcome &outcome : {outcomeOf(everything), outcomeOf(changes)}) {
            QCOMPARE(outcome.ids, lost);
            QCOMPARE(outcome.exitCode, 2);
            QCOMPARE(outcome.json["missing"], 3);
            QCOMPARE(outcome.json["extra"], 3);
            QCOMPARE(outcome.json["fields"]["price"], 3);
            QCOMPARE(outcome.json["joins"]["sellers"], outcome.json["fields"]["seller_name"]);
        }
        QCOMPARE(traffic.lastError(), "");
        QCOMPARE(QFile::permissions(everything.filePath("wrong.tsv")) & 0x0077, QFile::Permissions());
    }

    void theReportNamesTheLostChangeAndItsJoinButNoKey()
    {
        Catalogue shop(server(), *m_search, newName(), 3000);
        const QStringList before = shop.sql().rows("SHOW MASTER STATUS").first();
        shop.sql().exec("UPDATE brands SET name = UPPER(name) WHERE id = 7");
        const QString item = shop.sql().value("SELECT MIN(id) FROM items WHERE brand_id = 7 AND id >= 1000");
        const QString documents = shop.sql().value("SELECT COUNT(*) FROM items WHERE brand_id = 7");
        deliverLaterChanges(shop);

        LabCommand masked("verify", shop.pipeline(impatient), {});
        LabCommand shown("verify", shop.pipeline(impatient), {"--unmask", "--changed-since", "10m"});
        const QString text = outcomeOf(masked).text;
        QVERIFY_MENTIONS(text, documents + " documents are wrong: 0 missing, 0 extra, " + documents + " stale.");
        QVERIFY_MENTIONS(text, "The losses cluster in one table: brands.");
        QVERIFY_MENTIONS(text, "UPDATE brands (" + before[0] + ":" + before[1] + ")  " + documents);
        QVERIFY_MENTIONS(text, "#1  stale  brand_name");
        const QString ofChanges = outcomeOf(shown).text;
        const QString changed = shop.sql().value("SELECT COUNT(*) FROM items WHERE brand_id = 7 OR id <= 40");
        QVERIFY_MENTIONS(ofChanges, changed + " of the " + changed + " documents that changed");
        QVERIFY_MENTIONS(ofChanges, item + "  stale  brand_name");
    }

    void aStoppedSyncIsLateAndNeverWrong()
    {
        Catalogue shop(server(), *m_search, newName(), 1000);
        const LaggingTraffic traffic(server(), shop, 50, 1h);
        QVERIFY(
            QTest::qWaitFor([&] { return shop.sql().number("SELECT COUNT(*) FROM items WHERE title = 'Fresh'") > 0; }));
        const Outcome outcome = verify(shop.pipeline("delay_warning_s = 1\ndelay_critical_s = 2"));
        QCOMPARE(outcome.ids, QStringList());
        QVERIFY(outcome.json["late"].toInt() > 0);
        QCOMPARE(outcome.exitCode, 3);
    }

    void onAQuietDatabaseALoggedChangeIsUndecidedUntilLaterOnesArrive()
    {
        Catalogue shop(server(), *m_search, newName(), 1000);
        shop.sql().exec("SET sql_log_bin = 0; UPDATE items SET title = 'Unlogged' WHERE id = 900; SET sql_log_bin = 1");
        const QStringList before = shop.sql().rows("SHOW MASTER STATUS").first();
        shop.sql().exec("UPDATE items SET price = price + 1 WHERE id = 500");

        const Outcome stopped = verify(shop.pipeline(impatient));
        QCOMPARE(stopped.ids, QStringList{"900\tstale\ttitle"});
        QCOMPARE(stopped.json["undecided"], 1);
        QCOMPARE(stopped.json["oldest_undecided_change"]["offset"], before[1].toInt());
        QCOMPARE(stopped.json["complete"], false);

        deliverLaterChanges(shop);
        const Outcome passed = verify(shop.pipeline(impatient));
        QCOMPARE(passed.ids, (QStringList{"500\tstale\tprice", "900\tstale\ttitle"}));
        QCOMPARE(passed.json["complete"], true);
    }

    void documentsThatLaterChangesMendDoNotMakeTheSyncSeemSlow()
    {
        Catalogue shop(server(), *m_search, newName(), 3000);
        shop.sql().exec("SET sql_log_bin = 0; ALTER TABLE items ADD views INT DEFAULT 0; SET sql_log_bin = 1;"
                        "UPDATE brands SET name = 'New' WHERE id <= 40");
        QList<QStringList> stale = shop.sql().rows(Catalogue::documentsSql("brand_id <= 40 AND i.id > 40"));
        deliverLaterChanges(shop);
        LabCommand command("verify",
                           shop.pipeline("delay_warning_s = 1\ndelay_critical_s = 3")
                               .replace("'items'", "'items'\ncolumns = ['title', 'price', 'stock']"),
                           withIds({"--full-speed"}));
        // A change of a column that is not synced has this sync write the whole document.
        while (!command.endsWithin(200) && !stale.isEmpty()) {
            shop.sql().exec("UPDATE items SET views = 1 WHERE id = " + stale.last().first());
            shop.index({stale.takeLast()});
        }
        QVERIFY(!stale.isEmpty());
        QVERIFY(outcomeOf(command).ids.contains(stale.first().first() + "\tstale\tbrand_name"));
    }

    void aLostUpdateIsCalledAnUpdateThoughItsRowCrossesTheFilter()
    {
        Catalogue shop(server(), *m_search, newName(), 600);
        shop.sql().exec("SET sql_log_bin = 0; UPDATE items SET stock = -1 WHERE id = 300; SET sql_log_bin = 1");
        shop.index({{"300", QString()}});
        shop.sql().exec("UPDATE items SET stock = IF(id = 300, 1, -1) WHERE id IN (200, 300)");
        deliverLaterChanges(shop);
        const Outcome outcome = verify(shop.pipeline(impatient).replace("'items'", "'items'\nfilter = 'stock>=0'"));
        QCOMPARE(outcome.ids, (QStringList{"200\textra\t", "300\tmissing\t"}));
        QCOMPARE(outcome.json["documents"][0]["lost_change"]["kind"], "update");
        QCOMPARE(outcome.json["documents"][1]["lost_change"]["kind"], "update");
    }

    void withoutABinlogDifferencesAreListedButNotCalledWrong()
    {
        lab::MysqlServer unlogged(lab::Flavour::MariaDb, {"--skip-log-bin"});
        Catalogue shop(unlogged, *m_search, newName(), 600);
        QCOMPARE(verify(shop.pipeline(impatient)).exitCode, 0);

        shop.sql().exec("UPDATE items SET price = price + 1 WHERE id = 500");
        LabCommand everything("verify", shop.pipeline(impatient), {"--unmask", "--undecided-ids", "wrong.tsv"});
        LabCommand changes("verify", shop.pipeline(impatient), {"--changed-since", "1h"});
        const Outcome outcome = outcomeOf(everything);
        QVERIFY_MENTIONS(outcome.text, "Cannot tell: 1 document differs, but may be merely late.");
        QVERIFY_MENTIONS(outcome.text, "Without the binlog");
        QVERIFY_MENTIONS(outcome.text, "500  stale  price");
        QCOMPARE(outcome.ids, QStringList{"500\tstale\tprice"});
        QCOMPARE(outcome.exitCode, 3);
        const Outcome refused = outcomeOf(changes);
        QVERIFY_MENTIONS(refused.text, "not using binary logging");
        QCOMPARE(refused.exitCode, 3);
    }

    void aSampleBoundsTheShareOfWrongDocuments()
    {
        Catalogue shop(server(), *m_search, newName(), 4000);
        shop.sql().exec("SET sql_log_bin = 0; UPDATE items SET stock = stock + 1 WHERE id > 3000");
        const Outcome outcome = verify(shop.pipeline(impatient), {"--sample", "800"});
        QCOMPARE(outcome.json["checked"], 800);
        QCOMPARE(outcome.json["expected"], 4000);
        // 200 are expected, and six standard deviations are 66.
        const int stale = outcome.json["stale"].toInt();
        QVERIFY2(std::abs(stale - 200) < 66, qPrintable(outcome.text));
        QVERIFY(outcome.json["wrong_share"]["at_least"].toDouble() < stale / 800.0);
        QVERIFY(outcome.json["wrong_share"]["at_most"].toDouble() > stale / 800.0);
    }

    void droppedConnectionsOnEitherSideLoseNothing()
    {
        Catalogue shop(server(), *m_search, newName(), 7000);
        shop.sql().exec("SET sql_log_bin = 0; DELETE FROM items WHERE id = 5000");
        lab::TcpProxy mysql(server().port());
        lab::TcpProxy search(m_search->port());
        // The server has handed out the second page, which holds the extra document, when its reply is lost.
        search.setFilter([isDone = false](lab::TcpProxy::Direction, QByteArray &bytes) mutable {
            return !bytes.contains(R"("_id":"4999")") || !bytes.contains(R"("sort":[)") || std::exchange(isDone, true);
        });
        mysql.setFilter([isDone = false](lab::TcpProxy::Direction, QByteArray &bytes) mutable {
            return !bytes.contains("<=> NULL OR") || std::exchange(isDone, true);
        });
        const Outcome outcome = verify(shop.pipeline(impatient, mysql.port(), search.port()), {});
        QCOMPARE(outcome.ids, QStringList{"5000\textra\t"});
        QCOMPARE(outcome.json["checked"], 7000);
        QCOMPARE(outcome.exitCode, 2);
        QCOMPARE(openSearchContexts(), 0);
    }

    void anInterruptGivesWhatWasCoveredAndFreesTheSearchContext()
    {
        Catalogue shop(server(), *m_search, newName(), 7000);
        lab::TcpProxy search(m_search->port());
        std::atomic<bool> isUnderWay = false;
        search.setFilter([&isUnderWay](lab::TcpProxy::Direction, QByteArray &bytes) {
            if (bytes.startsWith("POST /_search/scroll")) {
                isUnderWay = true;
                bytes = "\r\n"; // It is never answered.
            }
            return true;
        });
        LabCommand command("verify", shop.pipeline({}, 0, search.port()), withIds({}));
        QVERIFY(QTest::qWaitFor([&] { return isUnderWay.load(); }, labPatienceMs));
        command.sendSignal(SIGINT);
        const Outcome outcome = outcomeOf(command);
        QCOMPARE(outcome.exitCode, 3);
        QCOMPARE(outcome.json["cut_short"], "It was cancelled.");
        QCOMPARE(outcome.json["checked"], 4000);
        QCOMPARE(openSearchContexts(), 0);
    }

    void anAliasThatMovesCutsItShort()
    {
        Catalogue shop(server(), *m_search, newName(), 5000);
        const QByteArray name = shop.name().toUtf8();
        shop.request("PUT", "/_alias/live");
        m_search->request("PUT", "/rebuilt");
        lab::TcpProxy search(m_search->port());
        onSecondPage(search, [&] {
            m_search->request("POST", "/_aliases",
                              R"({"actions": [{"remove": {"alias": "live", "index": ")" + name
                                  + R"("}}, {"add": {"alias": "live", "index": "rebuilt"}}]})");
            return true;
        });
        const Outcome outcome =
            verify(shop.pipeline({}, 0, search.port()).replace("index = '" + name + "'", "index = 'live'"), {});
        QCOMPARE(outcome.json["cut_short"], "live moved from " + shop.name() + " to rebuilt.");
        QCOMPARE(outcome.ids, QStringList());
        QCOMPARE(outcome.exitCode, 3);
    }

    void aShardThatStaysAwayGivesWhatWasCovered()
    {
        Catalogue shop(server(), *m_search, newName(), 7000);
        lab::TcpProxy search(m_search->port());
        search.setFilter([hasFailed = false](lab::TcpProxy::Direction, QByteArray &bytes) mutable {
            hasFailed = hasFailed || bytes.startsWith("POST /_search/scroll");
            if (hasFailed) {
                bytes.replace(R"("successful":1,"skipped":0,"failed":0)", R"("successful":0,"skipped":0,"failed":1)");
            }
            return true;
        });
        const Outcome outcome = verify(shop.pipeline({}, 0, search.port()), {});
        QCOMPARE(outcome.json["cut_short"], "1 of the 1 shards of " + shop.name() + " failed to answer.");
        QVERIFY(outcome.json["checked"].toInt() > 0 && outcome.json["checked"].toInt() < 7000);
        QVERIFY(outcome.json["expected"].toInt() > outcome.json["checked"].toInt());
        QCOMPARE(outcome.ids, QStringList());
        QCOMPARE(outcome.exitCode, 3);
        QCOMPARE(openSearchContexts(), 0);
    }

    void itStandsStillWhileMysqlIsBusyAndSaysSo()
    {
        Catalogue shop(server(), *m_search, newName(), 1000);
        shop.sql().exec("DO GET_LOCK('busy', 0)");
        std::vector<std::jthread> waiters(40);
        const auto release = qScopeGuard([&shop] { shop.sql().exec("DO RELEASE_LOCK('busy')"); });
        for (std::jthread &waiter : waiters) {
            waiter = std::jthread([&mysql = server()] { mysql.connect().exec("DO GET_LOCK('busy', 600)"); });
        }
        const QString waiting = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE state = 'User lock'";
        QVERIFY(QTest::qWaitFor([&] { return shop.sql().number(waiting) == 40; }, labPatienceMs));

        LabCommand paced("verify", shop.pipeline(), withIds({}));
        QVERIFY(QTest::qWaitFor(
            [&] { return paced.messages().contains("Paused while MySQL is busy. Compared so far: 0."); },
            labPatienceMs));
        QCOMPARE(verify(shop.pipeline(), {"--full-speed"}).exitCode, 0);
        QVERIFY(!paced.endsWithin(0));

        shop.sql().exec("DO RELEASE_LOCK('busy')");
        const Outcome outcome = outcomeOf(paced);
        QCOMPARE(outcome.json["checked"], 1000);
        QCOMPARE(outcome.exitCode, 0);
    }

    void itLeavesAnOverloadedSearchAloneAndThenGoesOn()
    {
        Catalogue shop(server(), *m_search, newName(), 5000);
        lab::TcpProxy search(m_search->port());
        using Clock = std::chrono::steady_clock;
        std::optional<Clock::time_point> rejected;
        std::atomic<Clock::duration> silence{};
        search.setFilter([&](lab::TcpProxy::Direction, QByteArray &bytes) {
            if (!rejected && bytes.startsWith("HTTP/1.1 200") && bytes.contains("_scroll_id")) {
                rejected = Clock::now();
                bytes.replace(0, 12, "HTTP/1.1 429");
            } else if (rejected && bytes.startsWith("POST") && silence.load() == 0s) {
                silence = Clock::now() - *rejected;
            }
            return true;
        });
        const Outcome outcome = verify(shop.pipeline({}, 0, search.port()), {});
        m_search->request("DELETE", "/_search/scroll/_all"); // The reply that was spoilt had opened one.
        QVERIFY(silence.load() >= 5s);
        QCOMPARE(outcome.json["checked"], 5000);
        QCOMPARE(outcome.exitCode, 0);
    }

    void onAlibabaCloudItStatesItsQuotaAndOnlySearchesByKey()
    {
        Catalogue shop(server(), *m_search, newName(), 400);
        AlibabaStandIn cloud;
        AlibabaStandIn::exportKey();
        for (const QStringList &row : shop.sql().rows("SELECT id, price + (id = 9) FROM items WHERE id <> 5")) {
            cloud.documents.append({{"goods_id", row[0]}, {"price", row[1]}});
        }
        const QString pipeline = shop.pipeline(impatient).section("[search]", 0, 0)
                                 + "[search]\nregion = 'cn-hangzhou'\napp = 'shop_search'\nendpoint = '" + cloud.url()
                                 + "'";
        const Outcome outcome = verify(pipeline);
        QCOMPARE(outcome.ids, (QStringList{"5\tmissing\t", "9\tstale\tprice"}));
        QVERIFY(outcome.json["extra"].isNull());
        QVERIFY_MENTIONS(outcome.text, "This will spend about ");
        QVERIFY_MENTIONS(outcome.text, QString("quota that this spent: %1.").arg(cloud.searches.size()));
    }

    void everyLayoutIsComparedWithItsOwnSelect_data()
    {
        QTest::addColumn<lab::Flavour>("flavour");
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("tables");    // From [primary] on.
        QTest::addColumn<QString>("documents"); // Ids and documents.
        QTest::addColumn<QString>("changes");   // That the sync loses,
        QTest::addColumn<QString>("later");     // and that it then delivers.
        const QString deletes = "DELETE FROM items WHERE id % 1000 > 360";
        const QString items = "CREATE TABLE items (id INT PRIMARY KEY, title VARCHAR(40), shop INT, KEY (shop));"
                              "INSERT INTO items SELECT n, MD5(n), n % 30 FROM numbers;";
        const QString tags = items + R"(CREATE TABLE tags (id INT PRIMARY KEY, name VARCHAR(40), shown INT);
            INSERT INTO tags SELECT n, CONCAT('tag, ', LEFT(SHA1(n), 5)), n % 7 > 0 FROM numbers WHERE n <= 60;
            CREATE TABLE item_tags (item_id INT, tag_id INT, PRIMARY KEY (item_id, tag_id), KEY (tag_id));
            INSERT IGNORE INTO item_tags SELECT n, CRC32(n * 10 + d) % 60 + 1 FROM numbers, digits WHERE d < n % 4;)";
        const QString tagJoins =
            "table = 'items'\n[[secondary]]\ntable = 'item_tags'\nforeign_key = 'id'\nkey = 'item_id'\n"
            "[[secondary]]\ntable = 'tags'\nparent = 'item_tags'\nforeign_key = 'tag_id'\n"
            "filter = 'shown=1'\ninner = true";
        const QString ofTags =
            "SELECT i.id, JSON_OBJECT('title', title, 'labels', %1) FROM items i LEFT JOIN (item_tags l "
            "JOIN tags t ON t.id = tag_id AND shown) ON item_id = i.id GROUP BY i.id";
        const QString relinks =
            "DELETE FROM item_tags WHERE item_id = 5; INSERT INTO item_tags VALUES (8, 1);"
            "UPDATE item_tags SET item_id = 12 WHERE item_id = 9; UPDATE tags SET shown = 0 WHERE id = 2;"
            "UPDATE tags SET name = 'new' WHERE id IN (3, 7)";
        using enum lab::Flavour;
        QTest::newRow("a link table as an array")
            << MySql << tags << tagJoins << ofTags.arg("JSON_ARRAYAGG(name)") << relinks << deletes;
        QTest::newRow("a link table as separated text")
            << MariaDb << tags << tagJoins << ofTags.arg("GROUP_CONCAT(name ORDER BY name DESC SEPARATOR ';')")
            << relinks << deletes;
        QTest::newRow("nested objects, two deep")
            << MariaDb << items + R"(CREATE TABLE makers (code CHAR(3) PRIMARY KEY, name VARCHAR(40));
                INSERT INTO makers SELECT CONCAT('m', n), SHA1(n) FROM numbers WHERE n <= 50;
                CREATE TABLE skus (id INT AUTO_INCREMENT PRIMARY KEY, item INT, cost DECIMAL(6, 2), maker CHAR(3), KEY (item), KEY (maker));
                INSERT INTO skus (item, cost, maker) SELECT n, IF(d = 2, NULL, n * 1.1 + d), CONCAT('M', (n + d) % 55)
                    FROM numbers, digits WHERE d < n % 4;)"
            << "table = 'items'\n[[secondary]]\ntable = 'skus'\nforeign_key = 'id'\nkey = 'item'\n"
               "[[secondary]]\ntable = 'makers'\nparent = 'skus'\nforeign_key = 'maker'"
            << "SELECT i.id, JSON_OBJECT('skus', JSON_ARRAYAGG(JSON_OBJECT('price', cost + 0e0, 'by', "
               "JSON_OBJECT('name', m.name)) ORDER BY s.id))"
               " FROM items i LEFT JOIN skus s ON item = i.id LEFT JOIN makers m ON m.code = maker GROUP BY i.id"
            << "DELETE FROM skus WHERE item = 5; UPDATE skus SET cost = cost + 0.01 WHERE item = 7;"
               "UPDATE makers SET name = 'new' WHERE code = 'm3';"
               // Two rows swap a value of their own, and two others the rows that they refer to.
               "UPDATE skus SET cost = 23 - cost WHERE item = 10;"
               "UPDATE skus SET maker = IF(maker = 'M14', 'M15', 'M14') WHERE item = 14"
            << deletes;
        QTest::newRow("an inner join, and a computed column")
            << MariaDb << items + R"(CREATE TABLE shops (id INT PRIMARY KEY, name VARCHAR(40), open INT);
                INSERT INTO shops SELECT n, SHA1(n), n % 5 > 0 FROM numbers WHERE n <= 25;)"
            << "table = 'items'\nnot_compared = 'title'\n[[secondary]]\ntable = 'shops'\nforeign_key = 'shop'\nfilter "
               "= 'open=1'\ninner = true"
            << "SELECT i.id, JSON_OBJECT('title', IF(i.id % 3, title, 'hidden'), 'shop_name', name) FROM items i JOIN "
               "shops s ON s.id = shop AND open"
            << "UPDATE shops SET open = NOT open WHERE id IN (4, 5); UPDATE items SET shop = 29 WHERE id = 1"
            << deletes + " AND shop <> 4";
        QTest::newRow("an id of two columns with nothing between, beside other documents")
            << MariaDb
            << items
                   + "ALTER TABLE items DROP PRIMARY KEY, ADD PRIMARY KEY (shop, id); UPDATE items SET id = id + 1000;"
            << "table = 'items'\nid_prefix = 'i:'\nid_separator = ''"
            << "SELECT CONCAT('i:', shop, id), JSON_OBJECT('title', title) FROM items UNION ALL SELECT 'shop:1', '{}'"
            << "DELETE FROM items WHERE id = 1011; UPDATE items SET title = 'new' WHERE id = 1021; UPDATE items SET "
               "shop = 77 WHERE id = 1002"
            << deletes;
        QTest::newRow("binary keys as UUIDs")
            << MySql
            << items + R"(CREATE TABLE goods (id BINARY(16) PRIMARY KEY, title VARCHAR(40), shop BINARY(4), KEY (shop));
                INSERT INTO goods SELECT UNHEX(LEFT(SHA1(id), 30)), title, UNHEX(LEFT(MD5(shop), 6)) FROM items;
                CREATE TABLE shops (id BINARY(4) PRIMARY KEY, name VARCHAR(40));
                INSERT INTO shops SELECT UNHEX(LEFT(MD5(n), 6)), SHA1(n) FROM numbers WHERE n <= 25;)"
            << "table = 'goods'\n[[secondary]]\ntable = 'shops'\nforeign_key = 'shop'"
            << "SELECT INSERT(INSERT(INSERT(INSERT(LOWER(HEX(g.id)), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'),"
               " JSON_OBJECT('title', title, 'shop_name', name) FROM goods g LEFT JOIN shops s ON s.id = shop"
            << "DELETE FROM goods WHERE title = MD5(1); UPDATE shops SET name = 'new' WHERE name = SHA1(2)"
            << "DELETE FROM goods WHERE title > 'e'";
        QString shards = items;
        for (int shard = 0; shard < 12; ++shard) {
            shards +=
                QString("CREATE TABLE part_%1 LIKE items; INSERT INTO part_%1 SELECT * FROM items WHERE id % 12 = %1;")
                    .arg(shard);
        }
        QTest::newRow("twelve shards with a filter")
            << MariaDb << shards << "table = 'part_*'\nfilter = 'shop>3'"
            << "SELECT id, JSON_OBJECT('title', title) FROM items WHERE shop > 3"
            << "UPDATE items SET shop = 9 - shop WHERE id IN (1, 8); UPDATE part_1 SET shop = 8 WHERE id = 1;"
               "UPDATE part_8 SET shop = 1 WHERE id = 8"
            << "DELETE FROM part_5; DELETE FROM items WHERE id % 12 = 5";
    }

    /// The truth is the SELECT itself: the documents that differ before and after the changes.
    void everyLayoutIsComparedWithItsOwnSelect()
    {
        QFETCH(lab::Flavour, flavour);
        QFETCH(QString, schema);
        QFETCH(QString, tables);
        QFETCH(QString, documents);
        QFETCH(QString, changes);
        QFETCH(QString, later);
        LAB_REQUIRE_MYSQL(flavour);
        Catalogue shop(server(flavour), *m_search, newName(), 0);
        shop.sql().exec("SET sql_log_bin = 0; DROP TABLE items; DELETE FROM numbers WHERE n > 400;" + schema
                        + "SET sql_log_bin = 1");
        const auto documentsNow = [&] {
            QMap<QString, QString> byId;
            for (const QStringList &row : shop.sql().rows(documents)) {
                byId[row[0]] = row[1];
            }
            return byId;
        };
        QMap<QString, QString> indexed = documentsNow();
        shop.index(shop.sql().rows(documents));
        shop.request("POST", "/_refresh");
        const QString usual = shop.pipeline(impatient);
        const QString pipeline =
            usual.section("[primary]", 0, 0) + "[primary]\n" + tables + "\n[limits]" + usual.section("[limits]", 1);
        const Outcome same = verify(pipeline);
        QVERIFY2(same.exitCode == 0, qPrintable(same.text));

        shop.sql().exec(changes);
        const QStringList beforeLater = documentsNow().keys();
        awaitNextSecond();
        shop.sql().exec(later);
        const QMap<QString, QString> after = documentsNow();
        QList<QStringList> deleted;
        for (const QString &id : beforeLater) {
            if (!after.contains(id)) {
                deleted.append({id, QString()});
                indexed.remove(id);
            }
        }
        shop.index(deleted);
        shop.request("POST", "/_refresh");
        QStringList wrong;
        for (const QString &id : indexed.keys() + after.keys()) {
            if (indexed.value(id) != after.value(id)) {
                wrong.append(id + (!indexed.contains(id) ? "\tmissing" : !after.contains(id) ? "\textra" : "\tstale"));
            }
        }
        wrong.sort();
        wrong.removeDuplicates();
        QVERIFY(wrong.size() > 1);
        LabCommand everything("verify", pipeline, withIds({"--full-speed"}));
        LabCommand changed("verify", pipeline, withIds({"--changed-since", "1h"}));
        for (Outcome outcome : {outcomeOf(everything), outcomeOf(changed)}) {
            QCOMPARE(outcome.ids.replaceInStrings(QRegularExpression("\t[^\t]*$"), ""), wrong);
            QVERIFY2(outcome.json["complete"].toBool(), qPrintable(outcome.text));
            QVERIFY(outcome.json["documents"][0]["lost_change"].isObject());
        }
    }
};

JOINWATCH_SUITE(VerifyTest)

} // namespace joinwatch::test

#include "verify_test.moc"
