#include "app/mysql/blind_spot.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr int toleratedReplicaLagSeconds = 10;

std::optional<BlindSpot> channelBlindSpot(const Connection::Record &status, const ServerVersion &version)
{
    const bool saysReplica = version.saysReplica();
    const QByteArray lag = status.value(saysReplica ? "Seconds_Behind_Source" : "Seconds_Behind_Master");
    if (lag.isNull() || status.value(saysReplica ? "Replica_IO_Running" : "Slave_IO_Running") != "Yes") {
        return BlindSpot{Text::tr("This server is a replica whose replication has stopped."),
                         Text::tr("If it is no longer a replica, run %1 If it still is, watch its source, or run:")
                             .arg(saysReplica ? "RESET REPLICA ALL;" : "RESET SLAVE ALL;"),
                         version.isMariaDb ? "START ALL SLAVES;"
                         : saysReplica     ? "START REPLICA;"
                                           : "START SLAVE;"};
    }
    if (lag.toInt() > toleratedReplicaLagSeconds) {
        return BlindSpot{
            Text::tr("This server is a replica that is more than %1 s behind.").arg(toleratedReplicaLagSeconds),
            Text::tr("Watch its source. In the pipeline, under [mysql]:"),
            QString::fromUtf8("host = \"" + status.value(saysReplica ? "Source_Host" : "Master_Host")
                              + "\"\nport = " + status.value(saysReplica ? "Source_Port" : "Master_Port"))};
    }
    return std::nullopt;
}

std::optional<BlindSpot> replicaBlindSpot(Connection &connection, const ServerSettings &settings)
{
    const ServerVersion version = connection.version();
    const QByteArray everyChannel = version.saysReplica() ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
    QList<Connection::Record> channels;
    try {
        channels = connection.records(version.isMariaDb ? "SHOW ALL SLAVES STATUS" : everyChannel);
    } catch (const MysqlError &error) {
        // MariaDB keeps this status behind a privilege of its own, but anyone can see whether it has replicated.
        if (!error.isPermissionDenied() || !version.isMariaDb) {
            throw;
        }
        const bool isReplica =
            !connection.value("SELECT @@gtid_slave_pos").isEmpty()
            || connection.rows("SHOW GLOBAL STATUS LIKE 'Slaves_running'").value(0).value(1).toInt() > 0;
        if (isReplica && settings.logsReplicatedChanges) {
            return BlindSpot{Text::tr("This server is a replica, and its lag cannot be read."),
                             Text::tr("Watch its source or, as an administrator, run:"),
                             grantStatement(connection, "SLAVE MONITOR", "*.*")};
        }
        if (!isReplica) {
            return std::nullopt;
        }
        channels.emplace_back();
    }
    if (!channels.isEmpty() && !settings.logsReplicatedChanges) {
        return BlindSpot{Text::tr("This server is a replica that does not log what it applies."),
                         Text::tr("Watch its source, or restart it in a quiet hour with this under [mysqld]:"),
                         "log_slave_updates = ON", true};
    }
    for (const Connection::Record &channel : channels) {
        if (std::optional<BlindSpot> blindSpot = channelBlindSpot(channel, version)) {
            return blindSpot;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<BlindSpot> findBlindSpot(Connection &connection, const Pipeline &pipeline, const ServerSettings &settings)
{
    const BinlogStatus status = readBinlogStatus(connection);
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        const QString database = pipeline.patternOf(role).database;
        const QString cause = Text::tr("A filter on the server keeps the database %1 out of the binlog.").arg(database);
        if (status.onlyDatabases.isEmpty() && status.ignoredDatabases.contains(database)) {
            return BlindSpot{cause, Text::tr("In a quiet hour, restart it with its line under [mysqld] commented out:"),
                             "# binlog-ignore-db = " + database, true};
        }
        if (!status.onlyDatabases.isEmpty() && !status.onlyDatabases.contains(database)) {
            return BlindSpot{cause, Text::tr("In a quiet hour, restart it with this added under [mysqld]:"),
                             QStringLiteral("binlog-do-db = \"%1\"").arg(database), true};
        }
    }
    return replicaBlindSpot(connection, settings);
}

} // namespace joinwatch
