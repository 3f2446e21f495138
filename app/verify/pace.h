#pragma once

#include "app/fanout/pacer.h"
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
    /// `onBusy` is told whenever MySQL is found to be busy, and once when it no longer is.
    Pace(Server &server, bool isFullSpeed, std::function<void(bool isBusy)> onBusy);
    Q_DISABLE_COPY_MOVE(Pace)

    bool isFullSpeed() const { return m_isFullSpeed; }

    /// All the time since the last rest counts as work, so that search is spared as MySQL is.
    void rest();
    /// For a time that is no work.
    void wait(Milliseconds duration);

    /// Repeats `work` after a dropped connection or the like, until it has failed several times in a row.
    /// A failure is the first of a row if `headway` has grown since the last. Any thread may call.
    void persist(const std::function<void()> &work, const std::function<qint64()> &headway = {}) const;
    /// The same for one piece of a job, which is told its size. The size follows the time that it takes.
    void persistSized(ChunkSize &size, const Piece &piece) const;

private:
    bool isServerBusy();
    void sleep(Milliseconds duration) const;

    Server &m_server;
    bool m_isFullSpeed;
    std::function<void(bool)> m_onBusy;
    bool m_isBusy = false;
    Pacer m_pacer;
    SteadyClock::time_point m_restedAt = SteadyClock::now();
};

} // namespace joinwatch::verify
