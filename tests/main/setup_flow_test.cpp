#include "app/files.h"
#include "app/login/resolve_login.h"
#include "app/main/setup_controller.h"
#include "app/mysql/connection.h"
#include "app/setup/draft_file.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/dialog_driver.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"
#include "tests/support/test_authority.h"
#include "ui/setup/notice.h"
#include "ui/theme/theme.h"

#include <QCompleter>
#include <QDir>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QStandardPaths>

using namespace joinwatch;

/// The dialog with its real controller, servers and files.
class SetupFlowTest : public QObject
{
    Q_OBJECT

    static constexpr int patienceMs = 60'000;
    static constexpr auto handWritten = "# Ask before changing.\n[mysql]\nhost = '127.0.0.1'\ndatabase = 'shop'\n"
                                        "tls_ca = 'ca.pem'\n[primary]\ntable = 'items'\n";

    std::unique_ptr<Secrets> m_secrets;
    std::unique_ptr<SetupController> m_controller;
    std::unique_ptr<QWidget> m_window;
    QStringList m_saved;
    QStringList m_failures;

    template <typename Dialog = SetupDialog>
    test::DialogDriver openedDialog() const
    {
        if (!QTest::qWaitFor([this] { return m_window->findChild<Dialog *>() != nullptr; }, patienceMs)) {
            throw std::runtime_error("No dialog opened: " + m_failures.join(' ').toStdString());
        }
        return test::DialogDriver(*m_window->findChild<Dialog *>());
    }

    QString notice() const { return m_window->findChild<Notice *>()->text(); }

    [[nodiscard]] bool says(const QString &words) const
    {
        return QTest::qWaitFor([&] { return notice().contains(words); }, patienceMs);
    }

    static void fillIn(const test::DialogDriver &user, quint16 port, const QString &password)
    {
        user.type("Host", lab::MysqlServer::host);
        user.type("Port", QString::number(port));
        user.type("User", lab::MysqlServer::monitorUser);
        user.type("Password", password);
    }

    /// Loopback would otherwise not ask for TLS.
    test::DialogDriver connectVerifyingTo(const lab::MysqlServer &server)
    {
        m_controller->newPipeline(m_window.get());
        const test::DialogDriver user = openedDialog();
        fillIn(user, server.port(), lab::MysqlServer::monitorPassword);
        QTest::keyClick(&user.get<QComboBox>("TLS"), Qt::Key_Down);
        user.click("Connect");
        return user;
    }

    test::DialogDriver editFanoutOf(const QString &path, const QByteArray &text)
    {
        lab::writeFile(path, text);
        m_controller->editPipeline(path, m_window.get(), SetupStep::Limits);
        const test::DialogDriver user = openedDialog();
        user.type("Fan-out N", "25");
        return user;
    }

private slots:
    void initTestCase() { installTheme(); }

    void init()
    {
        m_saved.clear();
        m_failures.clear();
        m_secrets = std::make_unique<Secrets>();
        m_controller = std::make_unique<SetupController>(*m_secrets);
        connect(m_controller.get(), &SetupController::saved, this, [this](const QString &path) { m_saved << path; });
        connect(m_controller.get(), &SetupController::failed, this,
                [this](const QString &text) { m_failures << text; });
        m_window = std::make_unique<QWidget>();
        m_window->show();
    }

    void cleanup()
    {
        m_window.reset();
        m_controller.reset();
    }

