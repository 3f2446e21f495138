#include "app/mysql/server.h"

#include "models/causes/server_cause.h"

#include <errmsg.h>

#include <condition_variable>

namespace joinwatch {

Server::Server(LoginProvider resolveLogin, ServerClock &clock, ClockStepHandler onClockStep,
               const std::stop_token &stop)
    : m_resolveLogin(std::move(resolveLogin))
    , m_clock(clock)
    , m_onClockStep(std::move(onClockStep))
    , m_stop(stop)
    , m_foreground([this] { return openAnew(); }, stop)
    , m_background([this] { return openAnew(); }, stop)
    , m_aside([this] { return openAnew(); }, stop)
{}

void Server::connect()
{
    const Login resolved = m_resolveLogin();
    m_foreground.close();
    closeOpenedAhead();
    Connection connection(resolved);
    const ServerSettings read = readSettings(connection);
    synchroniseClock(connection);
    {
        const std::scoped_lock lock(m_mutex);
        m_login = resolved;
        m_settings = read;
    }
    m_foreground.adopt(std::move(connection));
    m_background.reconnectAtNextUse();
    m_aside.reconnectAtNextUse();
}

Connection Server::open(Compression compression)
{
    if (std::future<Connection> ahead = replaceOpenedAhead({}); ahead.valid() && compression == Compression::Off) {
        return ahead.get();
    }
    return openAnew(compression);
}

void Server::openAhead()
{
    replaceOpenedAhead(std::async(std::launch::async, [this] {
        interruptMysqlOn(m_stop);
        return openAnew();
    }));
}

void Server::closeOpenedAhead()
{
    replaceOpenedAhead({});
}

std::future<Connection> Server::replaceOpenedAhead(std::future<Connection> connection)
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_openedAhead, std::move(connection));
}

Connection Server::openAnew(Compression compression) const
{
    Connection connection(login(), compression);
    if (connection.identity() != settings().identity) {
        throw MysqlError(CR_SERVER_LOST, describe(Cause(ServerCause::Failover)));
    }
    return connection;
}

void Server::requireStillAtAddress(Connection &connection) const
{
    if (!settings().isReadOnly && connection.value("SELECT @@read_only") != "0") {
        openAnew();
    }
}

Login Server::login() const
{
    const std::scoped_lock lock(m_mutex);
    return m_login;
}

ServerSettings Server::settings() const
{
    const std::scoped_lock lock(m_mutex);
    return m_settings;
}

int Server::connectionCount() const
{
    return m_streams + (m_foreground.isOpen() ? 1 : 0) + (m_background.isOpen() ? 1 : 0) + (m_aside.isOpen() ? 1 : 0);
}

qint64 Server::statementCount() const
{
    return m_foreground.statementCount() + m_background.statementCount() + m_aside.statementCount();
}

void Server::synchroniseClock(Connection &connection)
{
    const std::scoped_lock lock(m_clockMutex);
    const Milliseconds asked = timeSinceBoot();
    const PreciseTime time = readClock(connection);
    const Milliseconds answered = timeSinceBoot();
    if (const std::optional<TimeRange> skipped = m_clockSteps.note({time, asked, answered})) {
        m_onClockStep(*skipped);
    }
    // The server read its clock before the answer arrived, so now() by the least offset is never ahead of it.
    // A slow answer says little, so the offset moves only when an answer contradicts it.
    const Milliseconds least = time - localNow();
    m_clock.setOffset(std::clamp(m_clock.offset(), least, least + (timeSinceBoot() - asked)));
}

bool Server::sleep(Milliseconds duration) const
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, m_stop, duration, [] { return false; });
    return !isStopping();
}

} // namespace joinwatch
