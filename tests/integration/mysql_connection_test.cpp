#include "app/login/resolve_login.h"
#include "app/mysql/connection.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"
#include "tests/support/test_authority.h"

#include <QDir>
#include <QTcpServer>
#include <QTcpSocket>

#include <future>

using namespace joinwatch;

class MysqlConnectionTest : public QObject
{
    Q_OBJECT

    static constexpr int patienceMs = 60'000;

    test::TestAuthority m_authority;
    std::map<lab::Flavour, std::unique_ptr<lab::MysqlServer>> m_servers;

    lab::MysqlServer &serverOf(lab::Flavour flavour)
    {
        auto &server = m_servers[flavour];
        if (!server) {
            server =
                std::make_unique<lab::MysqlServer>(flavour, m_authority.serverOptions("server") << "--local-infile");
        }
        return *server;
    }

    Login loginTo(quint16 port, TlsMode tls) const
    {
        Login login = test::labLogin(port, tls);
        login.tlsCa = m_authority.certificate();
        return login;
    }

    /// Runs `work` on a thread, stops it once `isStuck`, and tells whether it then failed with a MysqlError.
    static bool failsWhenStopped(const std::function<void()> &work, const std::function<bool()> &isStuck)
    {
        const std::stop_source stop;
        std::future<bool> failed = std::async(std::launch::async, [&] {
            interruptMysqlOn(stop.get_token());
            try {
                work();
            } catch (const MysqlError &error) {
                return error.message().contains("cancelled");
            }
            return false;
        });
        const bool stuck = QTest::qWaitFor(isStuck, patienceMs);
        stop.request_stop();
        // The shortest time-out would end it too, after 5 s.
        const bool beforeTimeOut = failed.wait_for(std::chrono::seconds(4)) == std::future_status::ready;
        return failed.get() && stuck && beforeTimeOut;
    }

private slots:
    void initTestCase() { m_authority.issue("server", "IP:127.0.0.1"); }
    void cleanupTestCase() { m_servers.clear(); }

