#pragma once

#include "models/pipeline/pipeline.h"
#include "models/timeline/samples.h"

#include <QMetaType>

namespace joinwatch {

enum class ConnectionState {
    Connecting,
    Live,
    Failed, ///< Retrying by itself.
    Ended,  ///< Files or a recording, read to their end.
};

struct MysqlHealth
{
    ConnectionState state = ConnectionState::Connecting;
    QString problem; ///< Why current changes cannot be counted, and the fix where there is one.
    bool loginRefused = false;
    QString server;               ///< Host or socket.
    QString version;              ///< "MySQL 8.4.2"
    Method method = Method::Auto; ///< Auto until one is chosen.
    QStringList advice;           ///< Standing findings: a missing index, the grant that would make counts exact.
    Milliseconds clockOffset{};   ///< The server's clock minus this machine's.
    int connections = 0;
    double queriesPerSecond = 0;
    bool needsPlainText = false; ///< The server offers no TLS, and the user may agree to do without.
};

/// How the documents show one join, or the primary table.
struct JoinCoverage
{
    QMap<QString, QString> fields; ///< Column to field, as learnt or set.
    QStringList notCompared;       ///< Synced columns that fit no field.
    Cause notMeasured;             ///< Empty when its changes can be followed into search.

    bool operator==(const JoinCoverage &) const = default;
};

struct SearchHealth
{
    ConnectionState state = ConnectionState::Connecting;
    QString problem;
    bool loginRefused = false;
    std::optional<PreciseTime> lastReply;
    std::optional<qint64> documents;
    std::optional<qint64> bytes;
    QString instanceId; ///< Alibaba Cloud only.
    QString versionId;
    std::vector<JoinCoverage> joins; ///< By role. Empty until the probe has looked.
    Milliseconds refreshInterval{};  ///< How long a written document can stay out of searches.
    std::vector<Cause> findings;     ///< Standing ones, such as a part of the application that the pipeline leaves out.
};

struct LookBackProgress
{
    bool running = false;
    qint64 bytesRead = 0;
    qint64 bytesTotal = 0;
    bool limitedByBudget = false; ///< Older binlog exists within the time asked for.
    bool hasOlderLog = false;     ///< Reading further back is possible.
    Cause note;                   ///< Why it starts later than asked, or stopped early.
    bool isOff = false;           ///< No history is read at all: none was asked for, or there are only counters.
};

/// Where a stream can resume. Every change before it has been reported, and none after it.
struct Checkpoint
{
    QString serverIdentity;
    QString file;
    quint64 offset = 0;
    Time time;
    // These find the place in another server's log, after a failover. Version 0.1.0 recorded neither.
    QString gtids;                     ///< Of all transactions before it.
    qint64 lastCommitMicroseconds = 0; ///< Since 1970, on the server where that transaction was made.
};

/// All that a source has learnt since its last report. Live, look-back and replay all speak in these.
struct Update
{
    std::vector<ChangeSample> changes;
    std::vector<Coverage> coverage;
    std::vector<DeliverySample> deliveries;
    std::vector<DelaySample> delays;
    std::vector<JoinReading> readings;
    std::vector<ThrottleSample> throttles;
    std::vector<KeyLoad> keys;
    std::vector<Transaction> transactions;
    std::vector<Event> events;
    std::vector<Census> censuses; ///< Each replaces the last one of its role.
    std::vector<RowChange> rowChanges;

    std::optional<std::vector<OpenTransaction>> openTransactions;
    std::optional<MysqlHealth> mysql;
    std::optional<SearchHealth> search;
    std::optional<LookBackProgress> lookBack;
    std::optional<Checkpoint> checkpoint;
    std::optional<TimeRange> backfill; ///< Where a recording has gaps that it has yet to try to fill. Empty: nowhere.
};

} // namespace joinwatch

Q_DECLARE_METATYPE(joinwatch::Update)
