#include "app/mysql/clock_steps.h"

#include <ctime>
#include <utility>

namespace joinwatch {
namespace {

/// Smaller steps hide no backlog worth the name.
constexpr Seconds leastStep{3};

} // namespace

Milliseconds timeSinceBoot()
{
#ifdef CLOCK_BOOTTIME
    constexpr clockid_t clock = CLOCK_BOOTTIME;
#else
    constexpr clockid_t clock = CLOCK_MONOTONIC; // On macOS it includes sleep.
#endif
    timespec time{};
    clock_gettime(clock, &time);
    return Seconds(time.tv_sec) + std::chrono::floor<Milliseconds>(std::chrono::nanoseconds(time.tv_nsec));
}

std::optional<TimeRange> ClockSteps::note(const Reading &reading)
{
    const std::optional<Reading> last = std::exchange(m_last, reading);
    const PreciseTime highest = std::exchange(m_highest, std::max(m_highest, reading.serverTime));
    // A clock that was set back and is now put right passes over seconds that were real.
    if (!last || last->serverTime + leastStep < highest) {
        return std::nullopt;
    }
    const Milliseconds elapsed = reading.answered - last->asked;
    const TimeRange skipped{std::chrono::ceil<Seconds>(last->serverTime + elapsed),
                            secondOf(reading.serverTime - elapsed)};
    return skipped.length() >= leastStep ? std::optional(skipped) : std::nullopt;
}

} // namespace joinwatch
