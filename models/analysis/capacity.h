#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// What one document costs against the engine's byte limit.
std::optional<double> bytesPerDocument(const Observation &observation);

Capacity capacityOf(const Observation &observation, const Moment &moment);

} // namespace joinwatch
