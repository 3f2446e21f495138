#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// The latest `length` of time that was polled without a break, if it is current.
std::optional<TimeRange> lastPolled(const Timeline &timeline, Seconds length, const Moment &moment);

/// Delivered writes and no-ops: all that the sync has worked through.
double writesHandled(const Timeline &timeline, TimeRange range);

Delivery deliveryOf(const Observation &observation, const Moment &moment);

} // namespace joinwatch
