#include "models/causes/server_cause.h"

#include "models/core/format.h"
#include "models/core/text.h"

#include <QLocale>

namespace joinwatch {

QString wordingOf(ServerCause code, const QStringList &arguments)
{
    const QString first = arguments.value(0);
    switch (code) {
    case ServerCause::Connected:
        return Text::tr("Connected to MySQL.");
    case ServerCause::Failover:
        return Text::tr("Another server now answers at this address, as after a failover.");
    case ServerCause::FailoverPlacedByTime:
        return Text::tr("The two servers share no GTIDs and log whole seconds, so changes in the second of the "
                        "failover may be missing.");
    case ServerCause::ReplicatedChangesNotLogged:
        return Text::tr("The server that took over does not log what it replicated (log_slave_updates), so the last "
                        "changes of the old one may be missing.");
    case ServerCause::LogPurged:
        return Text::tr("The binlog was purged or reset before it could be read.");
    case ServerCause::LogFileRemoved:
        return Text::tr("The server lists the binlog %1, but the file has been removed.").arg(first);
    case ServerCause::LogUnreadable:
        return Text::tr("The server cannot read part of its binlog. %1").arg(first);
    case ServerCause::LogIsGone:
        return Text::tr("The server no longer has that part of the binlog, as after a reset or a failover.");
    case ServerCause::StartsAtOldestLog:
        return Text::tr("The look-back starts at the server's oldest binlog.");
    case ServerCause::OverBudget:
        return Text::tr("The look-back stopped early, to stay within its budget of %1 of binlog (--byte-budget).")
            .arg(QLocale().formattedDataSize(first.toLongLong(), 1, QLocale::DataSizeSIFormat));
    case ServerCause::LookBackCancelled:
        return Text::tr("The look-back was cancelled.");
    case ServerCause::LookBackFailed:
        return Text::tr("The look-back stopped early. %1").arg(first);
    case ServerCause::ClockStepped:
        return Text::tr("The server's clock stepped forward by %1.").arg(formatDuration(Seconds(first.toLongLong())));
    case ServerCause::RowCounters:
        return Text::tr("Estimated from performance_schema's row counters and the mean N, with no history. %1")
            .arg(first);
    case ServerCause::RowCountersUnread:
        return Text::tr("The row counters could not be read.");
    case ServerCause::FilesOverlap:
        return Text::tr("The binlog files overlap in time, so changes may be counted twice.");
    case ServerCause::MissingBetweenFiles:
        return Text::tr("Part of the binlog is missing between the files.");
    case ServerCause::FilesCancelled:
        return Text::tr("Reading was cancelled.");
    }
    return {};
}

} // namespace joinwatch
