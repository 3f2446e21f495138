#pragma once

#include "models/timeline/observation.h"

namespace joinwatch {

/// Whether the counts of one second are over a limit.
bool isBurst(const TableCounts &counts, const Limits &limits);

/// Whether an update, not yet applied, should be drawn at once: a new second, a burst, or a change in a source's state.
/// The rest can wait for the next second, which keeps a busy stream from costing more than a quiet one.
bool isUrgent(const Update &update, const Observation &before);

} // namespace joinwatch
