#pragma once

#include "app/binlog/batch_pump.h"
#include "app/fanout/shared_look_ups.h"
#include "app/watch/subscription.h"
#include "app/watch/transaction_trail.h"
#include "app/watch/unread_log.h"

namespace joinwatch {

/// Counts one span of the log for every subscriber, from one reading of it, and publishes the figures.
class LogCounter
{
public:
    struct Following
    {
        /// Called between batches, at least twenty times a second. Returns false to stop.
        std::function<bool()> onTurn;
        /// Whether the source leads up to the present, so that answers can be tied to their point in it.
        bool reachesPresent = true;
        /// Whether to compare InnoDB's time of last write with the log.
        bool seeksUnloggedWrites = false;
        /// Sees every event before it is decoded, on the thread that reads.
        std::function<void(const LogEvent &)> onEvent;
        /// May mark transactions before they are counted.
        std::function<void(std::span<Batch>)> onBatches;
    };

    LogCounter(Subscribers &subscribers, Session &session, const CountedSpan &span);
    /// For the live stream, whose checkpoints need a trail. It must be given subscribers before anything else.
    LogCounter(Server &server, TransactionTrail &trail);

    // These two are for between readings. The span of newcomers starts at read().
    void add(Subscribers &subscribers, const CountedSpan &span);
    /// Keeps one if all are closed, since the place in the log is theirs to keep.
    void dropClosed();
    bool hasClosedToDrop() const;
    bool counts(const WatchedPipeline &pipeline) const;

    /// Readers start afresh, with today's schema. Needed first, and whenever a source was left within a transaction.
    void startReading(Time skipBefore = {});
    /// Until the source ends or all is settled. Returns whether the source ended.
    bool follow(std::unique_ptr<EventSource> source, const Following &following);
    /// Reads all of a source that ends, into one end of a counter that is `isTraceOnly`. Returns false if stopped.
    bool drain(std::unique_ptr<EventSource> source, LogEnd end, const Following &following);
    void beginEarlier(const CountedSpan &stretch);
    void endEarlier(bool isWhole);
    /// How far the earlier stretch has been read.
    Landmark reachedInEarlier() const { return m_parts.back().reachedInEarlier; }
    /// Has those keys counted that need not wait.
    void lookUpDueKeys(const std::function<bool()> &onTurn);
    /// Without the rest of the log: waits for today's N of the remaining keys, then closes.
    void settleWithTodaysFanout(const std::function<bool()> &onTurn);
    /// Publishes the best figures there are for all that is still open.
    void close();

    void forEach(const std::function<void(WatchedPipeline &, FanoutCounter &)> &visit);
    /// Ends the counted span here, if it does not end sooner.
    void endAt(LogPosition position, Time second);

    // These depend on the log alone, so the last subscriber to be served speaks for all.
    bool hasEnded() const { return last().hasEnded(); }
    LogPosition read() const { return last().read(); }
    qint64 bytesRead() const { return last().bytesRead(); }
    TimeRange covered() const { return last().covered(); }
    Checkpoint checkpoint() const { return last().checkpoint(); }

private:
    struct Part
    {
        WatchedPipeline *pipeline;
        std::unique_ptr<FanoutCounter> counter;
        Landmark reachedInEarlier;
        LogPosition lastCheckpoint;

        LogPosition reached(LogEnd end) const
        {
            return end == LogEnd::Later ? counter->read() : reachedInEarlier.position;
        }
        bool isClosed() const { return pipeline->isClosed(); }
        void add(Batch batch, LogEnd end);
    };

    const FanoutCounter &last() const { return *m_parts.back().counter; }
    bool holdsForAll(bool (FanoutCounter::*test)() const) const;
    bool hasLookUpsDue() const;
    std::set<LogPosition> cutsAt(LogEnd end, LogPosition goal) const;
    void restartPatience();
    void takeBatches(BatchPump &pump, LogEnd end, Milliseconds wait, const Following &following);
    void lookUp();
    void addMarks(bool seeksUnloggedWrites);
    void publish();
    void publish(Part &part, Update update);

    Server &m_server;
    Session &m_session;
    TransactionTrail *m_trail = nullptr;
    AnswerBoard m_answers;
    std::vector<Part> m_parts;
    std::vector<std::unique_ptr<TransactionReader>> m_readers;
};

} // namespace joinwatch
