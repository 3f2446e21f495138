#include "app/watch/health_board.h"

#include "app/mysql/tls.h"
#include "models/causes/server_cause.h"

namespace joinwatch {
namespace {

constexpr Seconds tickInterval{1};
constexpr Seconds inspectionInterval{5};

} // namespace

void HealthBoard::add(WatchedPipeline &pipeline)
{
    m_entries[&pipeline].pipeline = &pipeline;
    m_readsStream = pipeline.readsStream();
    const MysqlSettings &mysql = pipeline.pipeline().mysql;
    m_health.server = mysql.socket.isEmpty() ? mysql.host : mysql.socket;
}

void HealthBoard::setConnected(Method method, const QStringList &advice)
{
    Update update;
    if (m_health.state == ConnectionState::Failed) {
        update.events.push_back({secondOf(m_server.now()), EventKind::Connection, {ServerCause::Connected}});
    }
    const Login login = m_server.login();
    m_health.server = login.socket.isEmpty() ? login.host : login.socket;
    m_health.version = m_server.foreground().read([](Connection &connection) { return connection.version().text(); });
    m_health.method = method;
    m_methodAdvice = advice;
    m_lastInspection = {};
    inspect();
    m_health.state = ConnectionState::Live;
    m_health.loginRefused = false;
    m_health.needsPlainText = false;
    publish(update);
}

void HealthBoard::setFailed(const Error &error)
{
    Update update;
    if (m_health.state != ConnectionState::Failed) {
        update.events.push_back({secondOf(m_server.now()), EventKind::Connection, error.message()});
    }
    const auto *mysqlError = dynamic_cast<const MysqlError *>(&error);
    m_health.state = ConnectionState::Failed;
    m_health.loginRefused = mysqlError != nullptr && mysqlError->isLoginRefused();
    m_health.needsPlainText = needsPlainText(error);
    m_health.queriesPerSecond = 0;
    for (auto &[key, entry] : m_entries) {
        entry.problem = error.message();
    }
    update.openTransactions.emplace();
    publish(update);
}

void HealthBoard::setEnded()
{
    m_hasEnded = true;
    publish();
}

void HealthBoard::setReaderProblem(const WatchedPipeline &pipeline, const QString &problem)
{
    m_entries.at(&pipeline).readerProblem = problem;
}

Cause HealthBoard::logProblem(const WatchedPipeline &pipeline) const
{
    const std::optional<BlindSpot> &blindSpot = m_entries.at(&pipeline).blindSpot;
    return blindSpot ? blindSpot->cause : Cause(pipeline.planProblem());
}

void HealthBoard::inspect()
{
    m_server.foreground().use([&](Connection &connection) {
        m_server.setBusy(isServerBusy(connection));
        if (!m_readsStream) {
            return;
        }
        m_server.requireStillAtAddress(connection);
        for (auto &[pipeline, entry] : m_entries) {
            if (m_health.method == Method::Binlog) {
                entry.blindSpot = findBlindSpot(connection, pipeline->pipeline(), m_server.settings());
            }
        }
    });

    const auto now = SteadyClock::now();
    const qint64 statements = m_server.foreground().statementCount() + m_server.background().statementCount();
    if (m_lastInspection != SteadyClock::time_point()) {
        m_health.queriesPerSecond = static_cast<double>(statements - m_statementsAtInspection)
                                    / FractionalSeconds(now - m_lastInspection).count();
    }
    m_statementsAtInspection = statements;
    m_lastInspection = now;
}

void HealthBoard::tick()
{
    const auto now = SteadyClock::now();
    if (now < m_lastTick + tickInterval) {
        return;
    }
    m_lastTick = now;
    for (const auto &[key, entry] : m_entries) {
        if (WatchedPipeline *pipeline = entry.pipeline; !pipeline->planProblem().isEmpty()) {
            m_server.foreground().use([pipeline](Connection &connection) { pipeline->reloadPlan(connection); });
        }
    }
    if (now >= m_lastInspection + inspectionInterval) {
        inspect();
    }
    publish();
}

void HealthBoard::publish(const Update &news)
{
    m_health.clockOffset = m_server.clockOffset();
    m_health.connections = m_server.connectionCount();
    for (auto &[pipeline, entry] : m_entries) {
        Update update = news;
        MysqlHealth &health = update.mysql.emplace(m_health);
        if (m_health.state == ConnectionState::Live) {
            entry.problem = entry.readerProblem.isEmpty() ? describe(logProblem(*pipeline)) : entry.readerProblem;
            health.state = m_hasEnded && entry.problem.isEmpty() ? ConnectionState::Ended : ConnectionState::Live;
        }
        health.problem = entry.problem;
        health.advice = m_methodAdvice + (pipeline->plan() ? pipeline->plan()->advice : QStringList());
        pipeline->publish(std::move(update));
    }
}

} // namespace joinwatch
