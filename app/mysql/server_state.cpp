#include "app/mysql/server_state.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr int busyRunningThreads = 32;

using Record = Connection::Record;

Record byName(const QList<QByteArrayList> &rows)
{
    Record values;
    for (const QByteArrayList &row : rows) {
        values.insert(row[0], row[1]);
    }
    return values;
}

QList<Record> readOfLog(Connection &connection, const QByteArray &sql)
{
    try {
        return connection.recordsPatiently(sql);
    } catch (const MysqlError &error) {
        if (!error.ranTooLong()) {
            throw;
        }
        return connection.recordsPatiently(sql); // MariaDB minds its time limit only once the commit has let it in.
    }
}

} // namespace

ServerSettings readSettings(Connection &connection)
{
    const Record variables = byName(connection.rows(
        "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('log_bin', 'read_only',"
        " 'binlog_format', 'binlog_row_image', 'log_slave_updates', 'log_replica_updates', 'performance_schema',"
        " 'innodb_native_foreign_keys', 'binlog_group_commit_sync_delay', 'binlog_expire_logs_seconds',"
        " 'expire_logs_days')"));

    const std::chrono::microseconds commitDelay(variables["binlog_group_commit_sync_delay"].toLongLong());
    const Seconds retention = std::max(Seconds(variables["binlog_expire_logs_seconds"].toLongLong()),
                                       Seconds(qRound64(variables["expire_logs_days"].toDouble() * 86400)));
    return {.identity = connection.identity(),
            .serverId = connection.serverId(),
            .logsChanges = variables["log_bin"] == "ON",
            .binlogFormat = QString::fromUtf8(variables.value("binlog_format", "ROW")),
            .rowImage = QString::fromUtf8(variables["binlog_row_image"]),
            .logsReplicatedChanges = variables.value("log_replica_updates", variables["log_slave_updates"]) == "ON",
            .logsCascades = variables["innodb_native_foreign_keys"] == "OFF",
            .hasPerformanceSchema = variables["performance_schema"] == "ON",
            .logsCommitTimes = !connection.version().isMariaDb && connection.version().number >= 80001,
            .commitDelay = std::chrono::ceil<Milliseconds>(commitDelay),
            .retention = retention > Seconds::zero() ? std::optional(retention) : std::nullopt,
            .isReadOnly = variables.value("read_only", "OFF") != "OFF"};
}

Milliseconds visibilityMargin(const ServerSettings &settings)
{
    return Milliseconds(settings.logsCommitTimes ? 500 : 1500) + settings.commitDelay;
}

BinlogStatus readBinlogStatus(Connection &connection)
{
    const bool renamed = !connection.version().isMariaDb && connection.version().number >= 80200;
    const Record status = readOfLog(connection, renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS").value(0);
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
    for (const Record &file : readOfLog(connection, "SHOW BINARY LOGS")) {
        files.push_back({QString::fromUtf8(file["Log_name"]), file["File_size"].toULongLong()});
    }
    return files;
}

ExecutedGtids readExecutedGtids(Connection &connection)
{
    if (connection.version().isMariaDb) {
        const QByteArrayList gtids = connection.row("SELECT @@gtid_binlog_state, @@gtid_slave_pos");
        return {gtids.join(','), gtids.last()};
    }
    const QByteArrayList gtids = connection.row("SELECT @@global.gtid_executed, @@global.gtid_purged");
    return {gtids.first(), gtids.last()};
}

PreciseTime readClock(Connection &connection)
{
    const QByteArrayList answer = connection.row("SELECT @@timestamp, @@server_id");
    connection.requireOwnAnswer(answer.last().toUInt());
    return PreciseTime(Milliseconds(static_cast<qint64>(answer.first().toDouble() * 1000)));
}

Milliseconds readClockOffset(Connection &connection)
{
    const PreciseTime time = readClock(connection);
    return time - localNow();
}

bool isServerBusy(Connection &connection)
{
    return connection.row("SHOW GLOBAL STATUS LIKE 'Threads_running'").last().toInt() > busyRunningThreads;
}

QString quotedAccount(Connection &connection)
{
    const QString account = QString::fromUtf8(connection.value("SELECT CURRENT_USER()"));
    return QString::fromUtf8(quoteName(account.section(u'@', 0, -2)) + '@' + quoteName(account.section(u'@', -1)));
}

QString grantStatement(Connection &connection, const QString &privileges, const QString &target)
{
    return QStringLiteral("GRANT %1 ON %2 TO %3;").arg(privileges, target, quotedAccount(connection));
}

} // namespace joinwatch
