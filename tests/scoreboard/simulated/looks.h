#pragma once

#include "app/search/probe/freshness_probe.h"
#include "tests/scoreboard/world/world.h"

namespace joinwatch::scoreboard {

/// Answers the probe from what a comparer could see: the rows as they are now, and the documents as searches show
/// them. It does not use that versions count up, since real values do not.
ProbeLooks looksInto(const World &world);

} // namespace joinwatch::scoreboard
