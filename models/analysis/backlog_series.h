#pragma once

#include "models/analysis/analysis.h"

namespace joinwatch {

/// The modelled queues at the end of one second.
struct BacklogPoint
{
    Time time;
    double primaryDocuments = 0;
    double secondaryDocuments = 0;
    FractionalSeconds primaryDelay{}; ///< The age of the oldest queued write.
    FractionalSeconds secondaryDelay{};
};

/// For each `step` from the start of the range, the second with most documents queued. Seconds outside the
/// timeline's extent have no point, and there are none at all where the limits are not enforced.
std::vector<BacklogPoint> backlogSeries(const Observation &observation, const Capacity &capacity, TimeRange range,
                                        Seconds step);

} // namespace joinwatch
