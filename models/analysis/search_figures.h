#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/evidence.h"

namespace joinwatch {

/// Why the search side's state is unknown at this moment. Empty when it is known, or not configured.
QString searchProblem(const Observation &observation, const Moment &moment);

/// Whether the probe can measure something, and has not lately.
bool awaitsTheProbe(const Observation &observation, const Moment &moment);

Delivery deliveryOf(const Observation &observation, const Moment &moment);

/// Adds the freshness of each side and join, and the loss. `analysis` must have its backlog.
void addFreshness(Analysis &analysis, const Observation &observation, const Moment &moment, const Evidence &evidence);

} // namespace joinwatch
