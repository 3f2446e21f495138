#pragma once

#include "app/counting/counted_span.h"
#include "app/counting/pending_batches.h"

namespace joinwatch {

/// Turns batches of transactions into Updates: it counts each change with N as it was, and corrects what it reported
/// early once N is settled. It does no I/O and reads no clock; both come from its LookUps.
class FanoutCounter
{
public:
    FanoutCounter(std::unique_ptr<LookUps> lookUps, const CountingSettings &settings, const CountedSpan &span);

    /// A reader starts, with today's schema.
    void beginReading();
    /// Throws only if the connection is lost, and has then taken in nothing.
    void add(Batch batch);
    void add(Mark mark);

    /// For a counter that is `isTraceOnly`: a stretch that ends where the earliest log so far began.
    void beginEarlier(const CountedSpan &stretch);
    /// Throws as add() does.
    void addEarlier(Batch batch);
    /// If the stretch is not whole, only the seconds that were read are covered.
    void endEarlier(bool isWhole = true);

    void lookUp();
    /// Unset if there is no news.
    std::optional<Update> takeUpdate();

    /// Ends the counted span here, if it does not end sooner.
    void endAt(LogPosition position, Time second);
    /// Reports every change that still waits with the best that is known, and its doubt.
    void closeAll();
    void setBlindSpot(const Cause &cause);
    /// Time spent reading must not count as time spent waiting for keys to settle.
    void restartPatience() { m_lastProgress = m_lookUps->steadyNow(); }

    bool hasEnded() const { return m_end.has_value(); }
    bool isSettled() const
    {
        return hasEnded() && m_later.pending.isEmpty() && m_earlier.pending.isEmpty() && m_marks.empty();
    }
    /// Whether all that was read has been reported, if only provisionally.
    bool hasReportedAll() const { return m_later.pending.hasReportedAll() && m_earlier.pending.hasReportedAll(); }
    /// Why changes are passed over at present; empty if they are not.
    QString problem() const;
    /// Whether today's N is in for every key, or will not come.
    bool hasAllAnswers() const;
    bool hasLookUpsDue() const { return m_cache.hasLookUpsDue(hasEnded()); }

    LogPosition read() const { return m_read; }
    LogPosition until() const { return m_later.span.until; }
    qint64 bytesRead() const { return m_bytesRead; }
    TimeRange covered() const { return m_later.covered; }
    Checkpoint checkpoint() const;

private:
    /// One of the two places at which log is taken in.
    struct Front
    {
        LogEnd end;
        CountedSpan span;
        PendingBatches pending;
        PreciseTime clock; ///< Of the log, as far as it has been read. Never runs backwards.
        TimeRange covered;
    };

    void startCoverageAt(Time time);
    PreciseTime allVisibleAfter(Time second) const { return second + Seconds(1) + m_settings.visibilityMargin; }
    void prepareFor(const Batch &batch);
    void refreshPlan();
    void forgetKeys(Inexact why);
    void advanceTo(LogPosition position);
    void replay(const Batch &batch, size_t index, Front &front, PendingBatches::Entry &entry);
    std::optional<Time> countedSecond(const LoggedTransaction &transaction, const Front &front);
    void applySteps(Bytes steps, LogEnd end, PreciseTime visible, PendingBatch *counted);
    void addChange(const Step &step, KeyTable::Key key, std::optional<KeyTable::Key> oldKey, LogEnd end,
                   ChangeList &changes);
    void noteRemarks(const Remarks &remarks, Time time, PreciseTime committed, Update &update) const;
    void noteColumnChange(const ColumnChange &change, SchemaHistory::Point point, LogEnd end);
    /// The schema may have changed in log that was not read.
    void noteUnreadLog(SchemaHistory::Point point, Front &front);
    void markMisreadFilters(Front &front, TimeRange range);
    void findUnloggedWrites(LogEnd end);
    void report(SteadyClock::time_point givesUpBefore, Inexact whyUntraced);
    /// Batches opened before this have waited long enough for N.
    SteadyClock::time_point endOfPatience() const;

    const std::unique_ptr<LookUps> m_lookUps;
    const CountingSettings m_settings;
    FanoutCache m_cache;
    Front m_later;
    Front m_earlier;
    TimeRange m_history; ///< What the earlier stretches cover between them.
    std::deque<Mark> m_marks;
    UnloggedWrites m_unloggedWrites;
    Update m_update;

    QString m_file;
    LogPosition m_read;
    LogPosition m_countedUpTo;
    qint64 m_bytesRead = 0;
    bool m_isServerClockBehind;
    bool m_hasReachedPresent;
    PreciseTime m_readingBegan;
    Time m_resumedAt;
    std::optional<Time> m_end;
    SteadyClock::time_point m_lastProgress;
};

} // namespace joinwatch