    void goesFromNothingToAPipelineThatLogsIn_data() { lab::addFlavourRows(); }
    void goesFromNothingToAPipelineThatLogsIn()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        const QString database = QTest::currentDataTag() + QString("_shop");
        server.root().exec(QString(R"(
            CREATE DATABASE crm; CREATE TABLE crm.regions (id INT PRIMARY KEY); INSERT INTO crm.regions VALUES (1);
            CREATE DATABASE %1; USE %1;
            CREATE TABLE brands (id INT PRIMARY KEY); INSERT INTO brands VALUES (1), (2), (3), (4);
            CREATE TABLE sellers (id INT PRIMARY KEY, home INT, FOREIGN KEY (home) REFERENCES crm.regions (id));
            INSERT INTO sellers VALUES (1, 1), (2, 1);
            CREATE TABLE items_0 (id INT AUTO_INCREMENT PRIMARY KEY, seller_id INT, brand_id INT, KEY (seller_id));
            INSERT INTO items_0 (seller_id, brand_id) SELECT s.id, b.id FROM sellers s, brands b;
            CREATE TABLE items_1 LIKE items_0; INSERT INTO items_1 SELECT * FROM items_0;
            CREATE VIEW report AS SELECT 1;
            ANALYZE TABLE crm.regions, brands, sellers, items_0, items_1)")
                               .arg(database));

        m_controller->newPipeline(m_window.get());
        const test::DialogDriver user = openedDialog();
        fillIn(user, server.port(), "wrong");
        user.pressEnter();
        QVERIFY(says("Access denied"));
        user.type("Password", lab::MysqlServer::monitorPassword);
        user.pressEnter();
        QVERIFY(says("Choose the database"));
        user.choose("Database", "m");
        QVERIFY(says("Pick the primary table"));
        QCOMPARE(user.rows("Tables"), QStringList({"items_* | 16", "brands | 4", "sellers | 2"}));

        user.clickRow("Tables", "items_*");
        QVERIFY(says("Tick only"));
        QCOMPARE(user.rows("Joins").mid(1),
                 QStringList({"[x] sellers | sellers.id = items_*.seller_id | 8 : 1 | yes | 2 of 2 | column name",
                              "crm.regions | crm.regions.id = sellers.home | ◆ 16 : 1 | yes | 1 of 1 | foreign key",
                              "[x] brands | brands.id = items_*.brand_id | 4 : 1 | ◆ none | 4 of 4 | column name"}));
        user.clickRow("Joins", "brands");
        user.clickRow("Joins", "crm.regions");
        user.click("Add a join");
        user.type("Table", "nowhere");
        user.type("Foreign key", "id");
        user.type("Key", "");
        QVERIFY2(says("There is no table"), qPrintable(notice()));
        QVERIFY(user.rows("Joins").value(1).contains("8 : 1"));
        user.clickRow("Joins", "nowhere");

        user.clickStep(4);
        QVERIFY2(says("Ready to watch."), qPrintable(notice()));
        user.pressEnter();
        QTRY_COMPARE_WITH_TIMEOUT(m_saved.size(), 1, patienceMs);

