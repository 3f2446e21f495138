#pragma once

#include "app/search/probe/freshness_probe.h"
#include "app/verify/log_moment.h"
#include "models/pipeline/pipeline.h"

#include <deque>
#include <map>

namespace joinwatch::verify {

/// Tells a change that is late from one that is lost, by how far the sync has come. Pure: looks and time are passed in.
///
///     sampled changes:  ✓ ✓ ✗ ✓ ✓ ✓ · · ✗ ✗ ✗ now
///                           ↑     ↑     └─ lag ─┘
///                         lost  front
///
/// A sync that re-reads rows shows some changes early, and one with partitions some late. So a change must also be
/// clearly older than the lag, and than any change that was lately seen to arrive after all.
///
/// Age alone proves nothing: where no later change has arrived, a lost change looks just like a sync that has stopped.
class SyncProgress
{
public:
    using Look = std::function<std::vector<Arrival>(std::span<const RowChange>)>;

    SyncProgress(size_t roles, const Limits &limits);

    /// Every change, in the order of the log.
    void noteChange(int role, const QStringList &key, LogMoment moment);
    /// After noteChange() for it, and in the same order.
    void add(const RowChange &sample, LogMoment moment);
    /// Looks for a few of the changes beyond each role's front.
    void look(const Look &arrivalsOf, PreciseTime now);
    /// A document that differed has become right by a change of that time.
    void noteArrival(PreciseTime changed, PreciseTime now);

    /// Whether a change of that role would have arrived by now, had the sync not lost it.
    bool hasPassed(int role, LogMoment change, PreciseTime now) const;
    /// Whether a change from before the server's oldest log, which begins then, can no longer be on its way.
    bool owesNothingBefore(PreciseTime logStart, PreciseTime now) const;

private:
    struct Sample
    {
        RowChange change;
        LogMoment moment;
        LogPosition previous; ///< Its row has no other change after this.
        std::optional<Arrival> arrival;
        std::optional<PreciseTime> seenWaiting; ///< For the first time.
    };

    struct Line
    {
        std::deque<Sample> samples; ///< Those after the front.
        std::optional<LogMoment> front;

        const Sample *oldestWaiting() const;
    };

    /// The last two changes of the rows that share a hash.
    struct Recent
    {
        LogPosition last;
        LogPosition previous;
        size_t hash = 0; ///< Of the row that the last one changed,
        qint64 row = 0;  ///< and its LogMoment::row.
    };

    void advance(Line &line, PreciseTime now);
    bool isOverdue(PreciseTime changed, PreciseTime now) const;
    bool isClearlyOlder(Milliseconds age, Milliseconds delay) const;
    Milliseconds worstDelay(PreciseTime now) const;

    Milliseconds m_warning;
    Milliseconds m_critical;

    bool m_hasSeenWaiting = false;
    std::vector<Recent> m_recent;
    std::vector<Line> m_lines;             ///< By role.
    std::map<Time, Milliseconds> m_delays; ///< The worst of each second.
};

} // namespace joinwatch::verify
