#include "app/files.h"
#include "app/login/resolve_login.h"
#include "app/platform/system.h"
#include "models/core/error.h"
#include "tests/support/skip_on_windows.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

using namespace joinwatch;
using namespace Qt::StringLiterals;

/// The home folder is a temporary one, and nothing here connects.
class LoginTest : public QObject
{
    Q_OBJECT

    static Login resolve(const MysqlSettings &settings)
    {
        Secrets secrets;
        return resolveLogin(settings, secrets);
    }

    static QString errorOf(const MysqlSettings &settings)
    {
        try {
            resolve(settings);
        } catch (const Error &error) {
            return error.message();
        }
        return {};
    }

    static MysqlSettings withOptionFile(const QByteArray &content)
    {
        replaceFile(QDir::home().filePath("选项 file.cnf"), content);
        return {.optionFile = "~/选项 file.cnf"};
    }

private slots:
    void cleanup()
    {
        QFile::remove(QDir::home().filePath(".my.cnf"));
        QFile::remove(QDir::home().filePath("选项 file.cnf"));
        qunsetenv("MYSQL_PWD");
        qunsetenv("SHOP_PASSWORD");
    }

    void readsIncludesCommentsQuotesAndWindowsLineEnds()
    {
        QVERIFY(QDir::home().mkpath("conf.d"));
        replaceFile(QDir::home().filePath("conf.d/port.cnf"), "[client]\nport = 3307\n");
        const Login login = resolve(withOptionFile("[client]\r\nhost = db.invalid # production\r\nuser=first\r\n"
                                                   "password = \"a#b=c\\nd 密\"\r\n!includedir "
                                                   + QDir::home().filePath("conf.d").toUtf8()
                                                   + "\r\n[mysql]\r\nuser=last\r\n[mysqldump]\r\nuser=other\r\n"));
        QCOMPARE(login.address(), "db.invalid:3307");
        QCOMPARE(login.user, "last");
        QCOMPARE(login.password, "a#b=c\nd 密");
    }

    void pipelineWinsOverOptionFile()
    {
        MysqlSettings settings = withOptionFile("[client]\nhost=a.invalid\nport=1\nuser=a\nssl-mode=DISABLED\n");
        settings.host = "b.invalid";
        settings.port = 2;
        settings.user = "b";
        settings.tls = TlsMode::Verify;
        const Login login = resolve(settings);
        QCOMPARE(accountOf(login), "mysql://b@b.invalid:2");
        QCOMPARE(login.tls, TlsMode::Verify);
    }

    void localhostMeansTheSocket_data()
    {
        QTest::addColumn<QByteArray>("options");
        QTest::addColumn<QString>("address");
        QTest::newRow("no host") << "port=7"_ba << "/lab/db.sock";
        QTest::newRow("localhost") << "host=localhost"_ba << "/lab/db.sock";
        QTest::newRow("loopback address") << "host=127.0.0.1\nport=7"_ba << "127.0.0.1:7";
        QTest::newRow("protocol") << "protocol=TCP\nport=7"_ba << "localhost:7";
    }

    void localhostMeansTheSocket()
    {
        SKIP_ON_WINDOWS("It has no Unix sockets.");
        QFETCH(QByteArray, options);
        QTEST(resolve(withOptionFile("[client]\nsocket=/lab/db.sock\n" + options + '\n')).address(), "address");
    }

    void aSocketNeedsNoTlsButWindowsHasNone()
    {
        if (platform::isWindows) {
            QVERIFY(errorOf({.socket = "/lab/db.sock"}).contains("TCP only"));
            QCOMPARE(resolve(withOptionFile("[client]\nsocket=MySQL\nport=7\n")).address(), "localhost:7");
        } else {
            QCOMPARE(resolve({.socket = "/lab/db.sock"}).tls, TlsMode::Off);
        }
    }

    void verifiesTlsUnlessTheServerIsLocal()
    {
        QCOMPARE(resolve({.host = "db.invalid"}).tls, TlsMode::Verify);
        QCOMPARE(resolve({.host = "127.0.0.1.db.invalid"}).tls, TlsMode::Verify);
        QCOMPARE(resolve({.host = "127.0.0.2"}).tls, TlsMode::Off);
        QCOMPARE(resolve({.host = "::1"}).tls, TlsMode::Off);
        QCOMPARE(resolve({.host = "localhost", .port = 7}).tls, TlsMode::Off);
        QCOMPARE(resolve({.host = "127.0.0.1", .tlsCa = "ca.pem"}).tls, TlsMode::Verify);
        QCOMPARE(resolve({.host = "127.0.0.1", .tlsFingerprint = "AB"}).tls, TlsMode::Pinned);
    }

