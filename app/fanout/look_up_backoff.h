#pragma once

#include "app/counting/look_ups.h"
#include "app/mysql/connection.h"
#include "models/causes/counting_cause.h"

namespace joinwatch {

/// Lets one kind of look-up rest after it has failed, so that a lock on its table does not hold up the others.
class LookUpBackoff
{
public:
    bool isResting() const { return SteadyClock::now() < m_restUntil; }
    /// Why the last attempt failed; empty if it did not.
    const Cause &problem() const { return m_problem; }
    void forgetProblem() { m_problem = {}; }

    /// Throws only if the connection is lost.
    void attempt(const std::function<void()> &work)
    {
        try {
            work();
            m_problem = {};
            m_rest = {};
        } catch (const MysqlError &error) {
            if (error.isConnectionLost()) {
                throw;
            }
            // The server's own words can quote the statement, and so keys.
            m_problem = error.isTimeLimit() ? Cause(CountingCause::LookUpTimedOut)
                                            : Cause(CountingCause::LookUpFailed, {QString::number(error.code())});
            m_rest = std::clamp(m_rest * 2, firstRest, longestRest);
            m_restUntil = SteadyClock::now() + m_rest;
        }
    }

private:
    static constexpr Milliseconds firstRest{1000};
    static constexpr Milliseconds longestRest{4000};

    SteadyClock::time_point m_restUntil;
    Milliseconds m_rest{};
    Cause m_problem;
};

} // namespace joinwatch
