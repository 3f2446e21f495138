#pragma once

#include "app/source.h"

namespace joinwatch {

/// One way of counting current changes.
class LiveWatch
{
public:
    virtual ~LiveWatch() = default;

    /// Returns when the watch is over or the source is stopping. After an Error, a new call picks up where it was.
    virtual void run(const std::atomic<bool> &finishNow) = 0;
    /// Gives up after an error: reports what is owed, and the rest of the watch as a gap.
    virtual void abandon(const Cause &cause) = 0;
};

/// When the live part of a watch that starts now ends. Unset if it goes on until it is finished.
inline std::optional<Time> endOfWatch(const Watch &watch, PreciseTime now)
{
    if (!watch.liveFor) {
        return watch.to;
    }
    return std::min(std::chrono::ceil<Seconds>(now) + *watch.liveFor, watch.to.value_or(Time::max()));
}

} // namespace joinwatch
