#pragma once

#include "models/causes/cause.h"

namespace joinwatch {

/// Why MySQL or part of its log could not be read. Recordings store these by number, so new ones go last.
enum class ServerCause : quint16 {
    Connected,
    Failover,
    FailoverPlacedByTime,
    ReplicatedChangesNotLogged,
    LogPurged,
    LogFileRemoved, ///< Its name.
    LogUnreadable,  ///< The server's message.
    LogIsGone,
    StartsAtOldestLog,
    OverBudget, ///< The budget in bytes.
    LookBackCancelled,
    LookBackFailed, ///< The error's message.
    ClockStepped,   ///< By how many seconds.
    RowCounters,    ///< Why the binlog is not used.
    RowCountersUnread,
    FilesOverlap,
    MissingBetweenFiles,
    FilesCancelled,
};

/// Empty for a code that this version does not know.
QString wordingOf(ServerCause code, const QStringList &arguments);

} // namespace joinwatch
