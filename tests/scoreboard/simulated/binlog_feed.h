#pragma once

#include "models/timeline/update.h"
#include "tests/scoreboard/world/world.h"

namespace joinwatch::scoreboard {

/// When the simulated world's time began.
constexpr Time simulatedOrigin{std::chrono::sys_days(std::chrono::year(2027) / 1 / 2) + Seconds(36'017)};

inline PreciseTime preciseTimeOf(double worldTime)
{
    return simulatedOrigin + std::chrono::floor<Milliseconds>(FractionalSeconds(worldTime));
}

/// What the MySQL side would report of the seconds from `from` until now: counts, culprits and sampled changes.
Update binlogSince(const World &world, int from);

std::vector<Census> censusesOf(const Database &database);

} // namespace joinwatch::scoreboard
