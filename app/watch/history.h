#pragma once

#include "app/watch/look_back.h"

#include <condition_variable>
#include <thread>

namespace joinwatch {

/// Keeps the parts of a server's log that are unread, and reads them on request, on a thread of its own.
class History
{
public:
    explicit History(Subscribers &subscribers);

    /// `unread` lies after all that was unread before.
    void read(LookBackRequest request, UnreadLog unread = {});
    /// Positions that were given so far belong to a log that is gone.
    void forgetLog();
    /// Ends the requests made so far. Later ones are not affected, and do not revive these.
    void cancel();
    /// Ends later requests too.
    void cancelForGood();
    /// Returns whether it is idle; at once when stopping.
    bool waitUntilIdle(Milliseconds longest);

private:
    struct Job
    {
        LookBackRequest request;
        UnreadLog unread;
        qint64 number = 0;
        int log = 0;
    };

    void run(const std::stop_token &stop);
    LookBack::Outcome carryOut(const Job &job);
    Cause interruptionOf(const Job &job) const;

    Subscribers &m_subscribers;
    const std::stop_token m_stop; ///< The server's.
    std::atomic<qint64> m_lastJob = 0;
    std::atomic<qint64> m_lastCancelledJob = 0;
    std::atomic<bool> m_isCancelledForGood = false;
    std::atomic<int> m_log = 0; ///< Counts failovers and resets.

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Job> m_jobs; ///< The first is being carried out.
    bool m_isOff = false;

    // For the history thread alone.
    UnreadLog m_unread;
    int m_logOfUnread = 0;

    std::jthread m_thread;
};

} // namespace joinwatch
