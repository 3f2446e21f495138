#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// The loss of the search side, if it had not been reached again by `end`.
std::optional<Event> searchOutageBefore(const Timeline &timeline, Time end);

/// Why the search side's state is unknown at this moment. Empty when it is known, or not configured.
QString searchProblem(const Observation &observation, const Moment &moment);

/// The delay samples that are not out of date at this moment, in time order.
std::vector<DelaySample> currentDelays(const Timeline &timeline, Side side, const Moment &moment);

Freshness freshnessOf(const Observation &observation, Side side, const Moment &moment);
/// The pushes a second that Alibaba Cloud last reported as throttled, unless that is out of date.
std::optional<double> currentThrottling(const Timeline &timeline, const Moment &moment);

} // namespace joinwatch
