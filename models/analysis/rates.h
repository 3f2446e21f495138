#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

#include <span>

namespace joinwatch {

/// A rate is a warning from this share of its limit.
constexpr double warningShare = 0.8;

/// One count for each second from `start`, and the limit that they are held to.
struct LimitedSeries
{
    LimitKind kind = LimitKind::Combined;
    double limit = 0;
    Time start;
    std::vector<qint64> counts;
};

/// The seconds that a rate's status rests on. They can begin before the range.
TimeRange judgedSeconds(const Moment &moment);

/// `series` covers Moment::counted, and `latest` judgedSeconds().
RateFigure judgeRate(const LimitedSeries &series, std::span<const qint64> latest, const Observation &observation,
                     const Moment &moment);

std::vector<Breach> findBreaches(const LimitedSeries &series);

/// The counts of the seconds of the range that were seen or hold a count.
std::vector<qint64> seenCounts(const Timeline &timeline, Series series, TimeRange range);
/// Unset when there are none.
std::optional<double> meanOf(std::span<const qint64> counts);

} // namespace joinwatch
