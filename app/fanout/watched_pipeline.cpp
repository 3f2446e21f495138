#include "app/fanout/watched_pipeline.h"

#include "app/mysql/comparing.h"

namespace joinwatch {

WatchedPipeline::WatchedPipeline(Server &server, Pipeline pipeline, Publisher publish)
    : m_server(server)
    , m_pipeline(std::move(pipeline))
    , m_publish(std::move(publish))
{}

std::shared_ptr<const JoinPlan> WatchedPipeline::plan() const
{
    const std::scoped_lock lock(m_mutex);
    return m_plan;
}

void WatchedPipeline::reloadPlan(Connection &connection)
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

QString WatchedPipeline::planProblem() const
{
    const std::scoped_lock lock(m_mutex);
    return m_planProblem;
}

ReadingContext WatchedPipeline::readingContext(Session &session, Time skipBefore)
{
    const bool isLive = &session == &m_server.foreground() && m_readsStream;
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
