#pragma once

#include "app/mysql/log_position.h"
#include "models/core/time.h"

namespace joinwatch::verify {

/// When something happened. The place in the log gives the order, since many servers log whole seconds.
struct LogMoment
{
    LogPosition position;
    PreciseTime time;

    auto operator<=>(const LogMoment &) const = default;
};

} // namespace joinwatch::verify
