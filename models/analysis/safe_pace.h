#pragma once

#include "models/analysis/analysis.h"

namespace joinwatch {

/// A job that runs right at a limit breaches it whenever the other load wavers, so it takes this share of what is free.
constexpr double safeShare = 0.9;

/// How many times a second `work` can be asked for beside `others`, within every limit and the writer's capacity.
/// Infinite for no work at all.
double safePace(const Load &work, const Load &others, const Limits &limits, double capacity);

} // namespace joinwatch
