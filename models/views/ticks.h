#pragma once

#include "models/core/time.h"

#include <QTimeZone>

#include <vector>

namespace joinwatch {

/// The smallest round number that is at least `value` and whose half is round too.
double roundAxisTop(double value);
/// The same for a number of seconds, where round means 30 s, 2 min or 4 h.
double roundDurationTop(double seconds);

struct TimeTick
{
    Time time;
    QString label;
};

/// At most `most` ticks, at times that are round in `zone`.
std::vector<TimeTick> timeTicks(TimeRange range, const QTimeZone &zone, int most);

} // namespace joinwatch
