#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// The rate with this status that is furthest along towards its limit, or beyond it. Null when none has the status.
const RateFigure *worstRate(const Analysis &analysis, Status status);

/// A verdict's diagnosis and suspect, without words. `analysis` must have all its figures and its status.
Verdict diagnose(const Observation &observation, const Moment &moment, const Analysis &analysis);

} // namespace joinwatch
