#include "app/doctor/doctor.h"
#include "app/login/resolve_login.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/suite.h"

using namespace joinwatch;

/// Each test breaks something, applies the fix exactly as doctor prints it, and sees the finding go.
class DoctorTest : public QObject
{
    Q_OBJECT

    using Level = Finding::Level;

    static constexpr auto schema = R"(
        CREATE DATABASE `my_shop`; USE `my_shop`;
        CREATE TABLE `卖家``s` (id INT PRIMARY KEY);
        CREATE TABLE items_0 (id INT PRIMARY KEY, `seller id` INT, KEY (`seller id`));
        CREATE TABLE items_1 LIKE items_0;
        CREATE USER 'o''neil' IDENTIFIED BY 'doctor-Secret';
        GRANT SELECT, PROCESS, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'o''neil')";

    std::map<lab::Flavour, std::unique_ptr<lab::MysqlServer>> m_servers;
    lab::MysqlServer *m_server = nullptr;
    Pipeline m_pipeline;

    void use(lab::MysqlServer &server)
    {
        m_server = &server;
        server.root().exec("DROP DATABASE IF EXISTS my_shop; DROP USER IF EXISTS 'o''neil'");
        server.root().exec(schema);
        m_pipeline = {.name = "shop",
                      .mysql = {.host = lab::MysqlServer::host,
                                .port = server.port(),
                                .user = "o'neil",
                                .passwordEnv = "DOCTOR_PASSWORD",
                                .database = "my_shop"},
                      .roles = {{.table = "items_*"}, {.table = "卖家`s", .parent = 0, .foreignKey = {"seller id"}}}};
    }

    void use(lab::Flavour flavour)
    {
        auto &server = m_servers[flavour];
        if (!server) {
            server = std::make_unique<lab::MysqlServer>(flavour);
        }
        use(*server);
    }

    Findings examine() const
    {
        Secrets secrets;
        return runDoctor(m_pipeline, secrets);
    }

    Findings atLeast(Level level) const
    {
        Findings findings = examine();
        std::erase_if(findings, [&](const Finding &finding) { return finding.level < level; });
        return findings;
    }

    QStringList complaints() const
    {
        QStringList texts;
        for (const Finding &finding : atLeast(Level::Warning)) {
            texts.append(nameOf(finding.level) + ' ' + finding.topic);
        }
        return texts;
    }

    void runFixes()
    {
        for (const Finding &finding : atLeast(Level::Warning)) {
            if (finding.fix.endsWith(';')) {
                m_server->root().exec(finding.fix);
            }
        }
    }

    void addToMysqlSection(const QString &lines)
    {
        m_pipeline =
            parsePipeline(writePipeline(m_pipeline).replace("[mysql]\n", "[mysql]\n" + lines.toUtf8() + '\n'), {});
    }

