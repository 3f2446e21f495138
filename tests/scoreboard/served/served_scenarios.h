#pragma once

#include "tests/scoreboard/world/scenario.h"

#include <vector>

namespace joinwatch::scoreboard {

/// Each sync and each fault at least once, small enough to run side by side. They all end in the same second.
/// Their seeds count up from `firstSeed`, and choose the rows and the changes.
std::vector<Scenario> servedScenarios(quint64 firstSeed);

} // namespace joinwatch::scoreboard
