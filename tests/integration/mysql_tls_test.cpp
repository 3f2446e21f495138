#include "app/login/resolve_login.h"
#include "app/mysql/tls.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"
#include "tests/support/test_authority.h"

#include <QDir>

using namespace joinwatch;

class MysqlTlsTest : public QObject
{
    Q_OBJECT

    test::TestAuthority m_authority;
    test::TestAuthority m_stranger;

    static QStringList withGeneralLog(const QStringList &options)
    {
        return options + QStringList{"--general-log", "--log-output=TABLE"};
    }

    /// Logins that reached the server, refused ones included.
    static qint64 loginsSeen(lab::MysqlServer &server)
    {
        return server.root().number(
            "SELECT COUNT(*) FROM mysql.general_log WHERE command_type = 'Connect' AND argument LIKE '%monitor%'");
    }

    static Login verifying(const lab::MysqlServer &server, const QString &authority = {},
                           CertificateCheck check = CertificateCheck::Identity)
    {
        Login login = test::labLogin(server.port(), TlsMode::Verify);
        login.tlsCa = authority;
        login.certificateCheck = check;
        return login;
    }

    static Login pinning(const lab::MysqlServer &server, const QString &fingerprint)
    {
        Login login = verifying(server);
        login.tls = TlsMode::Pinned;
        login.tlsFingerprint = fingerprint;
        return login;
    }

    static bool isEncrypted(const Login &login)
    {
        return !Connection(login).rows("SHOW SESSION STATUS LIKE 'Ssl_cipher'").first().last().isEmpty();
    }

    static TlsError refusalOf(const Login &login)
    {
        try {
            const Connection connection(login);
        } catch (const TlsError &error) {
            return error;
        }
        return {"It connected.", {}};
    }

private slots:
    void initTestCase()
    {
        m_authority.issue("server", "IP:127.0.0.1");
        m_authority.issue("elsewhere", "DNS:db.invalid");
        m_authority.issue("client", "DNS:client.invalid");
    }

    void refusesBeforeLoginWhenTheServerOffersNone_data() { lab::addFlavourRows(); }
    void refusesBeforeLoginWhenTheServerOffersNone()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        // MySQL 8.4 has no switch for this, but runs without TLS when its certificate is missing.
        const QString noTls = flavour == lab::Flavour::MySql ? "--ssl-cert=/missing.pem" : "--skip-ssl";
        lab::MysqlServer server(flavour, withGeneralLog({noTls}));

        for (const Login &login : {verifying(server), verifying(server, m_authority.certificate()),
                                   verifying(server, m_authority.certificate(), CertificateCheck::Authority),
                                   verifying(server, {}, CertificateCheck::None), pinning(server, QString(40, 'A')),
                                   pinning(server, QString(64, 'A'))}) {
            const QString message = refusalOf(login).message();
            QVERIFY2(message.contains("offers no TLS"), qPrintable(message));
        }
        QVERIFY(needsPlainText(refusalOf(verifying(server))));
        QVERIFY(!needsPlainText(refusalOf(verifying(server, m_authority.certificate()))));
        QVERIFY(!needsPlainText(refusalOf(pinning(server, QString(40, 'A')))));
        QCOMPARE(loginsSeen(server), 0);

        Login plain = verifying(server);
        plain.tls = TlsMode::Off;
        QVERIFY(!isEncrypted(plain));
        QVERIFY(loginsSeen(server) > 0);
    }

    void showsTheFingerprintOfAGeneratedCertificateAndPinsIt()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        lab::MysqlServer server(lab::Flavour::MySql, withGeneralLog({}));
        if (server.version() < 80000) {
            QSKIP("This build of MySQL 5.7 generates no certificate.");
        }
        const QString fingerprint = test::TestAuthority::fingerprint(server.dataDir() + "/server-cert.pem", "sha1");

        for (const QString &authority : {QString(), server.dataDir() + "/ca.pem"}) {
            const TlsError refusal = refusalOf(verifying(server, authority));
            QCOMPARE(refusal.remedy().fingerprint, fingerprint);
            QVERIFY(refusal.message().contains("tls = \"pinned\" and tls_fingerprint = \"" + fingerprint + '"'));
        }
        QCOMPARE(loginsSeen(server), 0);
        QVERIFY(isEncrypted(pinning(server, fingerprint)));
    }

    void sendsNoLoginToACertificateThatFailsItsCheck_data() { lab::addFlavourRows(); }
    void sendsNoLoginToACertificateThatFailsItsCheck()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour, withGeneralLog(m_authority.serverOptions("elsewhere")));
        const QString shown = m_authority.certificate("elsewhere");
        const QString other = m_authority.certificate("server");

        for (const Login &login : {verifying(server, m_authority.certificate()), verifying(server),
                                   verifying(server, m_stranger.certificate(), CertificateCheck::Authority),
                                   verifying(server, {}, CertificateCheck::Authority),
                                   pinning(server, test::TestAuthority::fingerprint(other, "sha1")),
                                   pinning(server, test::TestAuthority::fingerprint(other, "sha256"))}) {
            const TlsError refusal = refusalOf(login);
            QVERIFY2(refusal.remedy().fingerprint == test::TestAuthority::fingerprint(shown, "sha1"), refusal.what());
        }
        QVERIFY(refusalOf(verifying(server, m_authority.certificate())).message().contains("another name (db.invalid"));
        // No authority's file can help a certificate that does not name the host.
        QCOMPARE(refusalOf(verifying(server, m_stranger.certificate())).remedy().kind, TlsRemedy::Kind::Pin);
        QVERIFY(refusalOf(verifying(server, {}, CertificateCheck::Authority)).message().contains("Set tls_ca"));
        QVERIFY_THROWS_EXCEPTION(Error, Connection(pinning(server, "")));
        QCOMPARE(loginsSeen(server), 0);

        QVERIFY(isEncrypted(verifying(server, m_authority.certificate(), CertificateCheck::Authority)));
        QVERIFY(isEncrypted(verifying(server, {}, CertificateCheck::None)));
        QVERIFY(isEncrypted(pinning(server, test::TestAuthority::fingerprint(shown, "sha1").toLower().remove(':'))));
        QVERIFY(isEncrypted(pinning(server, test::TestAuthority::fingerprint(shown, "sha256"))));
    }

    void logsInWithAnAuthorityAndAClientCertificate_data() { lab::addFlavourRows(); }
    void logsInWithAnAuthorityAndAClientCertificate()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour, m_authority.serverOptions("server"));
        QVERIFY(isEncrypted(verifying(server, m_authority.certificate())));

        server.root().exec("ALTER USER monitor REQUIRE SUBJECT '/CN=client'");
        QVERIFY_THROWS_EXCEPTION(MysqlError, Connection(verifying(server, m_authority.certificate())));

        const QString path = QDir::home().filePath("tls.cnf");
        for (const QString mode : {"REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"}) {
            const QString options("[client]\nhost=127.0.0.1\nport=%1\nuser=monitor\npassword=%2 # rotated in May\n"
                                  "ssl-mode=%3\nssl-ca=%4\nssl-cert=%5\nssl-key=%6\n");
            lab::writeFile(path, options
                                     .arg(QString::number(server.port()), lab::MysqlServer::monitorPassword, mode,
                                          m_authority.certificate(), m_authority.certificate("client"),
                                          m_authority.key("client"))
                                     .toUtf8());
            Secrets secrets;
            QVERIFY(isEncrypted(resolveLogin({.optionFile = path}, secrets)));
        }
    }
};

JOINWATCH_SUITE(MysqlTlsTest)
#include "mysql_tls_test.moc"
