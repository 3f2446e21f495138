#pragma once

#include "models/timeline/observation.h"

#include <functional>

namespace joinwatch {

/// Retells all that is known of the range, as Updates of an hour each and then one with the state.
void retell(const Observation &observation, TimeRange range, const std::function<void(Update)> &onUpdate);

} // namespace joinwatch
