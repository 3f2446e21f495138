#include "models/analysis/safe_pace.h"

#include <limits>

namespace joinwatch {

double safePace(const Load &work, const Load &others, const Limits &limits, double capacity)
{
    const std::pair<double, double> needsAndRoom[] = {
        {work.combined, limits.combinedTps - others.combined},
        {work.triggered, limits.triggeredTps - others.triggered},
        {work.bytes, limits.sourceBytesPerSecond - others.bytes},
        {work.primary + work.triggered, capacity - others.primary - others.triggered}};
    double pace = std::numeric_limits<double>::infinity();
    for (const auto &[need, room] : needsAndRoom) {
        if (need > 0) {
            pace = std::min(pace, room / need);
        }
    }
    return std::max(0.0, safeShare * pace);
}

} // namespace joinwatch
