#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// What can be expected to keep arriving.
struct SteadyRate
{
    double mean = 0; ///< The job included.
    RecurringJob job;
    double presentExcess = 0; ///< While a run of the job goes on, what arrives each second beyond the mean.
    double leftOfRun = 0;     ///< What that run will still add, if it is like the earlier ones.
};

/// The level of the calm seconds, plus the job behind the busy ones if it keeps coming back. A second is busy above
/// the limit, or above what the sync can write unless that is usual.
SteadyRate steadyRate(const Timeline &timeline, Series series, double limit, const Capacity &capacity,
                      const Moment &moment);

/// The median of the means of the range's minutes, or of its seconds if it is short. Bursts do not move it.
double usualRate(const Timeline &timeline, Series series, TimeRange range);

/// Until a queue is first empty, or unset for never. `spareRate` is what a load that includes `job` leaves.
std::optional<FractionalSeconds> timeToDrain(double queued, double spareRate, const RecurringJob &job);

} // namespace joinwatch