    void honoursSslMode_data()
    {
        using enum CertificateCheck;
        QTest::addColumn<QByteArray>("options");
        QTest::addColumn<TlsMode>("tls");
        QTest::addColumn<CertificateCheck>("check");
        QTest::newRow("required") << "host=127.0.0.1\nssl-mode=REQUIRED"_ba << TlsMode::Verify << None;
        QTest::newRow("spelling") << "host=127.0.0.1\nloose_ssl_mode=verify_ca"_ba << TlsMode::Verify << Authority;
        QTest::newRow("identity") << "host=127.0.0.1\nssl-mode=VERIFY_IDENTITY"_ba << TlsMode::Verify << Identity;
        QTest::newRow("preferred") << "host=db.invalid\nssl-mode=PREFERRED"_ba << TlsMode::Verify << Identity;
        QTest::newRow("disabled") << "host=db.invalid\nssl-mode=DISABLED"_ba << TlsMode::Off << Identity;
        QTest::newRow("skip-ssl") << "host=db.invalid\nssl\nskip-ssl"_ba << TlsMode::Off << Identity;
        QTest::newRow("ssl") << "host=127.0.0.1\nssl"_ba << TlsMode::Verify << Identity;
        QTest::newRow("ssl-ca") << "host=127.0.0.1\nssl-ca=/ca.pem"_ba << TlsMode::Verify << Authority;
        QTest::newRow("verify") << "host=::1\nssl-ca=/ca\nssl-verify-server-cert"_ba << TlsMode::Verify << Identity;
    }

    void honoursSslMode()
    {
        QFETCH(QByteArray, options);
        const Login login = resolve(withOptionFile("[client]\n" + options + '\n'));
        QTEST(login.tls, "tls");
        QTEST(login.certificateCheck, "check");
    }

    void takesThePasswordFromTheFirstSourceThatHasOne()
    {
        Secrets secrets([](const QString &) { return "prompted"; });
        MysqlSettings settings = withOptionFile("[client]\nhost=db.invalid\nuser=dba\npassword=old\npassword\n");
        QCOMPARE(resolveLogin(settings, secrets).password, "prompted");

        qputenv("MYSQL_PWD", "client variable");
        QCOMPARE(resolve(settings).password, "client variable");
        settings = withOptionFile("[client]\nhost=db.invalid\nuser=dba\npassword=file\n");
        QCOMPARE(resolve(settings).password, "file");
        qputenv("SHOP_PASSWORD", "named variable");
        settings.passwordEnv = "SHOP_PASSWORD";
        QCOMPARE(resolve(settings).password, "named variable");
        secrets.remember("mysql://dba@db.invalid:3306", "corrected");
        QCOMPARE(resolveLogin(settings, secrets).password, "corrected");
    }

    void asksOnceHoweverOftenItRetries()
    {
        int asked = 0;
        Secrets secrets([&](const QString &) { return QString::number(++asked); });
        QCOMPARE(resolveLogin({.host = "a.invalid"}, secrets).password, "1");
        QCOMPARE(resolveLogin({.host = "a.invalid"}, secrets).password, "1");
        QCOMPARE(resolveLogin({.host = "b.invalid"}, secrets).password, "2");
    }

    void lendsTheHomeFilesPasswordOnlyToItsOwnAccount()
    {
        replaceFile(QDir::home().filePath(".my.cnf"), "[client]\nhost=db.invalid\nuser=dba\npassword=secret\n");
        QCOMPARE(resolve({.host = "db.invalid"}).password, "secret");
        QCOMPARE(resolve({.host = "db.invalid", .user = "dba"}).password, "secret");
        QCOMPARE(resolve({.host = "db.invalid", .user = "monitor"}).password, "");
        QCOMPARE(resolve({.host = "other.invalid", .user = "dba"}).password, "");
    }

    void namesTheCauseOfEachMistake()
    {
        QVERIFY(
            errorOf({.host = "db.invalid", .passwordEnv = "SHOP_PASSWORD"}).contains("SHOP_PASSWORD, which is not"));
        QVERIFY(errorOf({.optionFile = "~/missing.cnf"}).contains("missing.cnf"));
        QVERIFY(errorOf(withOptionFile("[client]\nhost=db.invalid\nssl-mode=REQUIRE\n")).contains("=REQUIRE."));
        QVERIFY(errorOf(withOptionFile("[client]\nhost=db.invalid\nport=70000\n")).contains("70000"));

        const QString noGroup = errorOf(withOptionFile("password=secret\n"));
        QVERIFY2(noGroup.contains("line: 1") && !noGroup.contains("secret"), qPrintable(noGroup));
    }

    void refusesAnOptionFileThatTheClientWouldSkip()
    {
        SKIP_ON_WINDOWS("There the client skips no file.");
        const MysqlSettings settings = withOptionFile("[client]\nhost=db.invalid\nssl-mode=REQUIRED\n");
        QFile file(expandHome(settings.optionFile));
        QVERIFY(file.setPermissions(file.permissions() | QFile::WriteOther));
        QVERIFY(errorOf(settings).contains("World-writable"));
    }
};

JOINWATCH_SUITE(LoginTest)
#include "login_test.moc"
