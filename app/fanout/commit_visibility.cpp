#include "app/fanout/commit_visibility.h"

#include "app/mysql/connection.h"

#include <thread>

namespace joinwatch {
namespace {

constexpr Seconds semiSyncRecheckedAfter{60};
constexpr Milliseconds longestUsualWaitForReplica{50};

struct SemiSyncStatus
{
    bool isOn = false;
    qint64 waiting = 0;
    qint64 finished = 0;
};

SemiSyncStatus readSemiSyncStatus(Connection &connection)
{
    SemiSyncStatus status;
    for (const QByteArrayList &row : connection.rows("SHOW GLOBAL STATUS LIKE 'Rpl\\_semi\\_sync\\_%'")) {
        const QByteArray name = QByteArray(row.first()).replace("_master_", "_source_").mid(qstrlen("Rpl_semi_sync_"));
        // It turns itself off at a time-out, and on again when a replica has caught up.
        status.isOn |=
            (name == "source_status" && row.last() == "ON") || (name == "source_no_times" && row.last() != "0");
        status.waiting += name == "source_wait_sessions" ? row.last().toLongLong() : 0;
        status.finished += name == "source_yes_tx" || name == "source_no_tx" ? row.last().toLongLong() : 0;
    }
    return status;
}

} // namespace

LogPosition beginSnapshot(Connection &connection)
{
    connection.execute("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
    QMap<QByteArray, QByteArray> status;
    for (const QByteArrayList &row : connection.rows("SHOW STATUS LIKE 'binlog\\_snapshot\\_%'")) {
        status.insert(row.first(), row.last());
    }
    return LogPosition::in(QString::fromUtf8(status["Binlog_snapshot_file"]),
                           status["Binlog_snapshot_position"].toULongLong());
}

bool SemiSyncWatch::isCommitStalled(Connection &connection)
{
    if (SteadyClock::now() < m_offUntil) {
        return false;
    }
    const SemiSyncStatus first = readSemiSyncStatus(connection);
    if (!first.isOn) {
        m_offUntil = SteadyClock::now() + semiSyncRecheckedAfter;
    }
    if (first.waiting == 0) {
        return false;
    }
    std::this_thread::sleep_for(longestUsualWaitForReplica);
    const SemiSyncStatus second = readSemiSyncStatus(connection);
    return second.waiting > 0 && second.finished == first.finished;
}

} // namespace joinwatch
