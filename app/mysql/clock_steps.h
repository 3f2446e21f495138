#pragma once

#include "models/core/time.h"

#include <optional>

namespace joinwatch {

/// Nobody sets this clock, and unlike std::chrono::steady_clock it runs on while a laptop sleeps.
Milliseconds timeSinceBoot();

/// Finds where a server's clock was stepped forward, by holding it against timeSinceBoot().
class ClockSteps
{
public:
    struct Reading
    {
        PreciseTime serverTime;
        Milliseconds asked;
        Milliseconds answered;
    };

    /// The seconds since the last reading that cannot have passed, wherever between the two the step came.
    std::optional<TimeRange> note(const Reading &reading);

private:
    std::optional<Reading> m_last;
    PreciseTime m_highest;
};

} // namespace joinwatch
