#include "app/mysql/blind_spot.h"

#include "app/mysql/catalog.h"
#include "app/mysql/connection.h"
#include "models/causes/blind_spot_cause.h"

namespace joinwatch {
namespace {

constexpr int toleratedReplicaLagSeconds = 10;

/// One source that the server is set up to replicate from.
struct ReplicationChannel
{
    bool isRunning = false;
    int lagSeconds = 0;
    QByteArray sourceHost;
    QByteArray sourcePort;
};

/// Unset on MariaDB without SLAVE MONITOR, which it does not count among the privileges of a binlog reader.
std::optional<std::vector<ReplicationChannel>> readChannels(Connection &connection)
{
    const ServerVersion version = connection.version();
    const bool saysReplica = version.saysReplica();
    const QByteArray everyChannel = saysReplica ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
    try {
        std::vector<ReplicationChannel> channels;
        for (const auto &status : connection.records(version.isMariaDb ? "SHOW ALL SLAVES STATUS" : everyChannel)) {
            const QByteArray lag = status.value(saysReplica ? "Seconds_Behind_Source" : "Seconds_Behind_Master");
            const bool receives = status.value(saysReplica ? "Replica_IO_Running" : "Slave_IO_Running") == "Yes";
            channels.push_back({.isRunning = receives && !lag.isNull(),
                                .lagSeconds = lag.toInt(),
                                .sourceHost = status.value(saysReplica ? "Source_Host" : "Master_Host"),
                                .sourcePort = status.value(saysReplica ? "Source_Port" : "Master_Port")});
        }
        return channels;
    } catch (const MysqlError &error) {
        if (!error.isPermissionDenied() || !version.isMariaDb) {
            throw;
        }
        return std::nullopt;
    }
}

/// Zero where the server has no such counter.
int statusCounter(Connection &connection, const QByteArray &name)
{
    return connection.rows("SHOW GLOBAL STATUS LIKE '" + name + '\'').value(0).value(1).toInt();
}

BlindSpot unloggedReplication(BlindSpotCause cause)
{
    return {{cause, {QStringLiteral("log_slave_updates = ON")}}, true};
}

/// By what MariaDB shows to any account.
std::optional<BlindSpot> hiddenChannelsBlindSpot(Connection &connection, const ServerSettings &settings)
{
    const bool isReplicating = statusCounter(connection, "Slaves_running") > 0;
    if (isReplicating && !settings.logsReplicatedChanges) {
        return unloggedReplication(BlindSpotCause::ReplicaDoesNotLog);
    }
    // gtid_slave_pos outlives RESET REPLICA, so on a writable server it tells only of the past.
    if (isReplicating || (settings.isReadOnly && !connection.value("SELECT @@gtid_slave_pos").isEmpty())) {
        return BlindSpot{{BlindSpotCause::ReplicaStatusDenied, {grantStatement(connection, "SLAVE MONITOR", "*.*")}}};
    }
    return std::nullopt;
}

std::optional<BlindSpot> replicaBlindSpot(Connection &connection, const ServerSettings &settings)
{
    std::optional<std::vector<ReplicationChannel>> channels = readChannels(connection);
    if (!channels) {
        return hiddenChannelsBlindSpot(connection, settings);
    }
    // A promoted replica keeps its channel, and clouds give their primaries one that points at the standby.
    if (!settings.isReadOnly) {
        std::erase_if(*channels, [](const ReplicationChannel &channel) { return !channel.isRunning; });
    }
    if (!channels->empty() && !settings.logsReplicatedChanges) {
        return unloggedReplication(BlindSpotCause::ReplicaDoesNotLog);
    }
    for (const ReplicationChannel &channel : *channels) {
        if (!channel.isRunning) {
            const ServerVersion version = connection.version();
            const QString start = version.saysReplica() ? "START REPLICA;" : "START SLAVE;";
            return BlindSpot{{BlindSpotCause::ReplicaStopped, {version.isMariaDb ? "START ALL SLAVES;" : start}}};
        }
        if (channel.lagSeconds > toleratedReplicaLagSeconds) {
            const QString source = "host = \"" + channel.sourceHost + "\"\nport = " + channel.sourcePort;
            return BlindSpot{{BlindSpotCause::ReplicaBehind, {source, QString::number(toleratedReplicaLagSeconds)}}};
        }
    }
    return std::nullopt;
}

/// Whatever its manual says, MariaDB has done so with or without log_slave_updates since MDEV-24327.
bool logsOtherGaleraNodes(const ServerVersion &version, const ServerSettings &settings)
{
    const unsigned long series = version.number / 100;
    const unsigned long firstThatDoes = series == 1003 ? 100328 : series == 1004 ? 100418 : 100509;
    return settings.logsReplicatedChanges || (version.isMariaDb && version.number >= firstThatDoes);
}

bool isFilteredOut(const BinlogStatus &status, const QString &database)
{
    return status.onlyDatabases.isEmpty() ? status.ignoredDatabases.contains(database)
                                          : !status.onlyDatabases.contains(database);
}

/// A database that holds a table of the pattern, and that the binlog leaves out.
std::optional<QString> unloggedDatabaseOf(Connection &connection, const BinlogStatus &status,
                                          const TablePattern &pattern)
{
    const bool hasFilters = !status.onlyDatabases.isEmpty() || !status.ignoredDatabases.isEmpty();
    if (!hasFilters || !pattern.database.contains(u'*')) {
        return isFilteredOut(status, pattern.database) ? std::optional(pattern.database) : std::nullopt;
    }
    const auto isWatchedTable = [&pattern](const QByteArrayList &row) {
        return matchesWildcard(pattern.table, QString::fromUtf8(row.first()), Qt::CaseInsensitive);
    };
    for (const QByteArrayList &row : connection.rows("SHOW DATABASES")) {
        const QString database = QString::fromUtf8(row.first());
        if (matchesWildcard(pattern.database, database, Qt::CaseInsensitive) && isFilteredOut(status, database)
            && std::ranges::any_of(connection.rows("SHOW TABLES FROM " + quoteName(database)), isWatchedTable)) {
            return database;
        }
    }
    return std::nullopt;
}

BlindSpot filterBlindSpot(const BinlogStatus &status, const QString &database)
{
    if (status.onlyDatabases.isEmpty()) {
        return {{BlindSpotCause::DatabaseIgnored, {"# binlog-ignore-db = " + database, database}}, true};
    }
    return {{BlindSpotCause::DatabaseNotListed, {"binlog-do-db = \"" + database + u'"', database}}, true};
}

} // namespace

std::optional<BlindSpot> findBlindSpot(Connection &connection, const Pipeline &pipeline, const ServerSettings &settings)
{
    const BinlogStatus status = readBinlogStatus(connection);
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        if (const std::optional<QString> database = unloggedDatabaseOf(connection, status, pipeline.patternOf(role))) {
            return filterBlindSpot(status, *database);
        }
    }
    if (!logsOtherGaleraNodes(connection.version(), settings) && statusCounter(connection, "wsrep_cluster_size") > 1) {
        return unloggedReplication(BlindSpotCause::GaleraNodeDoesNotLog);
    }
    return replicaBlindSpot(connection, settings);
}

} // namespace joinwatch
