#include "app/watch/health_board.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr Seconds tickInterval{1};
constexpr Seconds inspectionInterval{5};

} // namespace

HealthBoard::HealthBoard(WatchedServer &server)
    : m_server(server)
{
    const MysqlSettings &mysql = server.pipeline().mysql;
    m_health.server = mysql.socket.isEmpty() ? mysql.host : mysql.socket;
}

void HealthBoard::setConnected(Method method, const QStringList &advice)
{
    Update update;
    if (m_health.link == Link::Failed) {
        update.events.push_back({secondOf(m_server.now()), EventKind::Connection, Text::tr("Connected to MySQL.")});
    }
    const Login login = m_server.login();
    m_health.server = login.socket.isEmpty() ? login.host : login.socket;
    m_health.version = m_server.foreground().read([](Connection &connection) { return connection.version().text(); });
    m_health.method = method;
    m_methodAdvice = advice;
    m_lastInspection = {};
    inspect();
    m_health.link = Link::Live;
    m_health.loginRefused = false;
    publish(std::move(update));
}

void HealthBoard::setFailed(const Error &error)
{
    Update update;
    if (m_health.link != Link::Failed) {
        update.events.push_back({secondOf(m_server.now()), EventKind::Connection, error.message()});
    }
    const auto *mysqlError = dynamic_cast<const MysqlError *>(&error);
    m_health.link = Link::Failed;
    m_health.problem = error.message();
    m_health.loginRefused = mysqlError != nullptr && mysqlError->isLoginRefused();
    m_health.queriesPerSecond = 0;
    publish(std::move(update));
}

void HealthBoard::setEnded()
{
    if (m_health.link == Link::Live && m_health.problem.isEmpty()) {
        m_health.link = Link::Ended;
    }
    publish();
}

void HealthBoard::inspect()
{
    Update update;
    m_server.foreground().use([&](Connection &connection) {
        m_server.setBusy(isServerBusy(connection));
        if (m_health.method == Method::Binlog && m_server.readsStream()) {
            m_blindSpot = findBlindSpot(connection, m_server.pipeline(), m_server.settings());
        }
        if (m_maySeeOpenTransactions && !m_server.isBusy() && m_server.readsStream()) {
            update.openTransactions = readOpenTransactions(connection);
            m_maySeeOpenTransactions = update.openTransactions.has_value();
        }
    });
    if (update.openTransactions) {
        m_server.publish(std::move(update));
    }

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
    if (!m_server.planProblem().isEmpty()) {
        m_server.foreground().use([this](Connection &connection) { m_server.reloadPlan(connection); });
    }
    if (now >= m_lastInspection + inspectionInterval) {
        inspect();
    }
    publish();
}

void HealthBoard::publish(Update update)
{
    if (m_health.link == Link::Live) {
        m_health.problem = m_readerProblem.isEmpty() ? logProblem() : m_readerProblem;
        m_health.advice = m_methodAdvice + m_server.plan()->advice;
    }
    m_health.clockOffset = m_server.clockOffset();
    m_health.connections =
        m_streams + (m_server.foreground().isOpen() ? 1 : 0) + (m_server.background().isOpen() ? 1 : 0);
    update.mysql = m_health;
    m_server.publish(std::move(update));
}

} // namespace joinwatch
