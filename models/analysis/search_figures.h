#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// Why the search side's state is unknown at this moment. Empty when it is known, or not configured.
QString searchProblem(const Observation &observation, const Moment &moment);

/// The delay samples that are not out of date at this moment, in time order.
std::vector<DelaySample> currentDelays(const Timeline &timeline, Side side, const Moment &moment);

/// The latest `length` of time that was polled without a break, if it is current.
std::optional<TimeRange> lastPolled(const Timeline &timeline, Seconds length, const Moment &moment);

/// Delivered writes and no-ops: all that the sync has worked through.
double writesHandled(const Timeline &timeline, TimeRange range);

/// The start of the polled seconds without a write that lead up to `silentAt`.
Time silenceBegan(const Timeline &timeline, Time silentAt);

/// What one document costs against the engine's byte limit.
std::optional<double> bytesPerDocument(const Observation &observation);

Freshness freshnessOf(const Observation &observation, Side side, const Moment &moment);
Delivery deliveryOf(const Observation &observation, const Moment &moment);
Capacity capacityOf(const Observation &observation, const Moment &moment);

} // namespace joinwatch
