#include "app/doctor/doctor.h"
#include "app/login/secrets.h"
#include "app/monitor/monitor.h"
#include "models/causes/search_cause.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/lab/require.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"

namespace joinwatch::test {

using namespace std::chrono_literals;

/// From rows in a real MySQL to documents in a real OpenSearch. The sync is a SELECT that a test runs when it likes.
class FreshnessTest : public QObject
{
    Q_OBJECT

    static constexpr int patience = 90'000;
    enum Table { Books, Publishers, Countries };

    /// All that a watch has reported of the joins.
    class Watching
    {
    public:
        explicit Watching(const Pipeline &pipeline)
            : m_monitor(pipeline, {}, m_secrets)
        {
            QObject::connect(&m_monitor, &Source::updated, &m_monitor, [this](const Update &update) {
                for (const JoinReading &reading : update.readings) {
                    latest[reading.role] = reading;
                }
                joins = update.search ? update.search->joins : joins;
            });
            m_monitor.start();
        }

        [[nodiscard]] bool sees(int role, const std::function<bool(const JoinReading &)> &isIt)
        {
            latest.remove(role);
            if (QTest::qWaitFor([&] { return latest.contains(role) && isIt(latest[role]); }, patience)) {
                return true;
            }
            qWarning() << "Not measured:" << (joins.empty() ? QString() : describe(joins[role].notMeasured));
            return false;
        }

        QMap<int, JoinReading> latest;
        std::vector<JoinCoverage> joins;

    private:
        Secrets m_secrets;
        Monitor m_monitor;
    };

    std::unique_ptr<lab::OpenSearchServer> m_search;
    std::map<lab::Flavour, std::unique_ptr<lab::MysqlServer>> m_servers;
    lab::MysqlServer *m_server = nullptr;
    std::optional<lab::SqlClient> m_sql;
    QString m_name; ///< Of this test's database and index.
    int m_count = 0;

    static bool isWaiting(const JoinReading &reading) { return reading.waiting.count > 0; }
    static bool hasArrived(const JoinReading &reading) { return reading.arrived.count > 0 && !isWaiting(reading); }
    static bool hasCompared(const JoinReading &reading) { return reading.compared > 0; }

    /// 600 books of 40 publishers in 5 countries, made without a trace in the binlog.
    void createLibrary(lab::Flavour flavour)
    {
        std::unique_ptr<lab::MysqlServer> &server = m_servers[flavour];
        if (!server) {
            server = std::make_unique<lab::MysqlServer>(flavour);
        }
        m_server = server.get();
        m_sql = m_server->connect();
        m_sql->exec(QString(R"(SET sql_log_bin = 0; CREATE DATABASE %1; USE %1;
            CREATE TABLE digits (d INT); INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
            CREATE VIEW numbers AS SELECT a.d * 100 + b.d * 10 + c.d + 1 n FROM digits a, digits b, digits c;
            CREATE TABLE countries (code CHAR(2) CHARACTER SET latin1 PRIMARY KEY, name VARCHAR(40));
            INSERT INTO countries VALUES ('de','Germany'),('fr','France'),('cn','China'),('pe','Peru'),('no','Norway');
            CREATE TABLE publishers (id INT PRIMARY KEY, name VARCHAR(40), country CHAR(2) CHARACTER SET latin1,
                                     notes TEXT, KEY (country));
            INSERT INTO publishers SELECT n, CONCAT('Maison O''Neil 社 ', n), ELT(n % 5 + 1, 'DE', 'fr', 'cn', 'pe', 'no'),
                                          MD5(n) FROM numbers WHERE n <= 40;
            CREATE TABLE books (id BIGINT UNSIGNED PRIMARY KEY, pub INT, name VARCHAR(80), cost DECIMAL(8, 2),
                                weight FLOAT, in_print TINYINT, added TIMESTAMP(3) NULL, KEY (pub));
            INSERT INTO books SELECT n, IF(n % 50 = 0, NULL, n % 40 + 1), CONCAT('Book ', MD5(n)), n * 7 % 90 + 0.25,
                                     n / 7, n % 3 > 0, FROM_UNIXTIME(1700000000.125 + n * 4001) FROM numbers WHERE n <= 600;
            SET sql_log_bin = 1)")
                        .arg(m_name));
    }

