#pragma once

#include "app/counting/unlogged_writes.h"
#include "app/mysql/log_position.h"

namespace joinwatch {

/// The part of the log that counts. The reader may go on past it, to learn how N has moved since.
struct CountedSpan
{
    Time from;
    /// Where reading starts, if that is known to be at `from`. Otherwise earlier transactions are passed over.
    std::optional<LogPosition> start;
    QString file; ///< With `start`: the name of any file of the log.
    std::optional<Time> to;
    LogPosition until = LogPosition::never();
    Time untilSecond; ///< The second in which the server was at `until`.
    bool isLive = false;
    /// Changes count from here, if that is before `from`: the rest of their second is in the stretch before.
    std::optional<Time> countsFrom;
    bool isFollowedByHole = false; ///< For a stretch: log is missing between it and the later one.
    bool isTraceOnly = false;      ///< It counts nothing but the earlier stretches that it is given.
    bool waitsForAnswers = false;  ///< Even after its end, a key that cannot be counted now is counted later.
};

/// What the server said of itself at one moment. It holds for the reader once that reaches the position.
struct Mark
{
    LogPosition position;
    PreciseTime time; ///< Every commit before it is before the position.
    LastWrites lastWrites;
};

} // namespace joinwatch
