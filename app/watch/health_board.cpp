#include "app/watch/health_board.h"

#include "app/counting/coverage_book.h"
#include "app/mysql/tls.h"
#include "models/causes/server_cause.h"

#include <set>

namespace joinwatch {
namespace {

constexpr Seconds tickInterval{1};
constexpr Seconds inspectionInterval{5};
/// The other pipelines wait while the schema is read for one, which takes a second where a table is locked.
constexpr int periodPerPlanning = 20;

} // namespace

void HealthBoard::add(WatchedPipeline &pipeline)
{
    m_entries[&pipeline].pipeline = &pipeline;
    m_lastTick = {};
    m_readsStream = pipeline.readsStream();
    const MysqlSettings &mysql = pipeline.pipeline().mysql;
    if (m_health.server.isEmpty()) {
        m_health.server = mysql.socket.isEmpty() ? mysql.host : mysql.socket;
    }
}

void HealthBoard::setAdmitted(const WatchedPipeline &pipeline)
{
    m_entries.at(&pipeline).isAdmitted = true;
    m_hasNewcomers = true;
    m_lastTick = {};
}

void HealthBoard::remove(const WatchedPipeline &pipeline)
{
    m_entries.erase(&pipeline);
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
    const bool isNews = m_health.state != ConnectionState::Failed;
    const bool fitsNothing = dynamic_cast<const NothingFits *>(&error) != nullptr;
    const auto *mysqlError = dynamic_cast<const MysqlError *>(&error);
    m_health.state = ConnectionState::Failed;
    m_health.loginRefused = mysqlError != nullptr && mysqlError->isLoginRefused();
    m_health.needsPlainText = needsPlainText(error);
    m_health.queriesPerSecond = 0;
    for (auto &[key, entry] : m_entries) {
        entry.problem = fitsNothing ? entry.pipeline->planProblem() : error.message();
        if (isNews) {
            entry.pipeline->publish({.events = {{secondOf(m_server.now()), EventKind::Connection, entry.problem}}});
        }
    }
    publish({.openTransactions = std::vector<OpenTransaction>()});
}

void HealthBoard::setEnded()
{
    m_hasEnded = true;
    publish();
    for (const auto &[pipeline, entry] : m_entries) {
        if (m_readsStream && !entry.hasBeenLive) {
            pipeline->publish({.coverage = {{oneSecond(secondOf(m_server.now())), Quality::Gap, entry.problem}}});
        }
    }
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
        if (m_health.method == Method::Binlog) {
            findBlindSpots(connection);
        }
    });

    const auto now = SteadyClock::now();
    const qint64 statements = m_server.statementCount();
    if (m_lastInspection != SteadyClock::time_point()) {
        m_health.queriesPerSecond = static_cast<double>(statements - m_statementsAtInspection)
                                    / FractionalSeconds(now - m_lastInspection).count();
    }
    m_statementsAtInspection = statements;
    m_lastInspection = now;
    m_hasNewcomers = false;
}

void HealthBoard::findBlindSpots(Connection &connection)
{
    // The log is filtered by database, so the answer is the same for pipelines in the same ones.
    std::map<std::set<QString>, std::optional<BlindSpot>> found;
    for (auto &[watched, entry] : m_entries) {
        if (!entry.isAdmitted) {
            continue;
        }
        const Pipeline &pipeline = watched->pipeline();
        std::set<QString> places;
        for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
            const TablePattern pattern = pipeline.patternOf(role);
            places.insert(pattern.database.contains(u'*') ? pattern.database + u'.' + pattern.table : pattern.database);
        }
        if (!found.contains(places)) {
            found[places] = findBlindSpot(connection, pipeline, m_server.settings());
        }
        entry.blindSpot = found[places];
    }
}

void HealthBoard::retryPlans()
{
    for (auto &[key, entry] : m_entries) {
        WatchedPipeline &pipeline = *entry.pipeline;
        const auto started = SteadyClock::now();
        if ((!pipeline.plan() || !pipeline.planProblem().isEmpty()) && started >= entry.planDue) {
            m_server.foreground().use([&](Connection &connection) { pipeline.reloadPlan(connection); });
            entry.planDue = started + (SteadyClock::now() - started) * periodPerPlanning;
        }
    }
}

void HealthBoard::tick()
{
    const auto now = SteadyClock::now();
    if (now < m_lastTick + tickInterval) {
        return;
    }
    m_lastTick = now;
    retryPlans();
    if (m_hasNewcomers || now >= m_lastInspection + inspectionInterval) {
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
        if (m_health.state == ConnectionState::Live && !entry.isAdmitted) {
            entry.problem = pipeline->planProblem();
            health.state = entry.problem.isEmpty() ? ConnectionState::Connecting : ConnectionState::Failed;
        } else if (m_health.state == ConnectionState::Live) {
            entry.hasBeenLive = true;
            entry.problem = entry.readerProblem.isEmpty() ? describe(logProblem(*pipeline)) : entry.readerProblem;
            health.state = m_hasEnded && entry.problem.isEmpty() ? ConnectionState::Ended : ConnectionState::Live;
        }
        health.problem = entry.problem;
        health.advice = m_methodAdvice + (pipeline->plan() ? pipeline->plan()->advice : QStringList());
        pipeline->publish(std::move(update));
    }
}

} // namespace joinwatch