    Pipeline pipeline(const QString &primary = "table = \"books\"") const
    {
        const QString text = QString(R"(
            [mysql]
            host = "127.0.0.1"
            port = %1
            user = "monitor"
            password_env = "FRESHNESS_PASSWORD"
            database = "%2"
            [primary]
            %3
            [[secondary]]
            table = "publishers"
            foreign_key = "pub"
            [[secondary]]
            table = "countries"
            parent = "publishers"
            foreign_key = "country"
            [search]
            kind = "opensearch"
            url = "%4"
            index = "%2")")
                                 .arg(QString::number(m_server->port()), m_name, primary, m_search->url());
        return parsePipeline(text.toUtf8(), {});
    }

    void request(const QByteArray &method, const QByteArray &action, const QByteArray &body = {}) const
    {
        QVERIFY(!m_search->request(method, "/" + m_name.toUtf8() + action, body)["errors"].toBool());
    }

    /// Writes the documents of the books that meet the condition. With a NULL id, OpenSearch makes one up.
    void sync(const QString &condition = "TRUE", const QString &id = "b.id", const QString &cost = "b.cost")
    {
        QByteArray lines;
        for (const QStringList &row : m_sql->rows(QString(R"(
            SELECT %1, JSON_OBJECT('number', b.id, 'title', b.name, 'price', %2, 'kilograms', b.weight,
                                   'available', b.in_print = 1, 'since', UNIX_TIMESTAMP(b.added) * 1000,
                                   'imprint', JSON_OBJECT('label', p.name, 'land', c.name))
            FROM books b LEFT JOIN publishers p ON p.id = b.pub LEFT JOIN countries c ON c.code = p.country
            WHERE %3)")
                                                      .arg(id, cost, condition))) {
            const QString target = row[0].isNull() ? QString() : QString(R"("_id": "%1")").arg(row[0]);
            lines += QString("{\"index\": {%1}}\n%2\n").arg(target, row[1]).toUtf8();
        }
        request("POST", "/_bulk?refresh=true", lines);
    }

    static QString doctorOn(const Pipeline &pipeline)
    {
        Secrets secrets;
        return findingsText(runDoctor(pipeline, secrets));
    }

private slots:
    void initTestCase()
    {
        LAB_REQUIRE_OPENSEARCH();
        LAB_REQUIRE_MYSQL(lab::Flavour::MariaDb);
        m_search = std::make_unique<lab::OpenSearchServer>();
        qputenv("FRESHNESS_PASSWORD", lab::MysqlServer::monitorPassword);
    }

    void init()
    {
        m_name = QString("library%1").arg(++m_count);
        request("PUT", "", R"({"settings": {"number_of_replicas": 0}})");
    }

    void cleanupTestCase()
    {
        m_sql.reset();
        m_servers.clear();
        m_search.reset();
    }

    void eachJoinIsFollowedOnItsOwnWithNothingConfigured_data() { lab::addFlavourRows(); }
    void eachJoinIsFollowedOnItsOwnWithNothingConfigured()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        createLibrary(flavour);
        sync();
        m_sql->exec("UPDATE books SET cost = cost + 1 WHERE id = 7");
        sync("b.id = 7");
        m_sql->exec("UPDATE publishers SET name = 'Renamed' WHERE id = 3");
        m_sql->exec("UPDATE countries SET name = 'Norge' WHERE code = 'no'");
        sync("b.pub = 3 AND b.id < 500");

        Watching watch(pipeline());
        QVERIFY(watch.sees(Publishers, isWaiting));
        QVERIFY(watch.sees(Countries, isWaiting));
        QVERIFY(watch.sees(Books, hasArrived));
        using Fields = QMap<QString, QString>;
        QCOMPARE(watch.joins[Books].fields, (Fields{{"id", "number"},
                                                    {"name", "title"},
                                                    {"cost", "price"},
                                                    {"weight", "kilograms"},
                                                    {"in_print", "available"},
                                                    {"added", "since"}}));
        QCOMPARE(watch.joins[Publishers].fields, (Fields{{"name", "imprint.label"}}));
        QCOMPARE(watch.joins[Publishers].notCompared, (QStringList{"country", "notes"}));
        QCOMPARE(watch.joins[Countries].fields, (Fields{{"name", "imprint.land"}}));

