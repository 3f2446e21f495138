#pragma once

#include "tests/lab/sql_client.h"

#include <functional>
#include <mutex>
#include <thread>

namespace joinwatch::lab {

class MysqlServer;

/// Turns a rate into whole units. Only the fraction is carried over, so idle time earns no burst.
class Allowance
{
public:
    explicit Allowance(double fraction = 0)
        : m_fraction(fraction)
    {}

    int take(double perSecond, double seconds)
    {
        m_fraction += perSecond * seconds;
        const int whole = static_cast<int>(m_fraction);
        m_fraction -= whole;
        return whole;
    }

private:
    double m_fraction;
};

/// Runs a step ten times a second on its own thread and connection. After a failure it reconnects and goes on.
class PacedLoop
{
public:
    /// `seconds` is the time since the previous step began.
    using Step = std::function<void(SqlClient &sql, double seconds)>;

    PacedLoop(const MysqlServer &server, Step step, QString database = "shop");

    /// Empty if no step has failed.
    QString lastError() const;

private:
    void run(const std::stop_token &stop);

    QString m_socketPath;
    QString m_database;
    Step m_step;
    mutable std::mutex m_mutex;
    QString m_lastError;
    std::jthread m_thread;
};

} // namespace joinwatch::lab
