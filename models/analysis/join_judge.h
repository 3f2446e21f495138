#pragma once

#include "models/analysis/evidence.h"

namespace joinwatch {

/// Adds what the probe read, telling changes that are late from those that are lost. `evidence` must hold the polls.
void addReadings(Evidence &evidence, const Observation &observation, const Moment &moment, const Asked &asked);

} // namespace joinwatch
