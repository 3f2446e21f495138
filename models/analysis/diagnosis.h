#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// The rate with this status that is furthest along towards its limit, or beyond it. Null when none has the status.
const RateFigure *worstRate(const Analysis &analysis, Status status);
/// Of the side that is further behind.
FractionalSeconds longestDelay(const Analysis &analysis);
/// The time in which the cause of the present trouble must lie.
TimeRange troubleRange(const Moment &moment, const Analysis &analysis);
/// The limit that explains a critical status, if one does.
std::optional<LimitKind> limitToBlame(const Observation &observation, const Moment &moment, const Analysis &analysis);

} // namespace joinwatch
