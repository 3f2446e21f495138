#pragma once

#include "app/watch/follow_log.h"

#include <condition_variable>
#include <thread>

namespace joinwatch {

/// Reads the server's older binlog, on a thread of its own, one stretch at a time.
class History
{
public:
    History(WatchedServer &server, std::atomic<int> &streams, const std::stop_token &stop);

    /// Reads up to the point where the live stream began. With a checkpoint that is still in the log, from there.
    void readFirst(const CountedSpan &span, const std::optional<Checkpoint> &checkpoint, qint64 byteBudget);
    /// Reads what an interrupted look-back left, and then from `from` up to the earliest change read so far.
    void readFurther(Time from, qint64 byteBudget);
    /// Fills a gap in the live stream as far as the log still allows.
    void readGap(const CountedSpan &span, qint64 byteBudget);
    void cancel();
    /// Returns whether it is idle; at once when stopping.
    bool waitUntilIdle(Milliseconds longest);

private:
    struct Request
    {
        CountedSpan span;
        qint64 byteBudget = 0;
        bool extendsHistory = true; ///< Then its start is where a later request ends.
        QString serverIdentity;
        bool isFurther = false; ///< Then its end is filled in when its turn comes.
    };

    void enqueue(const Request &request);
    void run();
    void read(Request request);
    void follow(const Request &request, FanoutCounter &ledger, const QString &file, bool reachesPresent);
    /// Repeats the work after a failure that may pass, unless the ledger gets no further time after time.
    void persist(const FanoutCounter &ledger, const std::function<void(bool isRetry)> &work);
    void requireSameLog(const Request &request);
    void publishProgress();

    WatchedServer &m_server;
    std::atomic<int> &m_streams;
    const std::stop_token m_stop;
    std::atomic<bool> m_isCancelled = false;

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Request> m_requests; ///< The first is being read.

    // For the history thread alone.
    LookBackProgress m_progress;
    QString m_identity; ///< Of the server whose positions the next three hold.
    quint32 m_earliestFile = 0;
    std::optional<CountedSpan> m_earlier; ///< Ends where what has been read begins.
    std::optional<Request> m_unfinished;

    std::jthread m_thread;
};

} // namespace joinwatch