    void logsInThroughASocketWithTheClientsVariable_data() { lab::addFlavourRows(); }
    void logsInThroughASocketWithTheClientsVariable()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Secrets secrets;
        qputenv("MYSQL_PWD", lab::MysqlServer::monitorPassword);
        const Login login = resolveLogin({.socket = serverOf(flavour).socketPath(), .user = "monitor"}, secrets);
        qunsetenv("MYSQL_PWD");
        QCOMPARE(Connection(login).rows("SELECT USER()").first().first(), "monitor@localhost");
    }

    void aWrongPasswordIsNamedButNotRepeated_data() { lab::addFlavourRows(); }
    void aWrongPasswordIsNamedButNotRepeated()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Login login = loginTo(serverOf(flavour).port(), TlsMode::Off);
        login.password = "wrong-Secret";
        try {
            const Connection connection(login);
            QFAIL("It connected.");
        } catch (const MysqlError &error) {
            QVERIFY(error.isLoginRefused());
            QVERIFY(!error.message().contains(login.password));
        }
    }

    void neverHandsOverALocalFile_data() { lab::addFlavourRows(); }
    void neverHandsOverALocalFile()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = serverOf(flavour);
        server.root().exec("CREATE DATABASE inbox; CREATE TABLE inbox.taken (line TEXT)");
        const QString path = QDir::home().filePath("private.txt");
        lab::writeFile(path, "private\n");

        // Root in a writable session, so that nothing but the client's setting stands in the way.
        Connection connection({.socket = server.socketPath(), .user = "root", .tls = TlsMode::Off});
        QVERIFY_THROWS_EXCEPTION(MysqlError, connection.execute("INSERT INTO inbox.taken VALUES ('read-only')"));
        connection.execute("SET SESSION TRANSACTION READ WRITE");
        connection.execute("INSERT INTO inbox.taken VALUES ('typed')");
        const QByteArray load = "LOAD DATA LOCAL INFILE '" + path.toUtf8() + "' INTO TABLE inbox.taken";
        QVERIFY_THROWS_EXCEPTION(MysqlError, connection.execute(load));
        QCOMPARE(server.root().value("SELECT GROUP_CONCAT(line) FROM inbox.taken"), "typed");
    }

    void noGlobalSettingChangesAnAnswer_data() { lab::addFlavourRows(); }
    void noGlobalSettingChangesAnAnswer()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        server.root().exec("CREATE DATABASE d; CREATE TABLE d.t (id INT PRIMARY KEY, name VARCHAR(9));"
                           "INSERT INTO d.t VALUES (1, '北'), (2, '北'), (3, '南');"
                           "SET GLOBAL sql_select_limit = 1, GLOBAL max_join_size = 1, GLOBAL completion_type = 2,"
                           " GLOBAL group_concat_max_len = 4, GLOBAL sql_quote_show_create = 0,"
                           " GLOBAL init_connect = 'SET NAMES latin1'");

        Connection connection(test::labLogin(server.port()));
        connection.execute("COMMIT");
        QCOMPARE(connection.version().number, server.version());
        QCOMPARE(connection.rows("SELECT a.id FROM d.t a, d.t b").size(), 9);
        QCOMPARE(connection.value("SELECT GROUP_CONCAT(name ORDER BY id) FROM d.t"), "北,北,南");
        QVERIFY(connection.row("SHOW CREATE TABLE d.t").last().contains("`name`"));
        QVERIFY_THROWS_EXCEPTION(MysqlError, connection.value("SELECT id FROM d.t WHERE id = 4"));
    }

    void theVersionIsTheServersWhateverTheGreetingSays_data() { lab::addFlavourRows(); }
    void theVersionIsTheServersWhateverTheGreetingSays()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::TcpProxy proxy(serverOf(flavour).port());
        proxy.setFilter([isGreeting = true](lab::TcpProxy::Direction, QByteArray &bytes) mutable {
            if (std::exchange(isGreeting, false)) {
                constexpr qsizetype versionAt = 5;
                const qsizetype size = bytes.indexOf('\0', versionAt) - versionAt;
                bytes.replace(versionAt, size, QByteArray("5.5.3").leftJustified(size, '-'));
            }
            return true;
        });
        const Connection connection(loginTo(proxy.port(), TlsMode::Off));
        QCOMPARE(connection.version().number, serverOf(flavour).version());
        QCOMPARE(connection.version().isMariaDb, flavour == lab::Flavour::MariaDb);
    }

    void waitsPastItsTimeOutForAStatementThatIsStillRunning()
    {
        Connection connection(loginTo(serverOf(lab::Flavour::MariaDb).port(), TlsMode::Verify));
        connection.execute("SET max_statement_time = 0");
        QCOMPARE(connection.recordsPatiently("SELECT SLEEP(9.5) AS interrupted").first()["interrupted"], "0");
    }

    /// The proxy makes the server pass for MySQL 5.6.
    void leavesNoQueryRunningOnAServerThatHasNoTimeLimit()
    {
        lab::MysqlServer &server = serverOf(lab::Flavour::MariaDb);
        const QByteArray version = server.root().value("SELECT VERSION()").toUtf8();
        lab::TcpProxy proxy(server.port());
        proxy.setFilter([version](lab::TcpProxy::Direction, QByteArray &bytes) {
            bytes.replace(version, QByteArray("5.6.16").leftJustified(version.size(), '-'));
            return true;
        });
        Connection connection(loginTo(proxy.port(), TlsMode::Off));
        connection.execute("SET max_statement_time = 0");
        QCOMPARE(connection.value("SELECT SLEEP(7.5)"), "0");
    }

    void logsInWithAColdPasswordCache()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        lab::MysqlServer &server = serverOf(lab::Flavour::MySql);
        if (server.version() < 80000) {
            QSKIP("MySQL 5.7 has no caching_sha2_password.");
        }
        for (const TlsMode tls : {TlsMode::Off, TlsMode::Verify}) {
            server.root().exec("FLUSH PRIVILEGES"); // Empties caching_sha2_password's cache, as a restart does.
            QCOMPARE(Connection(loginTo(server.port(), tls)).rows("SELECT CURRENT_USER()").first().first(),
                     "monitor@%");
        }
    }

    void stoppingEndsAFrozenConnectOrQuery_data() { lab::addFlavourRows(); }
    void stoppingEndsAFrozenConnectOrQuery()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        if (flavour == lab::Flavour::MySql && serverOf(flavour).version() < 80000) {
            QSKIP("The lab's MySQL 5.7 offers no TLS.");
        }
        const quint16 port = serverOf(flavour).port();
        Login unverified = loginTo(port, TlsMode::Verify);
        unverified.certificateCheck = CertificateCheck::None;

        for (Login login : {loginTo(port, TlsMode::Off), loginTo(port, TlsMode::Verify), unverified}) {
            lab::TcpProxy proxy(port);
            login.port = proxy.port();
            std::atomic<bool> frozen = false;
            const auto query = [&] {
                Connection connection(login);
                proxy.freeze();
                frozen = true;
                connection.rows("SELECT 1");
            };
            QVERIFY(failsWhenStopped(query, [&] { return frozen.load(); }));

            const int accepted = proxy.acceptedConnections();
            QVERIFY(failsWhenStopped([&] { const Connection connection(login); },
                                     [&] { return proxy.acceptedConnections() > accepted; }));
        }
    }

    void stoppingEndsAFrozenTlsHandshake()
    {
        QTcpSocket greeter;
        greeter.connectToHost(lab::MysqlServer::host, serverOf(lab::Flavour::MariaDb).port());
        QVERIFY(greeter.waitForReadyRead(patienceMs));
        const QByteArray greeting = greeter.readAll();

        // It greets as the real server did, and then says nothing.
        QTcpServer mute;
        QVERIFY(mute.listen(QHostAddress::LocalHost));
        QTcpSocket *client = nullptr;
        connect(&mute, &QTcpServer::newConnection, this, [&] {
            client = mute.nextPendingConnection();
            client->write(greeting);
        });
        constexpr int startTlsSize = 36;
        const Login login = loginTo(mute.serverPort(), TlsMode::Verify);
        QVERIFY(failsWhenStopped([&] { const Connection connection(login); },
                                 [&] { return client && client->bytesAvailable() > startTlsSize; }));
    }
};

JOINWATCH_SUITE(MysqlConnectionTest)
#include "mysql_connection_test.moc"
