#include "tests/lab/paced_loop.h"

#include "tests/lab/machine.h"
#include "tests/lab/mysql_server.h"

#include <chrono>
#include <optional>

namespace joinwatch::lab {

PacedLoop::PacedLoop(const MysqlServer &server, Step step, QString database)
    : m_socketPath(server.socketPath())
    , m_database(std::move(database))
    , m_step(std::move(step))
    , m_thread([this](const std::stop_token &stop) { run(stop); })
{}

QString PacedLoop::lastError() const
{
    const std::scoped_lock lock(m_mutex);
    return m_lastError;
}

void PacedLoop::run(const std::stop_token &stop)
{
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds period{100};
    constexpr double longestStepSeconds = 2; // A stall is not made up for with a burst.

    std::optional<SqlClient> sql;
    Clock::time_point previous = Clock::now() - period;
    while (!stop.stop_requested()) {
        const Clock::time_point now = Clock::now();
        try {
            if (!sql) {
                sql.emplace(m_socketPath, m_database);
            }
            m_step(*sql, std::min(std::chrono::duration<double>(now - previous).count(), longestStepSeconds));
        } catch (const LabError &error) {
            sql.reset();
            const std::scoped_lock lock(m_mutex);
            m_lastError = QString::fromUtf8(error.what());
        }
        previous = now;
        std::this_thread::sleep_until(now + period);
    }
}

} // namespace joinwatch::lab