        const Pipeline pipeline = readPipeline(m_saved.front());
        QCOMPARE(pipeline.tables(), QStringList({"items_*", "sellers", "crm.regions"}));
        QCOMPARE(pipeline.roles.back().parent, 1);
        QVERIFY(!readPipelineText(m_saved.front()).contains(lab::MysqlServer::monitorPassword));
        QCOMPARE(Connection(resolveLogin(pipeline.mysql, *m_secrets)).rows("SELECT CURRENT_USER()")[0][0], "monitor@%");
    }

    void findsTheJoinsOfAnUntidySchemaAndTheFieldsOfAPastedOne()
    {
        LAB_REQUIRE_OPENSEARCH();
        lab::MysqlServer server(lab::Flavour::MariaDb);
        server.root().exec(R"(
            CREATE DATABASE shop; USE shop;
            CREATE TABLE catalog (id INT PRIMARY KEY) SELECT seq AS id FROM seq_1_to_3;
            CREATE TABLE category (id INT PRIMARY KEY, pid INT, name TEXT)
                SELECT seq AS id, IF(seq > 101, 101, 0) AS pid, MD5(seq) AS name FROM seq_101_to_110;
            CREATE TABLE t_goods (id INT PRIMARY KEY, cat_id INT, KEY (cat_id))
                SELECT seq AS id, 101 + seq % 10 AS cat_id FROM seq_1_to_40;
            CREATE TABLE label (code CHAR(4) PRIMARY KEY) SELECT seq AS code FROM seq_1_to_5;
            CREATE TABLE goods_label (gid INT, label_code CHAR(4))
                SELECT seq AS gid, seq AS label_code FROM seq_1_to_4)");
        const lab::OpenSearchServer search;
        QByteArray documents;
        for (const QStringList &row :
             server.root().rows("SELECT g.id, c.name FROM t_goods g JOIN category c ON c.id = cat_id")) {
            documents += QString("{'index':{'_id':'%1'}}\n{'aisle':'%2'}\n").arg(row[0], row[1]).toUtf8();
        }
        search.request("POST", "/goods_v2/_bulk?refresh=true", documents.replace('\'', '"'));

        m_controller->newPipeline(m_window.get());
        const test::DialogDriver user = openedDialog();
        fillIn(user, server.port(), lab::MysqlServer::monitorPassword);
        user.pressEnter();
        QVERIFY(says("Pick the primary table"));
        user.clickRow("Tables", "t_goods");
        QVERIFY(says("Tick only"));
        QCOMPARE(user.rows("Joins").mid(1).replaceInStrings(
                     QRegularExpression(" [|] [^=]* [|] (yes|◆ none)| [|] col.*"), ""),
                 QStringList({"catalog | catalog.id = t_goods.cat_id | ◆ 0 of 10",
                              "[x] category | category.id = t_goods.cat_id | 10 of 10",
                              "category | category.id = category.pid | 1 of 1",
                              "goods_label | goods_label.gid = t_goods.id | 4 of 4",
                              "label | label.code = goods_label.label_code | 4 of 4"}));

        user.click("Or paste the sync's SQL…");
        user.get<QPlainTextEdit>("The sync's SQL")
            .setPlainText("input { jdbc { jdbc_password => 'Tr0ub4dor' statement => 'SELECT g.id, name FROM t_goods g\n"
                          "JOIN category c ON c.id = cat_id WHERE g.id % 50' } }");
        user.click("Read it");
        QVERIFY2(says("Read the layout"), qPrintable(notice()));
        user.click("Replace the tables with this layout");
        QVERIFY(says("Tick only"));

        user.clickStep(2);
        user.choose("Search side", "O");
        user.type("URL", search.url());
        user.type("Index or alias", "goo");
        const auto *completer = user.get<QLineEdit>("Index or alias").findChild<QCompleter *>();
        QTRY_COMPARE_WITH_TIMEOUT(completer->currentCompletion(), "goods_v2", patienceMs);
        user.type("Index or alias", "goods_v2");
        user.click("Learn");
        QVERIFY2(says("learns these again"), qPrintable(notice()));
        QVERIFY2(user.rows("Fields").contains("category.name | aisle | learned"),
                 qPrintable(user.rows("Fields").join('\n')));

        user.click("Save and watch");
        QTRY_COMPARE_WITH_TIMEOUT(m_saved.size(), 1, patienceMs);
        const QByteArray file = readPipelineText(m_saved.front());
        QVERIFY(file.startsWith("# Line 2: ") && !file.contains("Tr0ub4dor"));
        QVERIFY(readPipeline(m_saved.front()).roles.at(1).inner);
        QFile::remove(m_saved.front());
    }

    void offersToPinAGeneratedCertificate()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        const lab::MysqlServer server(lab::Flavour::MySql);
        if (server.version() < 80000) {
            QSKIP("This build of MySQL 5.7 generates no certificate.");
        }
        const test::DialogDriver user = connectVerifyingTo(server);
        QVERIFY(says("cannot be verified"));
        const QString refusal = notice();
        user.click("Pin this certificate");
        QVERIFY(says("Connected to MySQL"));

        const SetupDraft &draft = m_window->findChild<SetupDialog *>()->draft();
        QCOMPARE(draft.mysql.tls, TlsMode::Pinned);
        QVERIFY(refusal.contains(draft.mysql.tlsFingerprint));
        QVERIFY(!m_secrets->remembered(resolveAccount(draft.mysql)));
    }

    void getsToAServerWithoutTlsInOneClick()
    {
        const lab::MysqlServer server(lab::Flavour::MariaDb, {"--skip-ssl"});
        const test::DialogDriver user = connectVerifyingTo(server);
        QVERIFY(says("anyone on the way can read every changed row"));
        user.click("Connect without TLS");
        QVERIFY(says("Connected to MariaDB"));
        QCOMPARE(m_window->findChild<SetupDialog *>()->draft().mysql.tls, TlsMode::Off);
    }

    void asksForTheAuthorityWhereThatCanWork()
    {
        const test::TestAuthority authority;
        authority.issue("server", "IP:127.0.0.1");
        const lab::MysqlServer server(lab::Flavour::MariaDb, authority.serverOptions("server"));
        const test::DialogDriver user = connectVerifyingTo(server);
        QVERIFY(says("cannot be verified"));
        user.click("Choose the CA file…");
        emit m_window->findChild<QFileDialog *>()->fileSelected(authority.certificate());
        QVERIFY(says("Connected to MariaDB"));
        QCOMPARE(m_window->findChild<SetupDialog *>()->draft().mysql.tls, TlsMode::Verify);
    }

    void allowingPlainTextChangesOneLine_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        QTest::newRow("added") << QByteArray("[mysql] # RDS\r\n") << QByteArray("[mysql] # RDS\r\ntls = \"off\"\r\n");
        QTest::newRow("replaced") << QByteArray("[mysql]\n  tls='verify' # Why?\n")
                                  << QByteArray("[mysql]\n  tls=\"off\" # Why?\n");
    }

    void allowingPlainTextChangesOneLine()
    {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        const QByteArray rest = "database = 'shop' # 商店\n[primary]\ntable = 'items'\n";
        const QString path = QDir::home().filePath("plain.toml");
        lab::writeFile(path, before + rest);
        m_controller->allowPlainText(path);
        QTRY_COMPARE_WITH_TIMEOUT(m_saved, QStringList{path}, patienceMs);
        QCOMPARE(readPipelineText(path), after + rest);
    }

    void aFileThatCannotBeEditedByTheLineIsLeftAlone()
    {
        const QByteArray text = "mysql = { database = 'shop' }\n[primary]\ntable = 'items'\n";
        const QString path = QDir::home().filePath("inline.toml");
        lab::writeFile(path, text);
        QVERIFY_MENTIONS(test::errorMessageOf([&] { allowPlainTextIn(path); }), "yourself");
        QCOMPARE(readPipelineText(path), text);
    }

    void savesTheDelayThresholds()
    {
        const QString path = QDir::home().filePath("patient.toml");
        const test::DialogDriver user = editFanoutOf(path, "[mysql]\ndatabase = 'shop'\n[primary]\ntable = 'items'\n");
        user.type("Warning after, s", "120");
        user.click("Save");
        QVERIFY(says("must not be above"));
        user.type("Critical after, s", "600");
        user.click("Save");
        QTRY_COMPARE_WITH_TIMEOUT(m_saved, QStringList{path}, patienceMs);
        QCOMPARE(readPipeline(path).limits.delayWarningSeconds, 120);
        QCOMPARE(readPipeline(path).limits.delayCriticalSeconds, 600);
    }

    void keepsNewPipelinesInTheDocumentedFolder()
    {
        m_controller->newPipeline(m_window.get());
        const QDir configuration(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation));
        QCOMPARE(m_window->findChild<SetupDialog *>()->draft().defaultFolder,
                 configuration.filePath("joinwatch/pipelines"));
    }

    void closingTheDialogEndsAFrozenConnect()
    {
        const lab::MysqlServer server(lab::Flavour::MariaDb);
        lab::TcpProxy proxy(server.port());
        proxy.freeze();
        m_controller->newPipeline(m_window.get());
        const test::DialogDriver user = openedDialog();
        fillIn(user, proxy.port(), lab::MysqlServer::monitorPassword);
        user.pressEnter();
        QTRY_COMPARE_WITH_TIMEOUT(proxy.acceptedConnections(), 1, patienceMs);
        user.click("Cancel");
        QTRY_VERIFY_WITH_TIMEOUT(m_window->findChild<SetupDialog *>() == nullptr, patienceMs);
        m_controller.reset();
        QVERIFY(m_saved.isEmpty() && m_failures.isEmpty());
    }

    void asksBeforeDroppingComments()
    {
        const QString path = QDir::home().filePath("商店 search.toml");
        const test::DialogDriver user = editFanoutOf(path, handWritten);
        user.click("Save");
        QVERIFY(says("has comments"));
        QCOMPARE(readPipelineText(path), handWritten);
        user.click("Replace");
        QTRY_COMPARE_WITH_TIMEOUT(m_saved, QStringList{path}, patienceMs);
        QCOMPARE(readPipeline(path).limits.fanout, 25);
        QVERIFY(readPipelineText(path).contains("tls_ca = \"ca.pem\""));
    }

    void datesANewLimitWhenItIsSavedAndByTheServersClock()
    {
        const QString path = QDir::home().filePath("raised.toml");
        lab::writeFile(path, handWritten);
        constexpr std::chrono::hours serverAhead{2};
        m_controller->editPipeline(path, m_window.get(), SetupStep::Limits, serverAhead);
        const test::DialogDriver user = openedDialog();
        user.type("Triggered writes, TPS", "2200");
        user.click("Save");
        QVERIFY(says("has comments"));
        QTest::qWait(1100);

        const Time beforeSaving = secondOf(localNow()) + serverAhead;
        user.click("Replace");
        QTRY_COMPARE_WITH_TIMEOUT(m_saved, QStringList{path}, patienceMs);
        const EarlierLimits earlier = readPipeline(path).limits.earlier.at(0);
        QCOMPARE(earlier.triggeredTps, 1000);
        QVERIFY(earlier.until >= beforeSaving && earlier.until <= localNow() + serverAhead);
    }

    void leavesAnUnchangedFileAsItIs()
    {
        const QString path = QDir::home().filePath("unchanged.toml");
        const test::DialogDriver user = editFanoutOf(path, handWritten);
        user.type("Fan-out N", "10");
        user.click("Save");
        QTRY_COMPARE_WITH_TIMEOUT(m_saved, QStringList{path}, patienceMs);
        QCOMPARE(readPipelineText(path), handWritten);
    }

    void savesElsewhereWhenTheFileHasChangedMeanwhile()
    {
        const QString path = QDir::home().filePath("shared.toml");
        const test::DialogDriver user = editFanoutOf(path, handWritten);
        const QByteArray changed = handWritten + QByteArray("filter = 'state=1'\n");
        lab::writeFile(path, changed);
        user.click("Save");
        QVERIFY(says("has changed since"));

        QVERIFY(QDir::home().mkpath("copies"));
        const QString copy = QDir::home().filePath("copies/mine.toml");
        user.click("Save as…");
        emit m_window->findChild<QFileDialog *>()->fileSelected(copy); // The chooser itself is the desktop's.
        QTRY_COMPARE_WITH_TIMEOUT(m_saved, QStringList{copy}, patienceMs);
        QCOMPARE(readPipelineText(path), changed);
        QCOMPARE(readPipeline(copy).mysql.tlsCa, QDir::home().filePath("ca.pem"));
    }

    void reportsAFileThatCannotBeEdited()
    {
        lab::writeFile(QDir::home().filePath("broken.toml"), "[primary]\ntabel = 'items'\n");
        m_controller->editPipeline(QDir::home().filePath("broken.toml"), m_window.get());
        QTRY_COMPARE_WITH_TIMEOUT(m_failures.size(), 1, patienceMs);
        QVERIFY(m_failures.front().contains("broken.toml:2"));
    }

    void importsFromAlibabaOnlyOnceConfirmed()
    {
        using test::AlibabaStandIn;
        const AlibabaStandIn cloud;
        AlibabaStandIn::exportKey({}, {});
        m_controller->newPipeline(m_window.get());
        const test::DialogDriver user = openedDialog();
        const SetupDraft &draft = m_window->findChild<SetupDialog *>()->draft();
        user.clickStep(2);
        user.choose("Search side", "A");
        user.type("Region", "cn-hangzhou");
        user.type("Endpoint", cloud.url());
        user.type("AccessKey id", AlibabaStandIn::accessKeyId);
        user.type("AccessKey secret", AlibabaStandIn::accessKeySecret);
        user.click("List");
        QVERIFY2(says("Applications found: 1."), qPrintable(notice()));
        user.click("Import");
        QVERIFY(says("Read the layout"));
        QVERIFY(user.get<QPlainTextEdit>("Imported layout").toPlainText().contains("Primary table: goods"));
        QVERIFY(draft.joins.empty());

        user.click("Use this layout");
        user.click("Save and watch");
        QTRY_COMPARE_WITH_TIMEOUT(m_saved.size(), 1, patienceMs);
        const Pipeline pipeline = readPipeline(m_saved.front());
        QCOMPARE(pipeline.search->app, "shop_search");
        QCOMPARE(pipeline.roles.size(), 2);
        for (const char *secret : {AlibabaStandIn::accessKeySecret, AlibabaStandIn::databasePassword}) {
            QVERIFY(!readPipelineText(m_saved.front()).contains(secret));
        }
        QCOMPARE(m_secrets->remembered(accountOf(*pipeline.search)), "madeUpKeyId:madeUpKeySecret");
    }

    void usesAPromptedPasswordAsTyped()
    {
        const MysqlSettings mysql{.host = "db.invalid", .user = "dba"};
        const QSignalSpy entered(m_controller.get(), &SetupController::passwordEntered);
        m_controller->askMysqlPassword(mysql, m_window.get());
        const test::DialogDriver user = openedDialog<PasswordPrompt>();
        user.type("Password", " spaced ");
        QCOMPARE(user.get<QLineEdit>("Password").echoMode(), QLineEdit::Password);
        user.pressEnter();
        QCOMPARE(entered.size(), 1);
        QCOMPARE(resolveLogin(mysql, *m_secrets).password, " spaced ");
    }

    void offersTheKeychainOnlyAPasswordThatHasWorked()
    {
        // Nothing listens at this bus, so each attempt to store a password is reported as a failure.
        const QByteArray usualBus = qgetenv("DBUS_SESSION_BUS_ADDRESS");
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + QDir::home().filePath("no-bus").toLocal8Bit());
        const auto restore = qScopeGuard([&usualBus] { qputenv("DBUS_SESSION_BUS_ADDRESS", usualBus); });
        const MysqlSettings mysql{.host = "db.invalid", .user = "dba"};
        for (const QString password : {"a slip", "another slip", "right"}) {
            m_controller->askMysqlPassword(mysql, m_window.get());
            const test::DialogDriver user = openedDialog<PasswordPrompt>();
            user.type("Password", password);
            user.pressEnter();
            QTRY_VERIFY_WITH_TIMEOUT(m_window->findChild<PasswordPrompt *>() == nullptr, patienceMs);
        }
        QCOMPARE(m_failures, QStringList());

        m_controller->noteMysqlLogin(mysql);
        QTRY_COMPARE_WITH_TIMEOUT(m_failures.size(), 1, patienceMs);
        QVERIFY_MENTIONS(m_failures.front(), "keychain");
    }
};

JOINWATCH_SUITE(SetupFlowTest)
#include "setup_flow_test.moc"