        sync();
        QVERIFY(watch.sees(Publishers, hasArrived));
        QVERIFY(watch.sees(Countries, hasArrived));
    }

    void aChangeWaitsUntilASearchShowsIt_data()
    {
        QTest::addColumn<int>("role");
        QTest::addColumn<QString>("statement");
        QTest::newRow("insert") << int(Books) << "INSERT INTO books (id, pub, name) VALUES (7000, 1, 'New')";
        QTest::newRow("delete") << int(Books) << "DELETE FROM books WHERE id = 9";
        QTest::newRow("every row") << int(Books) << "UPDATE books SET cost = cost + 100";
        QTest::newRow("minimal update") << int(
            Books) << "SET binlog_row_image = MINIMAL; UPDATE books SET cost = cost + 100 WHERE id < 200";
        QTest::newRow("minimal secondary delete")
            << int(Publishers) << "SET binlog_row_image = MINIMAL; DELETE FROM publishers WHERE id = 2";
    }

    void aChangeWaitsUntilASearchShowsIt()
    {
        QFETCH(int, role);
        QFETCH(QString, statement);
        createLibrary(lab::Flavour::MariaDb);
        sync();
        m_sql->exec(statement);
        Watching watch(pipeline());
        QVERIFY(watch.sees(role, isWaiting));
        request("DELETE", "/_doc/9");
        sync();
        QVERIFY(watch.sees(role, hasArrived));
    }

    void anEmptyIndexLacksEveryDocumentAndIsLearntOnceItFills()
    {
        createLibrary(lab::Flavour::MariaDb);
        m_sql->exec("INSERT INTO books (id, pub, name) VALUES (601, 1, 'New')");
        Watching watch(pipeline());
        QVERIFY(watch.sees(Books, [](const JoinReading &reading) {
            return isWaiting(reading) && reading.compared > 50 && reading.differing > reading.compared * 0.8;
        }));
        QVERIFY(watch.joins[Publishers].notMeasured.is(SearchCause::NoDocumentYet));

        sync("TRUE", "CONCAT('book-', b.id)");
        QVERIFY(watch.sees(Books, hasArrived));
        QCOMPARE(watch.joins[Publishers].fields.value("name"), "imprint.label");
    }

    void aFieldThatTheSyncComputesForSomeRowsRaisesNoAlarm_data()
    {
        QTest::addColumn<QString>("image");
        QTest::newRow("full") << "FULL";
        QTest::newRow("minimal") << "MINIMAL";
    }

    void aFieldThatTheSyncComputesForSomeRowsRaisesNoAlarm()
    {
        QFETCH(QString, image);
        const QString discounted = "IF(b.id % 4 = 0, b.cost * 0.8 + b.id, b.cost)";
        createLibrary(lab::Flavour::MariaDb);
        m_sql->exec("SET binlog_row_image = " + image + "; UPDATE books SET cost = cost + 3 WHERE id <= 200");
        sync("TRUE", "b.id", discounted);
        Watching watch(pipeline());
        QVERIFY(watch.sees(
            Books, [](const JoinReading &reading) { return reading.arrived.count > 0 && reading.compared > 100; }));
        const JoinReading &reading = watch.latest[Books];
        QCOMPARE(reading.waiting.count + reading.passedOver.count + reading.differing, 0);
        QVERIFY_MENTIONS(doctorOn(pipeline()), "The field price differs from books.cost in ");
    }

    void rowsThatTheSyncFiltersOutRaiseNoAlarm()
    {
        createLibrary(lab::Flavour::MariaDb);
        m_sql->exec("UPDATE books SET cost = cost + 3 WHERE NOT in_print; UPDATE books SET cost = 5 WHERE id = 7");
        sync("b.in_print");
        Watching watch(pipeline());
        QVERIFY(watch.sees(Books, [](const JoinReading &reading) { return reading.compared > 50; }));
        const JoinReading &reading = watch.latest[Books];
        QCOMPARE(reading.waiting.count + reading.passedOver.count + reading.differing, 0);
        QVERIFY_MENTIONS(doctorOn(pipeline()), "The sync seems to filter rows by books.in_print");
    }

