#include "app/files.h"
#include "app/mysql/connection.h"
#include "tests/lab/require.h"
#include "tests/lab/workload.h"
#include "tests/support/catalogue.h"
#include "tests/support/error_message.h"
#include "tests/support/http_stand_in.h"
#include "tests/support/lab_command.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"
#include "tests/support/test_authority.h"

#include <QDir>
#include <QRegularExpression>

namespace joinwatch::test {

/// What only the program for Windows can show, with Schannel, its own files and its own shell. tests/windows/run
/// points JOINWATCH_BINARY at it, and Wine finds every Linux path on its current drive.
class WindowsTest : public QObject
{
    Q_OBJECT

    static constexpr lab::ShopSize smallShop{.items = 2000, .sellers = 250, .brands = 20};

    std::optional<TestAuthority> m_authority;

    static QString with(QString pipeline, const QString &mysqlLines)
    {
        return pipeline.replace("[mysql]\n", "[mysql]\n" + mysqlLines + '\n');
    }

    /// Wine matches no IP address against a certificate.
    static QString byName(QString pipeline) { return pipeline.replace("127.0.0.1", "localhost"); }

    static QString setting(const QString &key, const QString &value) { return key + " = '" + value + "'\n"; }

    /// "counted", or else what `check` says.
    static QString outcomeOf(const QString &pipeline, const QString &password = lab::MysqlServer::monitorPassword)
    {
        LabCommand check("check", pipeline, {"--for", "0s", "--format", "json", "--unmask"}, password);
        return check.exitCode() == 0 ? "counted" : check.result() + check.messages();
    }

    static QJsonObject reportOnLinux(const QStringList &arguments)
    {
        qputenv(lab::Shop::passwordVariable, lab::MysqlServer::monitorPassword);
        QProcess program;
        program.start(QCoreApplication::applicationDirPath() + "/joinwatch",
                      arguments + QStringList{"--format", "json"});
        program.waitForFinished(labPatienceMs);
        return QJsonDocument::fromJson(program.readAllStandardOutput()).object();
    }

    /// Wine turns a file's access list into its mode, and counts the group as the user's own.
    static bool isPrivate(const QString &path)
    {
        return QFile::exists(path) && !(QFile::permissions(path) & QFile::ReadOther);
    }

    /// Without TLS, a first login to MySQL needs RSA with OAEP padding, which Windows has and Wine 8 lacks.
    static void warmLoginCache(const lab::MysqlServer &server)
    {
        const Connection first(labLogin(server.port(), TlsMode::Off));
    }

    static QStringList withGeneralLog(const QStringList &options)
    {
        return options + QStringList{"--general-log", "--log-output=TABLE"};
    }

    static qint64 loginsSeen(lab::MysqlServer &server)
    {
        return server.root().number(
            "SELECT COUNT(*) FROM mysql.general_log WHERE command_type = 'Connect' AND argument LIKE '%monitor%'");
    }

    QString pinOf(const QString &name, const QString &digest) const
    {
        return setting("tls_fingerprint", TestAuthority::fingerprint(m_authority->certificate(name), digest));
    }

private slots:
    void initTestCase()
    {
        if (!qEnvironmentVariableIsSet("JOINWATCH_BINARY")) {
            QSKIP("tests/windows/run runs this.");
        }
        m_authority.emplace().issue("server", "IP:127.0.0.1,DNS:localhost");
        m_authority->issue("elsewhere", "DNS:db.invalid");
        // Wine cannot hand Qt's authorities to its chain builder, so the server sends its whole chain, as MySQL does.
        const auto contentOf = [this](const QString &name) {
            return readFileUpTo(m_authority->certificate(name), 1 << 20);
        };
        replaceFile(m_authority->certificate("server"), contentOf("server") + contentOf("authority"));
    }

