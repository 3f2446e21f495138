#pragma once

#include "app/mysql/log_position.h"
#include "models/pipeline/pipeline.h"
#include "models/timeline/samples.h"

namespace joinwatch {

class Connection;

struct ServerSettings
{
    QString identity; ///< Differs between servers that take turns behind one address.
    quint32 serverId = 0;
    bool logsChanges = false;
    QString binlogFormat; ///< "ROW", "MIXED" or "STATEMENT"
    QString rowImage;     ///< "FULL", "NOBLOB" or "MINIMAL"
    bool logsReplicatedChanges = false;
    bool logsCascades = false; ///< From MySQL 9.6, unless InnoDB is told to handle foreign keys itself.
    bool hasPerformanceSchema = false;
    bool logsCommitTimes = false;     ///< From MySQL 8.0. Others log whole seconds, and the start of a statement.
    Milliseconds commitDelay{};       ///< binlog_group_commit_sync_delay
    std::optional<Seconds> retention; ///< Unset: logs do not expire by age.
    bool isReadOnly = false;
};

/// How long after its time in the log a small commit can still be invisible to queries.
Milliseconds visibilityMargin(const ServerSettings &settings);

struct BinlogStatus
{
    QString file;
    LogPosition position;
    QStringList onlyDatabases; ///< binlog-do-db
    QStringList ignoredDatabases;
};

struct BinlogFile
{
    QString name;
    quint64 size = 0;
};

/// As the server prints them. Both are empty where there are no GTIDs.
struct ExecutedGtids
{
    QByteArray all;
    QByteArray replicated; ///< Holds at least those that it applied as a replica and did not log.
};

ServerSettings readSettings(Connection &connection);
BinlogStatus readBinlogStatus(Connection &connection);
/// LogPosition::never() if the binlog is off or its status is not permitted.
LogPosition readPositionIfPermitted(Connection &connection);
ExecutedGtids readExecutedGtids(Connection &connection);
/// Oldest first.
std::vector<BinlogFile> readBinlogFiles(Connection &connection);
PreciseTime readClock(Connection &connection);
/// The server's clock minus this machine's.
Milliseconds readClockOffset(Connection &connection);
/// Whether so many statements are running that optional queries should wait.
bool isServerBusy(Connection &connection);

/// This account, as a statement names it.
QString quotedAccount(Connection &connection);
/// `GRANT <privileges> ON <target> TO <this account>;`
QString grantStatement(Connection &connection, const QString &privileges, const QString &target);

} // namespace joinwatch
