#pragma once

#include "app/fanout/pacing.h"
#include "app/mysql/server.h"

namespace joinwatch::verify {

/// Ends a run for good: no attempt that encloses it is repeated.
class CutShort : public Error
{
public:
    using Error::Error;
};

/// Keeps a long job from burdening either server, and carries it over passing failures.
/// Once a stop is requested, each call throws CutShort.
class Pace
{
public:
    Pace(Server &server, bool isFullSpeed)
        : m_server(server)
        , m_isFullSpeed(isFullSpeed)
    {}

    bool isFullSpeed() const { return m_isFullSpeed; }

    /// Rests twice as long as the work since the last rest, so that a server that slows down gets longer rests.
    /// Then waits for as long as MySQL is busy.
    void rest();
    /// For a time that is no work.
    void wait(Milliseconds duration);

    /// Repeats `work` after a dropped connection or the like, until it has failed several times in a row.
    /// A failure is the first of a row if `headway` has grown since the last. Any thread may call.
    void persist(const std::function<void()> &work, const std::function<qint64()> &headway = {}) const;
    /// The same for one piece of a job, which is told its size. The size follows the time that it takes.
    void persistSized(ChunkSize &size, const std::function<size_t(size_t most)> &work) const;

private:
    void sleep(Milliseconds duration) const;

    Server &m_server;
    bool m_isFullSpeed;
    SteadyClock::time_point m_restedAt = SteadyClock::now();
    SteadyClock::time_point m_loadCheckDue;
};

} // namespace joinwatch::verify
