#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// `analysis` must have all its figures and its status.
Verdict verdictOf(const Observation &observation, const Moment &moment, const Analysis &analysis,
                  const QTimeZone &zone);

} // namespace joinwatch
