#pragma once

#include "models/analysis/status.h"
#include "models/timeline/observation.h"

namespace joinwatch {

/// Rates are judged on their mean over this long, and a status eases only after this long.
constexpr Seconds judgingPeriod{10};

/// Which seconds an analysis reads, and whether they say anything about the present.
struct Moment
{
    TimeRange seen;    ///< The range asked for, from the start of history to its last covered second.
    TimeRange counted; ///< The same with the open seconds after it, or with the gap that the range ends in.
    Time askedFrom;
    Time historyStart;
    Time searchEnd;            ///< The search side's last poll can be a little later than the last change.
    bool isLatest = false;     ///< The range reaches the newest data, so the sources' health applies to it.
    bool isOpen = false;       ///< What follows `seen` is still being reported, and is no gap.
    bool isFresh = false;      ///< The last seconds of `seen` stand for the end of the range.
    bool lacksHistory = false; ///< A look-back that is running, or stopped early, has yet to read what may be queued.
    Limits limits;             ///< As they stood at the end of the range.
    QString problem;           ///< Why current changes cannot be counted.

    /// The last covered seconds, or all of them when there are fewer.
    TimeRange last(Seconds length) const { return overlap(seen, {seen.to - length, seen.to}); }
};

/// While a look-back has left part of this time before a moment unread, that moment lacks history.
constexpr std::chrono::hours neededHistory{1};

/// A present from which the range is in the past.
inline Time longAfter(TimeRange range)
{
    return range.to + std::chrono::hours(1);
}

Moment momentOf(const Observation &observation, TimeRange range, PreciseTime now);

/// Estimated, unless all that was seen of the range was measured.
Basis basisOf(const Observation &observation, TimeRange range);

} // namespace joinwatch