    void aLinkTableAndTheTableBelowItAreFollowed_data()
    {
        QTest::addColumn<int>("role");
        QTest::addColumn<QString>("statement");
        QTest::newRow("a new link") << 1 << "INSERT INTO book_topics VALUES (4, 30)";
        QTest::newRow("the last link goes") << 1 << "DELETE FROM book_topics WHERE book = 5";
        QTest::newRow("a renamed topic") << 2 << "UPDATE topics SET name = 'Renamed' WHERE id = 3";
    }

    void aLinkTableAndTheTableBelowItAreFollowed()
    {
        QFETCH(int, role);
        QFETCH(QString, statement);
        createLibrary(lab::Flavour::MariaDb);
        m_sql->exec(R"(SET sql_log_bin = 0; CREATE TABLE topics (id INT PRIMARY KEY, name VARCHAR(40));
            INSERT INTO topics SELECT n, SHA1(n) FROM numbers WHERE n <= 30;
            CREATE TABLE book_topics (book INT, topic INT, PRIMARY KEY (book, topic), KEY (topic));
            INSERT INTO book_topics SELECT id, (id + d * 7) % 29 + 1 FROM books, digits WHERE d < id % 4;
            SET sql_log_bin = 1)");
        const auto syncTopics = [this] {
            sync("TRUE", "b.id",
                 "b.cost, 'about', (SELECT JSON_ARRAYAGG(t.name) FROM book_topics JOIN topics t ON t.id = topic "
                 "WHERE book = b.id)");
        };
        syncTopics();
        m_sql->exec(statement);
        Watching watch(
            pipeline("table = 'books'\n[[secondary]]\ntable = 'book_topics'\nforeign_key = 'id'\nkey = 'book'\n"
                     "[[secondary]]\ntable = 'topics'\nparent = 'book_topics'\nforeign_key = 'topic'"));
        QVERIFY(watch.sees(role, isWaiting));
        syncTopics();
        QVERIFY(watch.sees(role, hasArrived));
    }

    void aRowWithABinaryKeyIsFollowed()
    {
        createLibrary(lab::Flavour::MariaDb);
        m_sql->exec(
            "SET sql_log_bin = 0; ALTER TABLE books ADD code BINARY(16); UPDATE books SET code = UNHEX(MD5(id));"
            "ALTER TABLE books DROP PRIMARY KEY, ADD PRIMARY KEY (code); SET sql_log_bin = 1");
        sync("TRUE", "HEX(b.code)");
        m_sql->exec("UPDATE books SET name = 'Renamed' WHERE id = 7");
        Watching watch(pipeline());
        QVERIFY(watch.sees(Books, isWaiting));
        sync("TRUE", "HEX(b.code)");
        QVERIFY(watch.sees(Books, hasArrived));
    }

    void documentsAreFoundHoweverTheyAreIdentified_data()
    {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("id");
        QTest::newRow("ids that the engine made up") << "DO 0" << "NULL";
        QTest::newRow("ids that are other numbers") << "DO 0" << "601 - b.id";
        QTest::newRow("two columns")
            << "ALTER TABLE books ADD shelf CHAR(3) DEFAULT 'a_b', DROP PRIMARY KEY, ADD PRIMARY KEY (id, shelf)"
            << "CONCAT('b', b.id, ':', b.shelf)";
        QTest::newRow("text") << "ALTER TABLE books DROP PRIMARY KEY, ADD PRIMARY KEY (name)" << "b.name";
    }

    void documentsAreFoundHoweverTheyAreIdentified()
    {
        QFETCH(QString, change);
        QFETCH(QString, id);
        createLibrary(lab::Flavour::MariaDb);
        m_sql->exec(change);
        sync("TRUE", id);
        const QString said = doctorOn(pipeline());
        QVERIFY_MENTIONS(said, "publishers is compared by name → imprint.label.");
        QVERIFY2(!said.contains("no document") && !said.contains("differs"), qPrintable(said));
    }

