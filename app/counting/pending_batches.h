#pragma once

#include "app/counting/coverage_book.h"
#include "app/counting/hot_keys.h"
#include "app/counting/pending_batch.h"

#include <list>

namespace joinwatch {

/// The batches of one end of the log that wait for N, in the order read.
///
/// A batch that is settled at once is reported once. Any other is reported after a moment with what is known, shows its
/// doubt when the answers are overdue, and is corrected as they come:
///
///     read --0.6 s--> provisional --2 s, or a look-up fails--> with a range --answers--> final
class PendingBatches
{
public:
    struct Entry
    {
        PendingBatch batch;
        SteadyClock::time_point opened;
        Checkpoint start;
        Update remarks;
        TimeRange covers; ///< Seconds to declare as seen with its first report.
        std::optional<SteadyClock::time_point> reported;
        quint64 reportedVersion = 0;
        bool showsDoubt = false;
    };

    /// When to stop waiting.
    struct Patience
    {
        SteadyClock::time_point now;
        SteadyClock::time_point givesUpBefore; ///< On batches opened before this.
        bool waitsForAnswers = false;          ///< But not on those with a key that has not been counted.
        Cause lookUpProblem;
        Inexact whyUntraced = Inexact::Untraced; ///< To be named where an answer is not tied to its point in the log.
    };

    PendingBatches(const FanoutCache &cache, LogEnd end);

    Entry open(SteadyClock::time_point now) const;
    void add(Entry entry);
    void endStretch();
    void report(const Patience &patience, Update &update);
    /// Keeps only the largest transactions of all but the newest batches.
    void keepLeadersBeyond(size_t transactions);
    /// The key tables have been replaced.
    void forgetKeys() { m_budget = {}; }

    CoverageBook &coverage() { return m_coverage; }
    SchemaHistory &schemas() { return m_schemas; }

    bool isEmpty() const { return m_entries.empty(); }
    bool hasAnyOpenedSince(SteadyClock::time_point time) const { return !isEmpty() && m_entries.back().opened >= time; }
    bool hasReportedAll() const { return isEmpty() || m_entries.back().reported.has_value(); }
    size_t runCount() const;
    size_t transactionCount() const;
    /// Where the log begins that has not been reported. Unset if all has.
    std::optional<Checkpoint> firstUnreported() const;

private:
    void reportProvisionally(Entry &entry, const Patience &patience, Update &update);
    void reportRemarks(Entry &entry, Update &update);
    void close(Entry &entry, const Patience &patience, Update &update);

    const FanoutCache &m_cache;
    const LogEnd m_end;
    CoverageBook m_coverage;
    SchemaHistory m_schemas;
    HotKeys m_hotKeys;
    DriftBudget m_budget;
    std::list<Entry> m_entries;
};

} // namespace joinwatch
