#pragma once

#include "app/fanout/server_look_ups.h"

namespace joinwatch {

/// The stretch of the server's binlog to read for a span.
struct LogStretch
{
    QString firstFile; ///< Empty if not even the newest file fits the budget.
    bool hasOlderFiles = false;
    bool startsAtBudget = false; ///< The file before the first would exceed it.
    qint64 bytes = 0;            ///< With those that are read only to trace N back.
    bool reachesPresent = true;  ///< The log after the span fits the budget too, so N can be traced back.
};

/// Finds the files by their creation times, opening few of them and reading none.
/// When the user asks for more, it takes at least the file before `earliestRead`, even if that exceeds the budget.
LogStretch findStretch(WatchedServer &server, const CountedSpan &span, qint64 byteBudget,
                       std::optional<quint32> earliestRead);

/// When the server began a binlog file.
Time readCreationTime(const Login &login, const QString &file);

/// After RESET MASTER, a name and offset that were noted at some time can belong to a newer log.
bool wasBegunBy(Time noted, const Login &login, const QString &file);

bool holdsPosition(std::span<const BinlogFile> files, LogPosition position);
qint64 bytesBetween(std::span<const BinlogFile> files, LogPosition from, LogPosition to);

} // namespace joinwatch
