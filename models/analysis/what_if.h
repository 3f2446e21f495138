#pragma once

#include "models/analysis/analysis.h"

namespace joinwatch {

/// The longest that a change of the range waits.
using WorstDelays = BySide<FractionalSeconds>;

/// The analysed range, replayed through the model under another triggered limit.
struct WhatIf
{
    double triggeredTps = 0;
    WorstDelays atLowCapacity;
    WorstDelays atHighCapacity;
};

WhatIf whatIf(const Observation &observation, const Analysis &analysis, double triggeredTps);

/// Ascending by limit, from a low cap to beyond the capacity, the limit in force included. Empty without data.
std::vector<WhatIf> whatIfCurve(const Observation &observation, const Analysis &analysis);

} // namespace joinwatch
