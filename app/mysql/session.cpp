#include "app/mysql/session.h"

#include <mysql.h>

namespace joinwatch {

void Session::use(const std::function<void(Connection &)> &work)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_connection) {
        m_connection.emplace(m_login());
        m_connection->interruptOn(m_stop);
        m_isOpen = true;
    }
    const qint64 statementsBefore = m_connection->statementCount();
    try {
        work(*m_connection);
    } catch (const MysqlError &error) {
        m_statementCount += m_connection->statementCount() - statementsBefore;
        if (error.isConnectionLost()) {
            m_connection.reset();
            m_isOpen = false;
        }
        throw;
    }
    m_statementCount += m_connection->statementCount() - statementsBefore;
}

void Session::dropIfDead()
{
    const std::scoped_lock lock(m_mutex);
    if (m_connection && mysql_ping(m_connection->handle()) != 0) {
        m_connection.reset();
        m_isOpen = false;
    }
}

void Session::close()
{
    const std::scoped_lock lock(m_mutex);
    m_connection.reset();
    m_isOpen = false;
}

} // namespace joinwatch
