#include "app/mysql/tls.h"
#include "app/watch/retry_pace.h"
#include "tests/support/suite.h"

#include <QTest>

#include <errmsg.h>
#include <mysqld_error.h>

using namespace joinwatch;

class RetryPaceTest : public QObject
{
    Q_OBJECT

    static int attemptsWithin(Seconds period, const Error &error)
    {
        RetryPace pace;
        int attempts = 0;
        for (Milliseconds passed{}; passed < period; passed += pace.pauseAfter(error, {})) {
            ++attempts;
        }
        return attempts;
    }

private slots:
    void aRefusedCertificateStaysBelowMaxConnectErrorsForAMonth()
    {
        constexpr int maxConnectErrors = 100;
        constexpr int handshakesPerAttempt = 2; // The login, and then a look at the certificate.
        const int attempts = attemptsWithin(std::chrono::days(30), TlsError("untrusted", {}));
        QCOMPARE_LT(attempts * handshakesPerAttempt, maxConnectErrors);
    }

    void aWrongPasswordIsTriedLessOftenThanADeadServer()
    {
        const int wrongPassword = attemptsWithin(Seconds(600), MysqlError(ER_ACCESS_DENIED_ERROR, "denied"));
        const int deadServer = attemptsWithin(Seconds(600), MysqlError(CR_CONNECTION_ERROR, "refused"));
        QCOMPARE_LT(wrongPassword, 50);
        QCOMPARE_GE(deadServer, 120);
    }

    void aConnectionThatWorkedIsRestoredAtOnce()
    {
        const MysqlError lost(CR_SERVER_LOST, "lost");
        RetryPace pace;
        for (int failure = 0; failure < 10; ++failure) {
            pace.pauseAfter(lost, {});
        }
        QCOMPARE_LT(pace.pauseAfter(lost, Seconds(3600)).count(), 1000);
    }
};

JOINWATCH_SUITE(RetryPaceTest)
#include "retry_pace_test.moc"