    void checkAndRecordCountWhatLinuxDoes_data() { lab::addFlavourRows(); }
    void checkAndRecordCountWhatLinuxDoes()
    {
        QFETCH(lab::Flavour, flavour);
        lab::MysqlServer server(flavour);
        const lab::Shop shop(server);
        warmLoginCache(server);
        const QString pipeline = shop.pipeline(server.port());
        LabCommand record("record", pipeline, {"--output", "录制 1.jwrec"});
        const QString recording = record.filePath("录制 1.jwrec");
        QVERIFY(becomesWatched(server));
        {
            const lab::Workload workload(shop, lab::hotSeller);
            LabCommand second("record", pipeline, {"--output", recording});
            QVERIFY(second.endsWithin(labPatienceMs));
            QVERIFY_MENTIONS(second.messages(), "already recording to " + recording);
            QTRY_VERIFY_WITH_TIMEOUT(shop.tally().triggered() > 8000, labPatienceMs);
        }
        awaitSettling();
        record.sendSignal(SIGINT); // Wine makes Ctrl+C of it.
        QCOMPARE(record.exitCode(), 0);
        QVERIFY(isPrivate(recording));

        const QStringList past{"--for", "0s", "--format", "json"};
        for (const QJsonObject &report :
             {LabCommand("check", pipeline, past).report(),
              LabCommand("check", pipeline, past + QStringList{"--binlog", server.dataDir() + "\\binlog.0*"}).report(),
              reportOnLinux({"check", record.filePath("lab.toml"), "--for", "0s"}),
              reportOnLinux({"check", recording})}) {
            QCOMPARE(countsText(countedIn(report)), countsText(shop.tally()));
        }
        qInfo() << shop.tally().combined() << "combined," << shop.tally().triggered() << "triggered";
    }

    void verifyFindsWhatLinuxDoes()
    {
        lab::MysqlServer server(lab::Flavour::MySql);
        warmLoginCache(server);
        lab::OpenSearchServer search;
        Catalogue shop(server, search, "shop", 6000);
        const QStringList lost = shop.loseChanges(1, 3);
        const LaggingTraffic traffic(server, shop, 100, std::chrono::seconds(2));
        QVERIFY(QTest::qWaitFor([&] { return traffic.delivered() > 0; }, labPatienceMs));
        LabCommand verify("verify", shop.pipeline("delay_warning_s = 5\ndelay_critical_s = 8"),
                          {"--full-speed", "--format", "json", "--ids", "差异.tsv"});
        QCOMPARE(verify.exitCode(), 2);
        reportOnLinux({"verify", verify.filePath("lab.toml"), "--full-speed", "--ids", verify.filePath("linux.tsv")});

        QVERIFY(isPrivate(verify.filePath("差异.tsv")));
        for (const QString name : {"差异.tsv", "linux.tsv"}) {
            QStringList ids = QString(readFileUpTo(verify.filePath(name), 1 << 20)).split('\n', Qt::SkipEmptyParts);
            ids.sort();
            QCOMPARE(ids, lost);
        }
        qInfo() << lost.size() << "wrong documents";
    }

