#pragma once

#include "models/timeline/samples.h"

#include <span>

namespace joinwatch::scoreboard {

/// For a trace. By role: the count@age of changes that arrived (a), wait (w) and were passed over (p); the delay (d);
/// and how many of the random documents differ.
inline QString textOf(std::span<const JoinReading> readings)
{
    const auto witnesses = [](char letter, const JoinReading::Witnesses &some) {
        const double age = FractionalSeconds(some.age).count();
        return some.count == 0 ? QString() : QString::asprintf(" %c%d@%.0f", letter, some.count, age);
    };
    QString text;
    for (const JoinReading &reading : readings) {
        text += QString(" [%1").arg(reading.role) + witnesses('a', reading.arrived) + witnesses('w', reading.waiting)
                + witnesses('p', reading.passedOver);
        if (reading.delay) {
            text += QString::asprintf(" d%.1f", FractionalSeconds(*reading.delay).count());
        }
        if (reading.differing > 0) {
            text += QString(" %1/%2").arg(reading.differing).arg(reading.compared);
        }
        text += u']';
    }
    return text;
}

} // namespace joinwatch::scoreboard
