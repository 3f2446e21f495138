#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/settled_hours.h"

namespace joinwatch {

/// What one document costs against the engine's byte limit.
std::optional<double> bytesPerDocument(const Observation &observation);

/// The pipeline's, or else a range that the limits suggest.
Capacity assumedCapacity(const Observation &observation, const Limits &limits);

Model modelOf(const Observation &observation, const Capacity &assumed);

/// Replays the history, and adds the replay, the backlog, the steady load and the sync's measured capacity.
void addBacklog(Analysis &analysis, const Observation &observation, const Moment &moment, const ReplayInput &input);

/// How long a change made at the end of a replay waits in the model, if `load` goes on.
BySide<FractionalSeconds> modelledWait(const Replay::Stages &stages, const Limits &limits, double capacity,
                                       const Load &load);

} // namespace joinwatch