    void sendsNoLoginToAServerWithoutTls()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb, withGeneralLog({"--skip-ssl"}));
        const QString pipeline = lab::Shop(server, smallShop).pipeline(server.port());
        for (const QString &tls : {setting("tls", "verify"), pinOf("server", "sha1"), pinOf("server", "sha256")}) {
            QVERIFY_MENTIONS(outcomeOf(with(pipeline, tls)), "offers no TLS");
        }
        QCOMPARE(loginsSeen(server), 0);
        QCOMPARE(outcomeOf(pipeline), "counted");
        QVERIFY(loginsSeen(server) > 0);
    }

    void sendsNoLoginToAWrongCertificate_data() { lab::addFlavourRows(); }
    void sendsNoLoginToAWrongCertificate()
    {
        QFETCH(lab::Flavour, flavour);
        lab::MysqlServer server(flavour, withGeneralLog(m_authority->serverOptions("elsewhere")));
        const QString pipeline = lab::Shop(server, smallShop).pipeline(server.port());
        server.root().exec("ALTER USER monitor REQUIRE SSL");

        QVERIFY_MENTIONS(outcomeOf(with(pipeline, setting("tls_ca", m_authority->certificate()))), "another name");
        QVERIFY_MENTIONS(outcomeOf(with(pipeline, pinOf("server", "sha1"))), "than the pinned one");
        QVERIFY_MENTIONS(outcomeOf(with(pipeline, pinOf("server", "sha256"))), "than the pinned one");
        QCOMPARE(loginsSeen(server), 0);

        QCOMPARE(outcomeOf(with(pipeline, pinOf("elsewhere", "sha1"))), "counted");
        QCOMPARE(outcomeOf(with(pipeline, pinOf("elsewhere", "sha256"))), "counted");
    }

    void trustsOnlyTheGivenAuthority_data() { lab::addFlavourRows(); }
    void trustsOnlyTheGivenAuthority()
    {
        QFETCH(lab::Flavour, flavour);
        lab::MysqlServer server(flavour, withGeneralLog(m_authority->serverOptions("server")));
        const QString pipeline = lab::Shop(server, smallShop).pipeline(server.port());
        server.root().exec("ALTER USER monitor REQUIRE SSL");
        const TestAuthority stranger;

        QVERIFY_MENTIONS(outcomeOf(with(pipeline, setting("tls", "verify"))), "Set tls_ca");
        QVERIFY_MENTIONS(outcomeOf(with(pipeline, setting("tls_ca", stranger.certificate()))), "Set tls_ca");
        QCOMPARE(loginsSeen(server), 0);

        const QString chinesePath = QDir::home().filePath(QString("证书 %1.pem").arg(server.port()));
        QVERIFY(QFile::copy(m_authority->certificate(), chinesePath));
        QCOMPARE(outcomeOf(with(byName(pipeline), setting("tls_ca", chinesePath))), "counted");
    }

    void logsInWithAColdCacheFromAnOptionFile()
    {
        lab::MysqlServer server(lab::Flavour::MySql, m_authority->serverOptions("server"));
        const QString optionFile = QDir::home().filePath("我的 my.ini");
        const QString pipeline =
            with(byName(lab::Shop(server, smallShop).pipeline(server.port())), setting("option_file", optionFile))
                .remove(QRegularExpression("password_env.*"));
        server.root().exec("ALTER USER monitor IDENTIFIED WITH caching_sha2_password BY '密 a#b'");

        for (const QString mode : {"REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"}) {
            const QString options("[client]\r\npassword=\"密 a#b\"\r\nssl-mode=%1\r\nssl-ca=Z:%2\r\n");
            lab::writeFile(optionFile, options.arg(mode, m_authority->certificate()).toUtf8());
            server.root().exec("FLUSH PRIVILEGES"); // Empties the cache.
            QCOMPARE(mode + ": " + outcomeOf(pipeline), mode + ": counted");
        }
    }

    void searchGetsNoRequestOverAnUntrustedConnection_data()
    {
        QTest::addColumn<QString>("trust");
        QTest::addColumn<bool>("isAsked");
        QTest::newRow("nothing") << "" << false;
        QTest::newRow("another authority") << setting("tls_ca", m_authority->certificate("elsewhere")) << false;
        QTest::newRow("another pin") << pinOf("elsewhere", "sha256") << false;
        QTest::newRow("its authority") << setting("tls_ca", m_authority->certificate()) << true;
        QTest::newRow("its pin") << pinOf("server", "sha256") << true;
    }

    void searchGetsNoRequestOverAnUntrustedConnection()
    {
        QFETCH(QString, trust);
        const lab::MysqlServer server(lab::Flavour::MariaDb);
        const HttpStandIn search([](const HttpStandIn::Request &) { return HttpStandIn::reply(404, "{}"); },
                                 &*m_authority);
        const QString pipeline = lab::Shop(server, smallShop).pipeline(server.port(), search.url());
        LabCommand doctor("doctor", pipeline + trust, {});

        QVERIFY(doctor.endsWithin(labPatienceMs));
        QTEST(!search.requests.isEmpty(), "isAsked");
        QTEST(!doctor.result().contains("certificate"), "isAsked");
    }
};

JOINWATCH_SUITE(WindowsTest)

} // namespace joinwatch::test

#include "windows_test.moc"
