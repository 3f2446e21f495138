#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// What can be expected to keep arriving.
struct SteadyRate
{
    double mean = 0; ///< Recurring jobs included.
    RecurringJob job;
};

/// The level of the last minute without a burst that is over, plus the jobs that have kept coming in the last hour.
SteadyRate steadyRate(const Timeline &timeline, Series series, double limit, const Moment &moment);

} // namespace joinwatch
