#pragma once

#include "app/binlog/counted_transactions.h"

#include <memory>
#include <vector>

namespace joinwatch {

/// A place between two transactions.
struct Landmark
{
    LogPosition position;
    Time second; ///< The last that can have changes before the place. It can have some after it too.
};

/// A part of the log that has not been counted. It shrinks from its end, as history arrives newest first.
struct UnreadRange
{
    Landmark end;
    /// For a hole, the second in which the counted log before it breaks off. Unset: all before `end` is unread.
    std::optional<Time> from;
    /// Where a hole begins, if that is known.
    std::optional<LogPosition> start;
    /// After a failover it is not. The hole then goes back to the last of these.
    std::shared_ptr<const CountedTransactions> countedBefore;
    /// The log before such a hole can still be read on request, once the hole's start is found.
    bool hasUnreadLogBefore = false;
    /// A gap has been declared from then on, which may turn out to be before the log began.
    Time declaredFrom = Time::max();
};

/// Newest first.
using UnreadLog = std::vector<UnreadRange>;

} // namespace joinwatch
