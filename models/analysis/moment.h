#pragma once

#include "models/analysis/status.h"
#include "models/timeline/observation.h"

namespace joinwatch {

/// Rates are judged on their mean over this long, and a status eases only after this long.
constexpr Seconds judgingPeriod{10};

/// CloudMonitor publishes a minute's figure up to eight minutes late, so the last one stands for this long.
constexpr std::chrono::minutes cloudFigureLife{10};

/// The delays beyond which search is late, and critically so: the limits, with the refresh interval on top.
struct DelayThresholds
{
    DelayThresholds(const Limits &limits, FractionalSeconds refreshInterval)
        : late(FractionalSeconds(limits.delayWarningSeconds) + refreshInterval)
        , critical(FractionalSeconds(limits.delayCriticalSeconds) + refreshInterval)
    {}

    FractionalSeconds late;
    FractionalSeconds critical;
};

/// Which seconds an analysis reads, and whether they say anything about the present.
struct Moment
{
    TimeRange seen;    ///< The range asked for, from the start of history to its last covered second.
    TimeRange counted; ///< The same with the open seconds after it, or with the gap that the range ends in.
    Time askedFrom;
    Time historyStart;
    Time searchEnd;        ///< The search side's last poll can be a little later than the last change.
    bool isLatest = false; ///< The range reaches the newest data, so the sources' health applies to it.
    bool isOpen = false;   ///< What follows `seen` is still being reported, and is no gap.
    bool isFresh = false;  ///< The last seconds of `seen` stand for the end of the range.
    Limits limits;         ///< As they stood at the end of the range.
    QString problem;       ///< Why current changes cannot be counted.
    FractionalSeconds refreshInterval{};
    FractionalSeconds lateAfter{}; ///< The warning threshold, with the refresh interval on top.

    Status statusOf(FractionalSeconds delay) const;

    /// The last covered seconds, or all of them when there are fewer. The range shown has no say in the status.
    TimeRange last(Seconds length) const
    {
        return {seen.isEmpty() ? seen.to : std::max(historyStart, seen.to - length), seen.to};
    }
};

/// What was not read of this time before a moment could still be queued.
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
