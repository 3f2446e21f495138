#include "app/login/keychain.h"
#include "app/login/secrets.h"
#include "tests/support/skip_on_windows.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QLocalServer>
#include <QTest>

using namespace joinwatch;

class KeychainTest : public QObject
{
    Q_OBJECT

private slots:
    void answersAtOnceWhereThereIsNone()
    {
        SKIP_ON_WINDOWS("It always has a credential store.");
        QVERIFY(!keychain::mayExist());
        QCOMPARE(keychain::read("mysql://dba@db.invalid:3306").wait_for(std::chrono::seconds(0)),
                 std::future_status::ready);
        QVERIFY(keychain::write("mysql://dba@db.invalid:3306", "secret").get().has_value());
    }

    void windowsKeepsASecretInItsCredentialStore()
    {
        if (!platform::isWindows) {
            QSKIP("Tests have no keychain here.");
        }
        QCOMPARE(keychain::write("mysql://运维@db.invalid:3306", "密 secret").get(), std::nullopt);
        QCOMPARE(keychain::read("mysql://运维@db.invalid:3306").get(), "密 secret");
        QCOMPARE(keychain::read("mysql://other@db.invalid:3306").get(), std::nullopt);
    }

    void keepsEachServersSecretApart()
    {
        QCOMPARE(accountOf(SearchSettings{.url = "https://a.invalid:9200/path", .user = "dba"}),
                 "https://dba@a.invalid:9200");
        QCOMPARE(accountOf(SearchSettings{.kind = SearchKind::Alibaba, .region = "cn-beijing"}),
                 "alibaba://cn-beijing");
    }

    /// Last, since the keychain's thread stays stuck. That the suite then ends shows that quitting does not wait.
    void goesOnWithoutOneThatNeverAnswers()
    {
        SKIP_ON_WINDOWS("It has no D-Bus.");
        QLocalServer silentBus;
        QVERIFY(silentBus.listen(QDir::home().filePath("bus")));
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + silentBus.fullServerName().toLocal8Bit());

        Secrets impatient([](const QString &) { return "typed"; }, std::chrono::milliseconds(100));
        QCOMPARE(impatient.find("mysql://dba@db.invalid:3306"), "typed");
        QTRY_VERIFY_WITH_TIMEOUT(silentBus.hasPendingConnections(), 30'000);

        Secrets patient({}, std::chrono::hours(1));
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY(!patient.find("mysql://dba@db.invalid:3306", stop.get_token()));
    }
};

JOINWATCH_SUITE(KeychainTest)
#include "keychain_test.moc"
