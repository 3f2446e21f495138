#include "app/mysql/server_state.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr int busyRunningThreads = 32;
constexpr int toleratedReplicaLagSeconds = 10;
constexpr int largeOpenTransactionRows = 1000;

using Record = QMap<QByteArray, QByteArray>;

Record byName(const QList<QByteArrayList> &rows)
{
    Record values;
    for (const QByteArrayList &row : rows) {
        values.insert(row[0], row[1]);
    }
    return values;
}

std::optional<BlindSpot> channelBlindSpot(const Record &status, const ServerVersion &version)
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
    QList<Record> channels;
    try {
        channels = connection.records(version.isMariaDb ? "SHOW ALL SLAVES STATUS" : everyChannel);
    } catch (const MysqlError &error) {
        // MariaDB keeps this status behind a privilege of its own, but anyone can see whether it has replicated.
        if (!error.isPermissionDenied() || !version.isMariaDb) {
            throw;
        }
        const bool isReplica =
            !connection.rows("SELECT @@gtid_slave_pos").at(0).at(0).isEmpty()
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
    for (const Record &channel : channels) {
        if (std::optional<BlindSpot> blindSpot = channelBlindSpot(channel, version)) {
            return blindSpot;
        }
    }
    return std::nullopt;
}

} // namespace

ServerSettings readSettings(Connection &connection)
{
    const Record variables = byName(connection.rows(
        "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_uuid', 'server_id', 'hostname', 'datadir', 'log_bin',"
        " 'binlog_format', 'binlog_row_image', 'log_slave_updates', 'log_replica_updates', 'performance_schema',"
        " 'innodb_native_foreign_keys', 'binlog_group_commit_sync_delay', 'binlog_expire_logs_seconds',"
        " 'expire_logs_days')"));

    // MariaDB has no server UUID.
    const QByteArray place = variables["server_id"] + '@' + variables["hostname"] + ':' + variables["datadir"];
    const std::chrono::microseconds commitDelay(variables["binlog_group_commit_sync_delay"].toLongLong());
    const Seconds retention = std::max(Seconds(variables["binlog_expire_logs_seconds"].toLongLong()),
                                       Seconds(qRound64(variables["expire_logs_days"].toDouble() * 86400)));
    return {.identity = QString::fromUtf8(variables.value("server_uuid", place)),
            .serverId = variables["server_id"].toUInt(),
            .logsChanges = variables["log_bin"] == "ON",
            .binlogFormat = QString::fromUtf8(variables.value("binlog_format", "ROW")),
            .rowImage = QString::fromUtf8(variables["binlog_row_image"]),
            .logsReplicatedChanges = variables.value("log_replica_updates", variables["log_slave_updates"]) == "ON",
            .logsCascades = variables["innodb_native_foreign_keys"] == "OFF",
            .hasPerformanceSchema = variables["performance_schema"] == "ON",
            .logsCommitTimes = !connection.version().isMariaDb && connection.version().number >= 80001,
            .commitDelay = std::chrono::ceil<Milliseconds>(commitDelay),
            .retention = retention > Seconds::zero() ? std::optional(retention) : std::nullopt};
}

Milliseconds visibilityMargin(const ServerSettings &settings)
{
    return Milliseconds(settings.logsCommitTimes ? 500 : 1500) + settings.commitDelay;
}

BinlogStatus readBinlogStatus(Connection &connection)
{
    const bool renamed = !connection.version().isMariaDb && connection.version().number >= 80200;
    const Record status = connection.records(renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS").value(0);
    if (status.isEmpty()) {
        throw Error(Text::tr("The binlog is off (log_bin)."));
    }
    const QString file = QString::fromUtf8(status["File"]);
    return {.file = file,
            .position = LogPosition::in(file, status["Position"].toULongLong()),
            .onlyDatabases = QString::fromUtf8(status["Binlog_Do_DB"]).split(u',', Qt::SkipEmptyParts),
            .ignoredDatabases = QString::fromUtf8(status["Binlog_Ignore_DB"]).split(u',', Qt::SkipEmptyParts)};
}

LogPosition readPositionIfPermitted(Connection &connection)
{
    try {
        return readBinlogStatus(connection).position;
    } catch (const MysqlError &error) {
        if (!error.isPermissionDenied()) {
            throw;
        }
    } catch (const Error &) {
        return LogPosition::never();
    }
    return LogPosition::never();
}

std::vector<BinlogFile> readBinlogFiles(Connection &connection)
{
    std::vector<BinlogFile> files;
    for (const QByteArrayList &row : connection.rows("SHOW BINARY LOGS")) {
        files.push_back({QString::fromUtf8(row[0]), row[1].toULongLong()});
    }
    return files;
}

Milliseconds readClockOffset(Connection &connection)
{
    // The server read its clock before the answer arrived, so "now" by this offset is never ahead of the server's.
    const double serverSeconds = connection.rows("SELECT @@timestamp").at(0).at(0).toDouble();
    return Milliseconds(static_cast<qint64>(serverSeconds * 1000)) - localNow().time_since_epoch();
}

bool isServerBusy(Connection &connection)
{
    return connection.rows("SHOW GLOBAL STATUS LIKE 'Threads_running'").at(0).at(1).toInt() > busyRunningThreads;
}

std::optional<std::vector<OpenTransaction>> readOpenTransactions(Connection &connection)
{
    try {
        std::vector<OpenTransaction> open;
        // trx_started is in the system's zone, whatever the session's is.
        for (const QByteArrayList &row : connection.rows(
                 "SELECT UNIX_TIMESTAMP(CONVERT_TZ(trx_started, 'SYSTEM', @@time_zone)), trx_mysql_thread_id,"
                 " trx_rows_modified, trx_query FROM information_schema.INNODB_TRX WHERE trx_rows_modified >= "
                 + QByteArray::number(largeOpenTransactionRows) + " ORDER BY trx_rows_modified DESC LIMIT 20")) {
            open.push_back({.started = Time(Seconds(qRound64(row[0].toDouble()))),
                            .thread = row[1].toULongLong(),
                            .rowsModified = row[2].toLongLong(),
                            .statement = QString::fromUtf8(row[3])});
        }
        return open;
    } catch (const MysqlError &error) {
        if (!error.isPermissionDenied()) {
            throw;
        }
        return std::nullopt;
    }
}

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

QString grantStatement(Connection &connection, const QString &privileges, const QString &target)
{
    const QString account = QString::fromUtf8(connection.rows("SELECT CURRENT_USER()").at(0).at(0));
    const QByteArray quoted = quoteName(account.section(u'@', 0, -2)) + '@' + quoteName(account.section(u'@', -1));
    return QStringLiteral("GRANT %1 ON %2 TO %3;").arg(privileges, target, QString::fromUtf8(quoted));
}

} // namespace joinwatch
