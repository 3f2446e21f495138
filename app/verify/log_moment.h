#pragma once

#include "app/mysql/log_position.h"
#include "models/core/time.h"

#include <compare>
#include <tuple>

namespace joinwatch::verify {

/// When something happened. The place in the log gives the order, since many servers log whole seconds.
struct LogMoment
{
    LogPosition position;
    PreciseTime time;
    qint64 row = 0; ///< Orders the rows of one transaction. Zero where that is not known.

    auto operator<=>(const LogMoment &other) const
    {
        return std::tie(position, row) <=> std::tie(other.position, other.row);
    }
    bool operator==(const LogMoment &other) const { return std::is_eq(*this <=> other); }
};

} // namespace joinwatch::verify
