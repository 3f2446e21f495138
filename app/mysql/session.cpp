#include "app/mysql/session.h"

#include <mysql.h>

namespace joinwatch {

void Session::use(const std::function<void(Connection &)> &work)
{
    const std::scoped_lock lock(m_mutex);
    if (m_isOutdated.exchange(false) || !m_connection) {
        replaceConnection({}); // First, so that the account never needs a connection to spare.
        replaceConnection(m_open());
    }
    const qint64 statementsBefore = m_connection->statementCount();
    try {
        work(*m_connection);
    } catch (const MysqlError &error) {
        m_statementCount += m_connection->statementCount() - statementsBefore;
        if (error.isConnectionLost()) {
            replaceConnection({});
        }
        throw;
    }
    m_statementCount += m_connection->statementCount() - statementsBefore;
}

void Session::dropIfDead()
{
    const std::scoped_lock lock(m_mutex);
    if (m_connection && mysql_ping(m_connection->handle()) != 0) {
        replaceConnection({});
    }
}

void Session::close()
{
    const std::scoped_lock lock(m_mutex);
    replaceConnection({});
}

void Session::adopt(Connection connection)
{
    const std::scoped_lock lock(m_mutex);
    replaceConnection(std::move(connection));
}

void Session::replaceConnection(std::optional<Connection> connection)
{
    m_connection = std::move(connection);
    m_isOpen = m_connection.has_value();
    if (m_connection) {
        m_connection->interruptOn(m_stop);
    }
}

} // namespace joinwatch
