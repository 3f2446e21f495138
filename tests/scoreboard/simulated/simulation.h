#pragma once

#include "models/timeline/observation.h"
#include "tests/scoreboard/judge/judge.h"

namespace joinwatch::scoreboard {

/// Plays the scenario in simulated time, through the product's own probe and analysis. With `keepsReadings`, each
/// answer's remarks hold what the probe read.
Outcome simulate(const Scenario &scenario, bool keepsReadings = false);

/// Opens JoinWatch on the world, runs that until the second, and gives what was seen.
Observation watchUntil(World &world, int second);

} // namespace joinwatch::scoreboard
