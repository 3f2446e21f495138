#pragma once

#include "models/analysis/replay.h"

namespace joinwatch {

/// The replay of the whole hours that are over. Once a queue has emptied, what came before has no say in what follows,
/// so an analysis needs to replay only from there.
struct SettledHours
{
    quint64 revision = 0;
    Model model;
    FractionalSeconds refreshInterval{};
    Replay replay;
    std::optional<std::pair<Time, double>> lastSpeed;
};

/// What one analysis replays, and what it takes as settled.
struct ReplayInput
{
    Asked asked;
    Evidence evidence;
    std::shared_ptr<const SettledHours> settled; ///< Null when `asked` is all of it.
};

ReplayInput replayInputOf(const Observation &observation, const Moment &moment, const Model &model);

} // namespace joinwatch