private slots:
    void init() { qputenv("DOCTOR_PASSWORD", "doctor-Secret"); }
    void cleanupTestCase() { m_servers.clear(); }

    void passesASoundSetUpOnEveryTopic_data() { lab::addFlavourRows(); }
    void passesASoundSetUpOnEveryTopic()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        use(flavour);
        const QString text = findingsText(examine());
        for (const char *topic :
             {"Connection", "TLS", "Grants", "Binlog", "Retention", "Tables", "Indexes", "Cascades"}) {
            QVERIFY2(text.contains(QString("ok       %1: ").arg(topic)), qPrintable(text));
        }
        QVERIFY(text.endsWith("\n\nReady to watch.\n"));
        QVERIFY(!text.contains("doctor-Secret"));
    }

    void printsTheGrantsThatAreMissing_data() { lab::addFlavourRows(); }
    void printsTheGrantsThatAreMissing()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        use(flavour);
        m_server->root().exec("REVOKE ALL PRIVILEGES, GRANT OPTION FROM 'o''neil'");
        QCOMPARE(complaints(), QStringList({"problem Grants", "problem Counters", "problem Grants", "problem Grants"}));
        QVERIFY(findingsText(examine()).contains("GRANT SELECT ON `my\\_shop`.* TO `o'neil`@`%`;"));
        runFixes();
        QCOMPARE(complaints(), QStringList());

        const Finding optional = atLeast(Level::Note).front();
        QVERIFY(optional.text.contains("PROCESS"));
        m_server->root().exec(optional.fix);
        QVERIFY(!findingsText(examine()).contains("PROCESS"));
    }

    void seesGrantsThatComeFromARole_data() { lab::addFlavourRows(); }
    void seesGrantsThatComeFromARole()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        use(flavour);
        if (m_server->version() < 80000) {
            return; // MySQL 5.7 has no roles.
        }
        m_server->root().exec(QString("REVOKE ALL PRIVILEGES, GRANT OPTION FROM 'o''neil'; CREATE ROLE watcher;"
                                      "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO watcher;"
                                      "GRANT watcher TO 'o''neil'; SET DEFAULT ROLE watcher %1 'o''neil'")
                                  .arg(flavour == lab::Flavour::MySql ? "TO" : "FOR"));
        QCOMPARE(complaints(), QStringList());
    }

    void printsTheBinlogSettings_data() { lab::addFlavourRows(); }
    void printsTheBinlogSettings()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        use(flavour);
        m_pipeline.mysql.method = Method::Binlog;
        m_server->root().exec("SET GLOBAL binlog_format = 'MIXED'");
        QCOMPARE(complaints(), QStringList{"problem Binlog"});
        runFixes();

        m_server->root().exec("SET GLOBAL binlog_row_image = 'MINIMAL'");
        QCOMPARE(complaints(), QStringList{"warning Binlog"});
        runFixes();
        if (m_server->version() >= 80000) { // MySQL 5.7 counts in whole days.
            m_server->root().exec("SET GLOBAL binlog_expire_logs_seconds = 600");
            QCOMPARE(complaints(), QStringList{"warning Retention"});
            runFixes();
        }
        QCOMPARE(complaints(), QStringList());
    }

    void offersCountersWhileTheBinlogIsOff()
    {
        lab::MysqlServer off(lab::Flavour::MariaDb, {"--skip-log-bin", "--performance-schema=ON"});
        use(off);
        QCOMPARE(complaints(), QStringList({"warning Binlog", "warning Counters"}));

        QStringList options{"--skip-log-bin", "--binlog-format=MIXED"};
        for (QString line : atLeast(Level::Warning).front().fix.split('\n')) {
            options.append("--" + line.remove(' '));
        }
        lab::MysqlServer on(lab::Flavour::MariaDb, options);
        use(on);
        QCOMPARE(complaints(), QStringList());
    }

    void printsTheIndexAndKeyTypeForEveryShard_data() { lab::addFlavourRows(); }
    void printsTheIndexAndKeyTypeForEveryShard()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        use(flavour);
        for (const QString shard : {"items_0", "items_1"}) {
            m_server->root().exec(
                "ALTER TABLE " + shard
                + " DROP KEY `seller id`,"
                  " MODIFY `seller id` VARCHAR(9) CHARACTER SET latin1 NOT NULL COMMENT 'who''s, (it)'");
        }
        QCOMPARE(complaints(), QStringList({"warning Key types", "warning Indexes"}));
        runFixes();
        QCOMPARE(complaints(), QStringList());

        m_server->root().exec("ALTER TABLE `卖家``s` MODIFY id VARCHAR(5) COLLATE utf8mb4_bin;"
                              "DROP TABLE items_1; ALTER TABLE items_0 MODIFY `seller id` VARCHAR(9)"
                              " CHARACTER SET latin1 NOT NULL COMMENT 'who''s, (it)'");
        QCOMPARE(complaints(), QStringList{"warning Key types"});
        runFixes();
        QCOMPARE(complaints(), QStringList());
        QCOMPARE(m_server->root()
                     .rows("SELECT COLUMN_TYPE, IS_NULLABLE, COLUMN_COMMENT FROM information_schema.COLUMNS"
                           " WHERE COLUMN_NAME = 'seller id'")
                     .first(),
                 QStringList({"varchar(9)", "NO", "who's, (it)"}));
    }

    void printsHowToEndACascade_data() { lab::addFlavourRows(); }
    void printsHowToEndACascade()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        use(flavour);
        m_server->root().exec(
            "ALTER TABLE items_0 ADD FOREIGN KEY (`seller id`) REFERENCES `卖家``s` (id) ON DELETE CASCADE;"
            "ALTER TABLE items_1 ADD CONSTRAINT `a b` FOREIGN KEY (`seller id`)"
            " REFERENCES `卖家``s` (id) ON UPDATE SET NULL");
        const bool logsCascades = flavour == lab::Flavour::MySql && m_server->version() >= 90600;
        QCOMPARE(complaints(), logsCascades ? QStringList() : QStringList{"warning Cascades"});
        runFixes();
        QCOMPARE(complaints(), QStringList());
        QCOMPARE(m_server->root().number("SELECT COUNT(*) FROM information_schema.REFERENTIAL_CONSTRAINTS"
                                         " WHERE CONSTRAINT_SCHEMA = 'my_shop'"),
                 2);
    }

    void printsThePinOfAGeneratedCertificate()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        use(lab::Flavour::MySql);
        if (m_server->version() < 80000) {
            QSKIP("This build of MySQL 5.7 generates no certificate.");
        }
        m_pipeline.mysql.tls = TlsMode::Verify;
        QCOMPARE(complaints(), QStringList{"problem TLS"});
        const QString fix = atLeast(Level::Problem).front().fix;
        m_pipeline.mysql.tls.reset();
        addToMysqlSection(fix);
        QVERIFY(findingsText(examine()).contains("with the pinned certificate"));
    }

    void namesWhatStopsIt()
    {
        use(lab::Flavour::MariaDb);
        m_pipeline.roles[1].foreignKey = QStringList{"seler_id"};
        QVERIFY(atLeast(Level::Problem).front().text.contains("no column \"seler_id\""));
        m_pipeline.roles[0].table = "item";
        QVERIFY(atLeast(Level::Problem).front().text.contains("no table my_shop.item"));
        qputenv("DOCTOR_PASSWORD", "wrong");
        QVERIFY(atLeast(Level::Problem).front().text.contains("Access denied"));

        m_pipeline.mysql.port = lab::freePort();
        m_pipeline.search = {.url = QString("http://127.0.0.1:%1").arg(lab::freePort()), .index = "items"};
        QCOMPARE(complaints(), QStringList({"problem Connection", "problem Search"}));
        QVERIFY(atLeast(Level::Problem).front().advice.contains("firewall"));
    }

    void triesTheSearchSidesKey()
    {
        use(lab::Flavour::MariaDb);
        const test::AlibabaStandIn cloud;
        m_pipeline.search = {.kind = SearchKind::Alibaba,
                             .probe = false,
                             .region = "cn-hangzhou",
                             .app = "shop_search",
                             .endpoint = cloud.url()};
        test::AlibabaStandIn::exportKey(test::AlibabaStandIn::accessKeyId, "wrong");
        QCOMPARE(complaints(), QStringList{"problem Search"});
        test::AlibabaStandIn::exportKey();
        QVERIFY(findingsText(examine()).contains("ok       Search: shop_search answers"));
    }

    void measuresClockSkew()
    {
        use(lab::Flavour::MariaDb);
        m_server->root().exec("SET GLOBAL init_connect = 'SET timestamp = UNIX_TIMESTAMP() + 600'");
        const QString text = findingsText(examine());
        m_server->root().exec("SET GLOBAL init_connect = ''");
        QVERIFY2(text.contains("10 min ahead"), qPrintable(text));
    }
};

JOINWATCH_SUITE(DoctorTest)
#include "doctor_test.moc"
