#pragma once

#include "models/timeline/observation.h"

#include <functional>

namespace joinwatch {

/// Gives all that is known of the range as Updates: one for each hour, and then one with the state.
/// Applied to an empty Observation, they make it say of the range what this one does.
void dumpRange(const Observation &observation, TimeRange range, const std::function<void(Update)> &onUpdate);

} // namespace joinwatch
