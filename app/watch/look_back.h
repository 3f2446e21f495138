#pragma once

#include "app/watch/history_counter.h"
#include "app/watch/stretch.h"
#include "app/watch/stretch_planner.h"

namespace joinwatch {

/// How much history to read.
///
///     leadInFrom          from        judged - 1 h          judged
///         |- if it is cheap -|--- asked for, or needed for the status ---|
struct LookBackRequest
{
    Time from;
    std::optional<Time> leadInFrom;
    std::optional<Time> to;
    qint64 byteBudget = 0;
    qint64 leadInBytes = 1'000'000'000; ///< With that much read, the lead-in is over.
    bool waitsForAnswers = false;       ///< A key that cannot be counted now is counted later.
    bool fillsHolesOnly = false;
    bool isFurther = false; ///< The user asks for more, and gets at least a file, whatever the budget.
    bool isOff = false;     ///< Nothing from before the watch is read, until they do.

    bool readsNothing() const { return isOff && !fillsHolesOnly; }
};

/// Carries out one request: reads the unread log newest first, and declares what it had to leave.
class LookBack
{
public:
    struct Outcome
    {
        LookBackProgress progress;
        bool mayDoBetterLater = false; ///< The server was lost, or had no connection to spare.
    };

    /// `interruption` says why to stop now, and is empty to go on. The reading thread calls it too.
    /// `isAwaited` says whether another request is held up by this one.
    LookBack(Subscribers &subscribers, UnreadLog &unread, const LookBackRequest &request,
             std::function<Cause()> interruption, std::function<bool()> isAwaited);

    Outcome run();

private:
    enum class Step { Continues, Stops };

    bool wants(const UnreadRange &range) const;
    bool isNeeded(const UnreadRange &range) const { return range.from || range.end.second >= m_request.from; }
    Time earliestWanted(const UnreadRange &range) const;
    qint64 allowanceFor(const UnreadRange &range) const;
    void readAll();
    void skipPastWindow(UnreadRange &range);
    Step readNextOf(size_t index);
    void passMissingFile(size_t index, quint32 file);
    void readStretch(size_t index, LogPosition from, LogPosition until);
    /// Returns whether it got to the end.
    bool count(std::unique_ptr<Stretch> stretch, LogPosition until,
               const std::shared_ptr<const CountedTransactions> &countedBefore);
    std::unique_ptr<Stretch> openStretch(LogPosition from, LogPosition until);
    /// Repeats the work after a failure that may pass, unless it gets no further time after time.
    void persist(const std::function<void()> &work);

    void declareLost(TimeRange range, const Cause &cause);
    void declareUnread(const Cause &cause);
    void publishCoverage(TimeRange range, Quality quality, const Cause &cause);
    bool onTurn();
    void estimateTotal(const UnreadRange &range);
    bool goesOn() const { return m_interruption().isEmpty(); }

    Subscribers &m_subscribers;
    Server &m_server;
    UnreadLog &m_unread;
    const LookBackRequest m_request;
    const std::function<Cause()> m_interruption;
    const std::function<bool()> m_isAwaited;
    const Time m_judged;
    const Time m_hourStart;
    std::optional<LogMap> m_map;
    std::optional<StretchPlanner> m_planner;
    HistoryCounter m_counter;
    /// No transaction begins between here and the end of the range that is being read.
    LogPosition m_searchedFrom = LogPosition::never();

    std::atomic<qint64> m_bytesRead = 0;
    std::atomic<qint64> m_leadInBytesRead = 0;
    qint64 m_bytesPlanned = 0; ///< Up to the end of the present stretch.
    bool m_hasReadAll = false;
    LookBackProgress m_progress{.running = true, .isOff = m_request.isOff};
    SteadyClock::time_point m_lastProgress;
    SteadyClock::time_point m_verdictDue = SteadyClock::time_point::max();
};

} // namespace joinwatch
