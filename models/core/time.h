#pragma once

#include <algorithm>
#include <chrono>

namespace joinwatch {

using Seconds = std::chrono::seconds;
using Milliseconds = std::chrono::milliseconds;
using FractionalSeconds = std::chrono::duration<double>;

/// A one-second UTC bucket, by the MySQL server's clock.
using Time = std::chrono::sys_seconds;
using PreciseTime = std::chrono::sys_time<Milliseconds>;

/// Includes `from`, excludes `to`.
struct TimeRange
{
    Time from;
    Time to;

    Seconds length() const { return to - from; }
    bool isEmpty() const { return to <= from; }
    bool contains(Time time) const { return from <= time && time < to; }
    bool operator==(const TimeRange &) const = default;
};

/// The seconds in both. Its length is never negative.
inline TimeRange overlap(TimeRange first, TimeRange second)
{
    const Time from = std::max(first.from, second.from);
    return {from, std::max(from, std::min(first.to, second.to))};
}

inline Time secondOf(PreciseTime time)
{
    return std::chrono::floor<Seconds>(time);
}

inline Time hourOf(Time time)
{
    return std::chrono::floor<std::chrono::hours>(time);
}

inline Time minuteOf(Time time)
{
    return std::chrono::floor<std::chrono::minutes>(time);
}

/// This machine's clock. Models never call it: they are given the time.
inline PreciseTime localNow()
{
    return std::chrono::floor<Milliseconds>(std::chrono::system_clock::now());
}

} // namespace joinwatch
