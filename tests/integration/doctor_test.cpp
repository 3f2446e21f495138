#include "app/doctor/doctor.h"
#include "app/doctor/hosting.h"
#include "app/login/resolve_login.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"
#include "tests/support/test_authority.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QStandardPaths>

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

    void addToSection(const QByteArray &heading, const QString &lines)
    {
        m_pipeline = parsePipeline(writePipeline(m_pipeline).replace(heading, heading + '\n' + lines.toUtf8()), {});
    }

    QString firstFix() const { return atLeast(Level::Warning).at(0).fix; }

    /// The command-line options that say what these lines of an option file say.
    static QStringList asServerOptions(const QString &lines)
    {
        QStringList options;
        for (QString line : lines.split('\n')) {
            options.append("--" + line.remove(' ').remove('"'));
        }
        return options;
    }

    /// What a command prints, run as a user would paste it. A stand-in can answer meanwhile.
    static QString outputOf(const QString &command)
    {
        QProcess shell;
        shell.start("sh", {"-c", command});
        const bool hasEnded = QTest::qWaitFor([&] { return shell.state() == QProcess::NotRunning; }, 60'000);
        return hasEnded ? shell.readAllStandardOutput() : QString();
    }

    QString doctorCommand() const
    {
        const QString path = QDir::home().filePath("doctor.toml");
        lab::writeFile(path, writePipeline(m_pipeline));
        return QString("'%1' doctor '%2'").arg(JOINWATCH_BINARY, path);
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
             {"Connection", "TLS", "Grants", "Binlog", "Stream", "Retention", "Tables", "Indexes", "Cascades"}) {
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

        m_server->root().exec(flavour == lab::Flavour::MariaDb ? "SET GLOBAL binlog_annotate_row_events = OFF"
                                                               : "DO 0");
        QString optional;
        for (const Finding &finding : atLeast(Level::Note)) {
            optional += finding.fix.endsWith(';') ? finding.fix : QString();
        }
        QVERIFY2(optional.contains("GRANT PROCESS") && optional.contains("_events = 'ON'"), qPrintable(optional));
        QCOMPARE(optional.contains("session_connect_attrs"), flavour == lab::Flavour::MySql);
        m_server->root().exec(optional);
        const QString afterwards = findingsText(examine());
        QVERIFY2(afterwards.contains("can be looked up") && !afterwards.contains("_events"), qPrintable(afterwards));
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

        lab::MysqlServer on(lab::Flavour::MariaDb,
                            QStringList{"--skip-log-bin", "--binlog-format=MIXED"} + asServerOptions(firstFix()));
        use(on);
        QCOMPARE(complaints(), QStringList());
    }

    void printsTheSettingThatEndsABinlogFilter()
    {
        lab::MysqlServer ignoring(lab::Flavour::MariaDb, {"--binlog-ignore-db=my_shop"});
        use(ignoring);
        QCOMPARE(firstFix(), "# binlog-ignore-db = my_shop");

        const QStringList onlyAnother{"--binlog-do-db=another"};
        lab::MysqlServer choosy(lab::Flavour::MariaDb, onlyAnother);
        use(choosy);
        QCOMPARE(complaints(), QStringList{"problem Binlog"});
        lab::MysqlServer fixed(lab::Flavour::MariaDb, onlyAnother + asServerOptions(firstFix()));
        use(fixed);
        QCOMPARE(complaints(), QStringList());
    }

    void checksEveryDatabaseOfAWildcard()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb, {"--binlog-ignore-db=my_shop2"});
        use(server);
        m_pipeline.roles.front().table = "my_shop*.items_*";
        server.root().exec("CREATE DATABASE my_shop2; REVOKE SELECT ON *.* FROM 'o''neil'");
        QCOMPARE(firstFix(), "GRANT SELECT ON `my\\_shop%`.* TO `o'neil`@`%`;");
        server.root().exec(firstFix());
        QCOMPARE(complaints(), QStringList());

        server.root().exec("CREATE TABLE my_shop2.items_2 LIKE items_0");
        QCOMPARE(firstFix(), "# binlog-ignore-db = my_shop2");
    }

    void printsWhatAReplicaNeeds_data() { lab::addFlavourRows(); }
    void printsWhatAReplicaNeeds()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer source(flavour);
        use(source);
        const bool saysReplica = flavour == lab::Flavour::MySql && source.version() >= 80023;
        const auto inItsWords = [saysReplica](QString sql) {
            return saysReplica ? sql.replace("MASTER TO", "REPLICATION SOURCE TO")
                                     .replace("MASTER_", "SOURCE_")
                                     .replace("SLAVE", "REPLICA")
                               : sql;
        };
        source.root().exec("FLUSH BINARY LOGS");
        const QString follow =
            QString("CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %1, MASTER_USER = 'monitor',"
                    " MASTER_PASSWORD = '%2', MASTER_LOG_FILE = '%3', MASTER_LOG_POS = 4, MASTER_DELAY = 3600%4;"
                    "START SLAVE")
                .arg(QString::number(source.port()), lab::MysqlServer::monitorPassword,
                     QFileInfo(source.binlogFiles().back()).fileName(),
                     saysReplica ? ", GET_MASTER_PUBLIC_KEY = 1" : "");

        QStringList options{"--server-id=77", "--read-only", "--relay-log=relay", "--log-slave-updates=OFF"};
        {
            lab::MysqlServer silent(flavour, options);
            use(silent);
            silent.root().exec(inItsWords(follow));
            QTRY_VERIFY_WITH_TIMEOUT(findingsText(examine()).contains("does not log what it applies"), 60'000);
            options += asServerOptions(firstFix());
        }
        lab::MysqlServer replica(flavour, options);
        use(replica);
        replica.root().exec(inItsWords(follow));
        if (flavour == lab::Flavour::MariaDb) {
            QTRY_VERIFY_WITH_TIMEOUT(findingsText(examine()).contains("its lag cannot be read"), 60'000);
            runFixes();
        }
        QTRY_COMPARE_WITH_TIMEOUT(complaints(), QStringList(), 60'000);

        replica.root().exec(inItsWords("STOP SLAVE"));
        QCOMPARE(complaints(), QStringList{"problem Binlog"});
        QVERIFY(!findingsText(examine()).contains("RESET"));
        runFixes();
        QTRY_COMPARE_WITH_TIMEOUT(complaints(), QStringList(), 60'000);

        source.root().exec("SET timestamp = UNIX_TIMESTAMP() - 60; INSERT INTO items_0 VALUES (1, 1)");
        QTRY_VERIFY_WITH_TIMEOUT(findingsText(examine()).contains("10 s behind"), 60'000);
        QCOMPARE(firstFix(), QString("host = \"127.0.0.1\"\nport = %1").arg(source.port()));
    }

    void aChannelDoesNotMakeAWritableServerAReplica_data() { lab::addFlavourRows(); }
    void aChannelDoesNotMakeAWritableServerAReplica()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour, {"--relay-log=relay", "--log-slave-updates=OFF"});
        use(server);
        const bool saysSource = flavour == lab::Flavour::MySql && server.version() >= 80023;
        const QString change = saysSource ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %1"
                                          : "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %1";
        server.root().exec(change.arg(lab::freePort()));
        if (flavour == lab::Flavour::MariaDb) {
            server.root().exec("SET GLOBAL gtid_slave_pos = '9-9-9'");
            QCOMPARE(complaints(), QStringList());
            server.root().exec("SET GLOBAL read_only = ON");
            QVERIFY_MENTIONS(firstFix(), "GRANT SLAVE MONITOR");
            runFixes();
            server.root().exec("SET GLOBAL read_only = OFF");
        }
        QCOMPARE(complaints(), QStringList());

        server.root().exec("SET GLOBAL read_only = ON");
        QCOMPARE(complaints(), QStringList{"problem Binlog"});
    }

    void triesTheStream_data() { lab::addFlavourRows(); }
    void triesTheStream()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        use(flavour);
        m_server->root().exec("ALTER USER 'o''neil' WITH MAX_USER_CONNECTIONS 2");
        QCOMPARE(complaints(), QStringList{"problem Connections"});
        runFixes();
        QCOMPARE(complaints(), QStringList());

        lab::TcpProxy proxy(m_server->port());
        proxy.setFilter([](lab::TcpProxy::Direction direction, QByteArray &bytes) {
            // A command is packet number 0, and COM_BINLOG_DUMP is 0x12.
            return direction != lab::TcpProxy::ToServer || bytes.mid(3, 2) != QByteArray::fromHex("0012");
        });
        m_pipeline.mysql.port = proxy.port();
        QCOMPARE(complaints(), QStringList{"problem Stream"});
        QVERIFY_MENTIONS(atLeast(Level::Problem).front().advice, "proxy");
    }

    void seesThatBinlogsArePurgedWhateverTheServerSays()
    {
        // Amazon RDS cannot run here. It is known by this folder.
        lab::MysqlServer server(lab::Flavour::MariaDb,
                                {"--basedir=/rdsdbbin/mysql", "--lc-messages-dir=/usr/share/mysql"});
        use(server);
        QCOMPARE(complaints(), QStringList());

        server.root().exec("FLUSH BINARY LOGS");
        QTRY_VERIFY_WITH_TIMEOUT(
            (server.root().exec("PURGE BINARY LOGS TO 'binlog.000002'"), server.binlogFiles().size() == 1), 60'000);
        QCOMPARE(complaints(), QStringList{"warning Retention"});
        QVERIFY_MENTIONS(atLeast(Level::Warning).front().text, "The oldest binlog was begun");
        QCOMPARE(firstFix(), "CALL mysql.rds_set_configuration('binlog retention hours', 24);");

        server.root().exec("SET GLOBAL binlog_row_image = 'MINIMAL'");
        QCOMPARE(firstFix(), "binlog_row_image = FULL");
    }

    void namesPolarDbsOwnSwitch()
    {
        using namespace doctor;
        for (const Hosting hosting : {hostingOf("127.0.0.1", {{"polar_log_bin", "OFF"}, {"rds_release_date", "1"}}),
                                      hostingOf("pc-1.mysql.polardb.rds.aliyuncs.com", {})}) {
            QCOMPARE(withBinlogOnFix({}, hosting, 1).fix, "loose_polar_log_bin = ON");
        }
        QCOMPARE(hostingOf("rm-1.mysql.rds.aliyuncs.com", {{"basedir", "/u01/mysql"}}), Hosting::AlibabaRds);
    }

    void anyMisspeltUserIsARefusedLogin()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        use(lab::Flavour::MySql);
        // The server picks one of three plugins for each unknown name.
        for (int number = 0; number < 30; ++number) {
            m_pipeline.mysql.user = QString("monitr%1").arg(number);
            QVERIFY_MENTIONS(examine().front().advice, "Check the user and the password");
        }
    }

    void prescribesOnlyTheTlsThatCanWork()
    {
        const test::TestAuthority authority;
        authority.issue("server", "IP:127.0.0.1");
        authority.issue("elsewhere", "DNS:db.invalid");
        const auto applyFirstFix = [this] {
            const QString fix = firstFix().replace("ca.pem", QDir::home().filePath("ca.pem"));
            m_pipeline.mysql.tls.reset();
            addToSection("[mysql]", fix);
        };
        QVERIFY(QFile::copy(authority.certificate(), QDir::home().filePath("ca.pem")));

        use(lab::Flavour::MariaDb);
        m_pipeline.mysql.tls = TlsMode::Verify;
        QCOMPARE(firstFix(), "tls = \"off\"");

        for (const QString name : {"server", "elsewhere"}) {
            lab::MysqlServer server(lab::Flavour::MariaDb, authority.serverOptions(name));
            use(server);
            m_pipeline.mysql.tls = TlsMode::Verify;
            applyFirstFix();
            QCOMPARE(complaints(), QStringList());
            QCOMPARE(m_pipeline.mysql.tls, name == "server" ? TlsMode::Verify : TlsMode::Pinned);
        }
    }

    void aTunnelToAServerThatInsistsOnTlsGetsAPin()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        use(lab::Flavour::MySql);
        if (m_server->version() < 80000) {
            QSKIP("This build of MySQL 5.7 generates no certificate.");
        }
        m_server->root().exec("SET GLOBAL require_secure_transport = ON");
        addToSection("[mysql]", firstFix());
        const QStringList left = complaints();
        m_server->root().exec("SET GLOBAL require_secure_transport = OFF");
        QCOMPARE(left, QStringList());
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
        addToSection("[mysql]", fix);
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
        test::AlibabaStandIn cloud;
        m_pipeline.search = {.kind = SearchKind::Alibaba,
                             .probe = false,
                             .region = "cn-hangzhou",
                             .app = "shop_search",
                             .endpoint = cloud.url()};
        test::AlibabaStandIn::exportKey(test::AlibabaStandIn::accessKeyId, "wrong");
        QCOMPARE(complaints(), QStringList{"problem Search"});
        const QString typeKey = QString("printf '%1\\n%2\\n' | bash -c \"%3; %4\"")
                                    .arg(test::AlibabaStandIn::accessKeyId, test::AlibabaStandIn::accessKeySecret,
                                         firstFix(), doctorCommand());
        QVERIFY_MENTIONS(outputOf(typeKey), "ok       Search: shop_search answers");

        test::AlibabaStandIn::exportKey();
        cloud.addDatapoint("app_realtime_write_latency", std::chrono::minutes(30), {{"Maximum", 2'500}});
        cloud.metrics.removeIf([](const auto &metric) { return metric.name == "app_realtime_trigger_latency"; });
        cloud.status = "frozen";
        const QString said = findingsText(examine());
        QVERIFY_MENTIONS(said, "problem  Search: The application shop_search is frozen.");
        QVERIFY_MENTIONS(said, "ok       Metric: app_realtime_write_latency was 2.5 s, 3");
        QVERIFY_MENTIONS(said, "problem  Metric: CloudMonitor lists no metric like app_realtime_trigger_latency");
        QVERIFY_MENTIONS(said, "warning  Search: The pipeline leaves out part of the application shop_search");

        cloud.status = "normal";
        cloud.forbidden = {"DescribeMetricMetaList"};
        QCOMPARE(complaints(), QStringList({"warning Search", "warning Search"}));
        QVERIFY_MENTIONS(firstFix(), "--PolicyName AliyunCloudMonitorReadOnlyAccess");
    }

    void printsTheFixesForARealOpenSearch()
    {
        LAB_REQUIRE_OPENSEARCH();
        use(lab::Flavour::MariaDb);
        const lab::OpenSearchServer search;
        const auto send = [&search](const QString &request) {
            const QByteArrayList words = request.toUtf8().split(' ');
            return QString(QJsonDocument(search.request(words.at(0), words.at(1))).toJson());
        };
        search.request("PUT", "/items/_doc/1?refresh=true", "{}");

        m_pipeline.search = {.probe = false, .url = search.url(), .index = "itmes"};
        QCOMPARE(complaints(), QStringList{"problem Search"});
        QVERIFY_MENTIONS(send(firstFix()), R"("items": {)");

        m_pipeline.search->index = "items";
        send("POST /items/_close");
        QCOMPARE(complaints(), QStringList{"problem Search"});
        send(firstFix());
        QTRY_VERIFY_WITH_TIMEOUT(findingsText(examine()).contains("ok       Search: items answers, and holds 1 "),
                                 60'000);

        // The lab's OpenSearch has no security plugin, so a proxy plays its part.
        const test::TestAuthority authority;
        authority.issue("server", "IP:127.0.0.1");
        bool isGranted = false;
        test::HttpStandIn proxy({}, &authority);
        proxy.handler = [&](const test::HttpStandIn::Request &request) {
            if (!request.headers.contains("authorization") || !isGranted) {
                return test::HttpStandIn::reply(request.headers.contains("authorization") ? 403 : 401, QByteArray());
            }
            return test::HttpStandIn::reply(200, search.request(request.method, request.target));
        };
        m_pipeline.search->url = proxy.url();
        qputenv("SEARCH_PASSWORD", "search-Secret");
        addToSection("[search]", firstFix());
        QCOMPARE(m_pipeline.search->tlsFingerprint,
                 test::TestAuthority::fingerprint(authority.certificate("server"), "sha256"));
        addToSection("[search]", firstFix());
        QCOMPARE(firstFix(), "PUT /_plugins/_security/api/roles/joinwatch_items\n"
                             R"({"cluster_permissions":["indices:data/read/scroll*"],)"
                             R"("index_permissions":[{"allowed_actions":["indices:monitor/stats",)"
                             R"("indices:monitor/settings/get","read"],)"
                             R"("index_patterns":["items"]}]})"
                             "\nPUT /_plugins/_security/api/rolesmapping/joinwatch_items\n"
                             R"({"users":["joinwatch"]})");
        isGranted = true;
        QCOMPARE(complaints(), QStringList());
    }

    void aFixQuotesItsTextAndRepeatsNoPassword()
    {
        use(lab::Flavour::MariaDb);
        const test::HttpStandIn webServer(
            [](const auto &) { return test::HttpStandIn::reply(200, QByteArray("<p>")); });
        m_pipeline.search = {.url = webServer.url() + "/it's/", .index = "a b"};
        const QString asArguments = firstFix().replace("curl", "printf [%s]");
        QCOMPARE(outputOf(asArguments), '[' + webServer.url() + "/it's/a%20b/_stats/docs]");

        m_pipeline.search->url = webServer.url().replace("//", "//ann:url-Secret@");
        QVERIFY(!findingsText(examine()).contains("url-Secret"));
    }

    void measuresClockSkew_data()
    {
        QTest::addColumn<QString>("finding");
        QTest::newRow("-10m") << "note     Clock: The server's clock is 10 min ahead of this machine's.";
        QTest::newRow("+10m") << "note     Clock: The server's clock is 10 min behind this machine's.";
        QTest::newRow("+0") << "ok       Clock: ";
    }

    void measuresClockSkew()
    {
        QFETCH(QString, finding);
        LAB_REQUIRE(!QStandardPaths::findExecutable("faketime").isEmpty(), "faketime");
        use(lab::Flavour::MariaDb);
        // AddressSanitizer otherwise refuses to start behind a preloaded library.
        const QString skewed = QString("ASAN_OPTIONS=verify_asan_link_order=0 faketime -m --exclude-monotonic -f %1 ")
                                   .arg(QTest::currentDataTag());
        QVERIFY_MENTIONS(outputOf(skewed + doctorCommand()), finding);
    }

    void columnsLineUpInChinese()
    {
        use(lab::Flavour::MariaDb);
        const QString text = outputOf("LC_ALL=zh_CN.UTF-8 " + doctorCommand());
        // Two characters of two columns each, and five spaces, are as wide as the indent of a finding's advice.
        const QRegularExpression aligned(R"(\A(\p{Han}{2} {5}\S.*\n| {9}.*\n)+\n)");
        QVERIFY2(aligned.match(text).hasMatch(), qPrintable(text));
    }
};

JOINWATCH_SUITE(DoctorTest)
#include "doctor_test.moc"
