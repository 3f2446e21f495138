#include "app/watch/retry_pace.h"

#include "app/mysql/tls.h"

namespace joinwatch {
namespace {

constexpr Milliseconds firstRetry{500};
/// An attempt that lasted longer had worked, so its failure starts a new series.
constexpr Seconds longestFailedAttempt{15};

Milliseconds longestPauseAfter(const Error &error)
{
    // After 100 broken-off handshakes (max_connect_errors) a server blocks the host, and with it the DBA's own client.
    if (dynamic_cast<const TlsError *>(&error)) {
        return std::chrono::hours(24);
    }
    // Servers can lock an account after repeated wrong passwords.
    const auto *mysqlError = dynamic_cast<const MysqlError *>(&error);
    return mysqlError && mysqlError->isLoginRefused() ? Seconds(15) : Seconds(4);
}

} // namespace

Milliseconds RetryPace::pauseAfter(const Error &error, Milliseconds lasted)
{
    const Milliseconds doubled = lasted > longestFailedAttempt ? Milliseconds() : 2 * m_lastPause;
    m_lastPause = std::clamp(doubled, firstRetry, longestPauseAfter(error));
    return m_lastPause;
}

} // namespace joinwatch
