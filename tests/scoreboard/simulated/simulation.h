#pragma once

#include "tests/scoreboard/judge/judge.h"

namespace joinwatch::scoreboard {

/// Plays the scenario in simulated time, through the product's own probe and analysis. With `keepsReadings`, each
/// answer's remarks hold what the probe read.
Outcome simulate(const Scenario &scenario, bool keepsReadings = false);

} // namespace joinwatch::scoreboard
