#pragma once

#include "app/mysql/connection.h"

#include <atomic>
#include <mutex>

namespace joinwatch {

/// One connection that threads take turns on, so that one query at most is in flight. Reconnects on the next use
/// after it was lost.
class Session
{
public:
    Session(std::function<Connection()> open, std::stop_token stop)
        : m_open(std::move(open))
        , m_stop(std::move(stop))
    {}

    Session(std::function<Login()> login, std::stop_token stop)
        : Session([login = std::move(login)] { return Connection(login()); }, std::move(stop))
    {}

    void use(const std::function<void(Connection &)> &work);

    template <typename Function, typename... Arguments>
    auto read(Function function, const Arguments &...arguments)
    {
        std::invoke_result_t<Function, Connection &, const Arguments &...> result{};
        use([&](Connection &connection) { result = function(connection, arguments...); });
        return result;
    }

    /// For a connection that has been idle, which the server may have closed meanwhile.
    void dropIfDead();
    void close();
    void adopt(Connection connection);
    /// Does not wait for a query that is in flight.
    void reconnectAtNextUse() { m_isOutdated = true; }
    bool isOpen() const { return m_isOpen; }
    qint64 statementCount() const { return m_statementCount; }

private:
    void replaceConnection(std::optional<Connection> connection);

    std::function<Connection()> m_open;
    std::stop_token m_stop;
    std::mutex m_mutex;
    std::optional<Connection> m_connection;
    std::atomic<bool> m_isOpen = false;
    std::atomic<bool> m_isOutdated = false;
    std::atomic<qint64> m_statementCount = 0;
};

} // namespace joinwatch
