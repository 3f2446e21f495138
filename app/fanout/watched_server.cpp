#include "app/fanout/watched_server.h"

#include "app/mysql/comparing.h"

#include <condition_variable>

namespace joinwatch {

WatchedServer::WatchedServer(Pipeline pipeline, std::function<Login()> resolveLogin, ServerClock &clock,
                             Publisher publish, const std::stop_token &stop)
    : m_pipeline(std::move(pipeline))
    , m_resolveLogin(std::move(resolveLogin))
    , m_clock(clock)
    , m_publish(std::move(publish))
    , m_stop(stop)
    , m_foreground([this] { return login(); }, stop)
    , m_background([this] { return login(); }, stop)
{}

bool WatchedServer::sleep(Milliseconds duration) const
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, m_stop, duration, [] { return false; });
    return !isStopping();
}

void WatchedServer::connect()
{
    const Login resolved = m_resolveLogin();
    m_foreground.close();
    {
        const std::scoped_lock lock(m_mutex);
        m_login = resolved;
    }
    m_foreground.use([this](Connection &connection) {
        const ServerSettings read = readSettings(connection);
        {
            const std::scoped_lock lock(m_mutex);
            m_settings = read;
        }
        synchroniseClock(connection);
        reloadPlan(connection);
    });
    if (!plan()) {
        throw Error(planProblem());
    }
}

Login WatchedServer::login() const
{
    const std::scoped_lock lock(m_mutex);
    return m_login;
}

ServerSettings WatchedServer::settings() const
{
    const std::scoped_lock lock(m_mutex);
    return m_settings;
}

void WatchedServer::synchroniseClock(Connection &connection)
{
    const PreciseTime asked = localNow();
    const Milliseconds least = readClockOffset(connection);
    const Milliseconds most = least + (localNow() - asked);
    // A slow answer says little, so the offset moves only when an answer contradicts it.
    m_clock.setOffset(std::clamp(m_clock.offset(), least, std::max(least, most)));
}

std::shared_ptr<const JoinPlan> WatchedServer::plan() const
{
    const std::scoped_lock lock(m_mutex);
    return m_plan;
}

void WatchedServer::reloadPlan(Connection &connection)
{
    const PreciseTime started = now();
    std::shared_ptr<const JoinPlan> fresh;
    QString problem;
    try {
        fresh = std::make_shared<JoinPlan>(planJoins(connection, m_pipeline, settings().logsCascades));
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
        problem = error.message();
    } catch (const Error &error) {
        problem = error.message();
    }
    const std::scoped_lock lock(m_mutex);
    m_planProblem = problem;
    m_planRead = started;
    if (fresh) {
        m_plan = std::move(fresh);
    }
}

QString WatchedServer::planProblem() const
{
    const std::scoped_lock lock(m_mutex);
    return m_planProblem;
}

ReadingContext WatchedServer::readingContext(Session &session, Time skipBefore)
{
    const bool isLive = &session == &m_foreground && m_readsStream;
    const auto planAfter = [this, &session, isLive](PreciseTime changed) {
        std::unique_lock lock(m_mutex);
        // The look-back reads DDL that the plan already shows; the live reader reloads for what comes later.
        const bool mayBeOutdated = isLive ? changed != PreciseTime() : changed + Seconds(1) >= m_planRead;
        lock.unlock();
        if (mayBeOutdated) {
            session.use([this](Connection &connection) { reloadPlan(connection); });
        }
        return plan();
    };
    const auto compareOnServer = [&session](const Value &value, const PlannedCondition &condition) {
        const QByteArray sql =
            "SELECT " + convertedSql(condition.comparing, value.sqlLiteral()) + " = " + condition.literal;
        return session.read([&](Connection &connection) { return connection.value(sql) == "1"; });
    };
    const bool probes = m_pipeline.search && m_pipeline.search->probe;
    return {planAfter, compareOnServer, [this] { return now(); }, probes, skipBefore, isLive};
}

} // namespace joinwatch
