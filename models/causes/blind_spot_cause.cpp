#include "models/causes/blind_spot_cause.h"

#include "models/core/text.h"

namespace joinwatch {

BlindSpotWording wordingInParts(BlindSpotCause code, const QStringList &arguments)
{
    const QString fix = arguments.value(0);
    const QString filtered =
        Text::tr("A filter on the server keeps the database %1 out of the binlog.").arg(arguments.value(1));
    switch (code) {
    case BlindSpotCause::DatabaseIgnored:
        return {filtered, Text::tr("In a quiet hour, restart it with its line under [mysqld] commented out:"), fix};
    case BlindSpotCause::DatabaseNotListed:
        return {filtered, Text::tr("In a quiet hour, restart it with this added under [mysqld]:"), fix};
    case BlindSpotCause::ReplicaDoesNotLog:
        return {Text::tr("This server is a replica that does not log what it applies."),
                Text::tr("Watch its source, or restart it in a quiet hour with this under [mysqld]:"), fix};
    case BlindSpotCause::ReplicaStopped:
        return {Text::tr("This server is a replica whose replication has stopped."),
                Text::tr("Watch its source or, if it was not stopped on purpose, have an administrator run:"), fix};
    case BlindSpotCause::ReplicaBehind:
        return {Text::tr("This server is a replica that is more than %1 s behind.").arg(arguments.value(1)),
                Text::tr("Watch its source. In the pipeline, under [mysql]:"), fix};
    case BlindSpotCause::ReplicaStatusDenied:
        return {Text::tr("This server seems to be a replica, and its lag cannot be read."),
                Text::tr("Watch its source or, as an administrator, run:"), fix};
    case BlindSpotCause::GaleraNodeDoesNotLog:
        return {Text::tr("This server is a Galera node that does not log the other nodes' writes."),
                Text::tr("Watch a node that does, or restart this one in a quiet hour with this under [mysqld]:"), fix};
    }
    return {};
}

QString wordingOf(BlindSpotCause code, const QStringList &arguments)
{
    const auto [finding, advice, fix] = wordingInParts(code, arguments);
    return QStringList{finding, advice, fix.simplified()}.join(u' ').trimmed();
}

} // namespace joinwatch
