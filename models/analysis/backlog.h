#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

/// A write that waits longer than this is late.
constexpr Seconds onTimeDelay{10};

/// Triggered writes wait wherever primary changes do, so a primary that is about as late is the side in trouble.
inline bool isPrimaryAsLate(FractionalSeconds primary, FractionalSeconds secondary)
{
    return primary > onTimeDelay && primary >= 0.9 * secondary;
}

/// Runs the delay model over the whole history, then lets measurement correct it.
/// `analysis` must have its capacity, load, freshness and delivery.
Backlog backlogOf(const Observation &observation, const Moment &moment, const Analysis &analysis);

/// How far behind a side is: as measured where it is, else as modelled.
FractionalSeconds delayOf(const Analysis &analysis, Side side);

} // namespace joinwatch