    void shardsAndFiltersAreFollowed()
    {
        createLibrary(lab::Flavour::MariaDb);
        for (int shard = 0; shard < 70; ++shard) {
            m_sql->exec(QString("SET sql_log_bin = 0; CREATE TABLE shelf_%1 LIKE books; INSERT INTO shelf_%1 "
                                "SELECT * FROM books WHERE id % 70 = %1; SET sql_log_bin = 1")
                            .arg(shard));
        }
        sync("b.in_print");
        m_sql->exec(
            "UPDATE shelf_4 SET name = 'Renamed' WHERE id = 4; UPDATE publishers SET name = 'Renamed' WHERE id = 3");
        Watching watch(pipeline("table = \"shelf_*\"\nfilter = \"in_print=1\""));
        QVERIFY(watch.sees(Books, isWaiting));
        QVERIFY(watch.sees(Publishers, isWaiting));
        QVERIFY(watch.sees(Books, hasCompared));
        QVERIFY(watch.latest[Books].differing <= 1);
    }

    void comparingScansNoTable()
    {
        createLibrary(lab::Flavour::MariaDb);
        sync();
        m_sql->exec(
            "SET sql_log_bin = 0; INSERT INTO books (id, pub) SELECT 1000 * a.n + b.n, 3 FROM numbers a, numbers b "
            "WHERE a.n <= 100; SET sql_log_bin = 1; UPDATE publishers SET name = 'Renamed' WHERE id = 3");
        m_sql->exec("SET GLOBAL slow_query_log = 1, log_output = 'TABLE', long_query_time = 0");
        {
            Watching watch(pipeline());
            QVERIFY(watch.sees(Publishers, isWaiting));
        }
        m_sql->exec("SET GLOBAL slow_query_log = 0");
        const qint64 mostRows =
            m_sql->number("SELECT MAX(rows_examined) FROM mysql.slow_log WHERE sql_text LIKE '%SELECT -1,%'");
        QVERIFY2(mostRows > 0 && mostRows < 5000, QByteArray::number(mostRows));
    }

    void doctorNamesEachJoinThatCannotBeMeasuredWithItsFix()
    {
        createLibrary(lab::Flavour::MariaDb);
        sync("b.id <= 300");
        m_sql->exec("ALTER TABLE publishers DROP KEY country; UPDATE publishers SET name = MD5(name)");
        request("PUT", "/_settings", R"({"refresh_interval": -1})");
        const QString said = doctorOn(pipeline());
        QVERIFY_MENTIONS(said, "Changes to publishers are not measured. No field of the documents holds");
        QVERIFY_MENTIONS(said, "Changes to countries are not measured. No MySQL index serves the join to countries");
        QVERIFY_MENTIONS(said, "rows chosen at random have no document");
        QVERIFY_MENTIONS(said, "Refresh is turned off for the index " + m_name);
        QVERIFY_MENTIONS(said, "books is compared by added → since, cost → price");
    }

    void alibabaCloudIsProbedThroughItsSearchApi()
    {
        createLibrary(lab::Flavour::MariaDb);
        AlibabaStandIn cloud;
        AlibabaStandIn::exportKey();
        for (const QStringList &row :
             m_sql->rows("SELECT b.id, cost, p.name FROM books b LEFT JOIN publishers p ON p.id = pub")) {
            cloud.documents.append({{"goods_id", row[0]}, {"price", row[1]}, {"shop_name", row[2]}});
        }
        m_sql->exec("UPDATE publishers SET name = 'Renamed' WHERE id = 3");
        Pipeline onAlibaba = pipeline();
        onAlibaba.search = {
            .kind = SearchKind::Alibaba, .region = "cn-hangzhou", .app = "shop_search", .endpoint = cloud.url()};
        Watching watch(onAlibaba);
        QVERIFY(watch.sees(Publishers, isWaiting));
        QCOMPARE(watch.joins[Books].fields.value("cost"), "price");
        QCOMPARE(watch.latest[Books].differing, 0);
    }
};

JOINWATCH_SUITE(FreshnessTest)

} // namespace joinwatch::test

#include "freshness_test.moc"
