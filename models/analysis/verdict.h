#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// Puts the diagnosis of `analysis` into words.
void wordVerdict(Analysis &analysis, const Observation &observation, const Moment &moment, const QTimeZone &zone,
                 Masking masking);

} // namespace joinwatch
