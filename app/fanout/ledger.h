#pragma once

#include "app/fanout/open_accounts.h"
#include "app/fanout/unlogged_writes.h"

namespace joinwatch {

/// The part of the log that counts. The reader may go on past it, to learn how N has moved since.
struct CountedSpan
{
    Time from;
    /// Where reading starts, if that is known to be at `from`. Otherwise earlier transactions are passed over.
    std::optional<LogPosition> start;
    QString file; ///< With `start`: the name of any file of the log.
    std::optional<Time> to;
    LogPosition until = LogPosition::never();
    Time untilSecond; ///< The second in which the server was at `until`.
    bool isLive = false;
};

/// What the server said of itself at one moment. It holds for the reader once that reaches the position.
struct Mark
{
    LogPosition position;
    PreciseTime time; ///< Every commit before it is before the position.
    LastWrites lastWrites;
};

/// Turns batches of transactions into Updates: it prices each change with N as it was, and corrects what it
/// reported early once N is settled. The live stream, the look-back and files each have one.
class Ledger
{
public:
    Ledger(WatchedServer &server, Session &session, const CountedSpan &span);

    /// The second in which the first file was begun has changes in an older file too, so it must not count.
    void skipFirstSecond() { m_skipsFirstSecond = true; }
    /// A reader starts, with today's schema.
    void beginReading();
    /// Throws only if the connection is lost, and has then taken in nothing.
    void add(Batch batch);
    void add(Mark mark);
    void lookUp();
    /// Unset if there is no news.
    std::optional<Update> takeUpdate();

    /// Ends the counted span here, if it does not end sooner.
    void endAt(LogPosition position, Time second);
    void endAtLastRead() { endAt(m_read, secondOf(m_clock)); }
    /// Gives every open account its best price.
    void closeAccounts();
    void setBlindSpot(const QString &cause) { m_coverage.setBlindSpot(cause); }
    /// Time spent reading must not count as time spent waiting for keys to settle.
    void restartPatience() { m_lastProgress = SteadyClock::now(); }

    bool hasEnded() const { return m_end.has_value(); }
    bool isSettled() const { return hasEnded() && m_open.isEmpty() && m_marks.empty(); }
    /// Why changes are passed over at present; empty if they are not.
    QString problem() const;
    /// Whether today's N is in for every key, or will not come.
    bool hasAllAnswers() const;
    bool hasLookUpsDue() const { return m_cache.lookUps().isDue(); }

    LogPosition read() const { return m_read; }
    LogPosition until() const { return m_span.until; }
    qint64 bytesRead() const { return m_bytesRead; }
    TimeRange covered() const { return {m_coveredFrom, m_coverage.coveredUntil()}; }
    /// Every counted transaction is at or after this.
    LogPosition firstCounted() const { return m_firstCounted.value_or(m_countedUpTo); }
    Checkpoint checkpoint() const;

private:
    void startCoverageAt(Time time);
    void forgetKeys(Inexact why = Inexact::Unanchored);
    void boundMemory();
    void advanceTo(LogPosition position);
    void findUnloggedWrites(const Mark &mark);
    void replay(const Batch &batch, size_t index, OpenAccount &open);
    void applySteps(Bytes steps, PreciseTime visible, Account *account);
    void noteRemarks(const Remarks &remarks, Time time, OpenAccount &open);
    void report(SteadyClock::time_point givesUpBefore, Inexact whyUnanchored = Inexact::Unanchored);
    /// Accounts opened before this have waited long enough for N.
    SteadyClock::time_point endOfPatience() const;
    bool awaitsPass() const;

    WatchedServer &m_server;
    const ServerSettings m_settings;
    CountedSpan m_span;
    FanoutCache m_cache;
    CoverageBook m_coverage;
    OpenAccounts m_open;
    std::deque<Mark> m_marks;
    UnloggedWrites m_unloggedWrites;
    Update m_update;

    QString m_file;
    LogPosition m_read;
    LogPosition m_countedUpTo;
    std::optional<LogPosition> m_firstCounted;
    qint64 m_bytesRead = 0;
    PreciseTime m_clock; ///< Of the log at m_read. Never runs backwards.
    bool m_isServerClockBehind;
    PreciseTime m_now;
    PreciseTime m_readingBegan;
    Time m_resumedAt;
    bool m_skipsFirstSecond = false;
    Time m_coveredFrom;
    std::optional<Time> m_end;
    SteadyClock::time_point m_lastProgress = SteadyClock::now();
};

} // namespace joinwatch
