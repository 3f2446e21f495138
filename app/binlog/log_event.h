#pragma once

#include "app/binlog/byte_reader.h"
#include "app/mysql/log_position.h"
#include "models/core/time.h"

#include <stop_token>

namespace joinwatch {

enum class EventType : quint8 {
    Query = 2,
    Stop = 3,
    Rotate = 4,
    IntVar = 5,
    AppendBlock = 9,
    DeleteFile = 11,
    Rand = 13,
    UserVar = 14,
    FormatDescription = 15,
    Xid = 16,
    BeginLoadQuery = 17,
    ExecuteLoadQuery = 18,
    TableMap = 19,
    WriteRowsV1 = 23,
    UpdateRowsV1 = 24,
    DeleteRowsV1 = 25,
    Incident = 26,
    Heartbeat = 27,
    Ignorable = 28,
    RowsQuery = 29,
    WriteRows = 30,
    UpdateRows = 31,
    DeleteRows = 32,
    Gtid = 33,
    AnonymousGtid = 34,
    PreviousGtids = 35,
    TransactionContext = 36,
    ViewChange = 37,
    XaPrepare = 38,
    PartialUpdateRows = 39,
    TransactionPayload = 40,
    HeartbeatV2 = 41,
    TaggedGtid = 42,

    MariaAnnotateRows = 160,
    MariaBinlogCheckpoint = 161,
    MariaGtid = 162,
    MariaGtidList = 163,
    MariaStartEncryption = 164,
    MariaCompressedQuery = 165,
    MariaCompressedWriteRows = 166,
    MariaCompressedUpdateRows = 167,
    MariaCompressedDeleteRows = 168,
};

/// One event, as a view into its source's buffer.
struct LogEvent
{
    static constexpr size_t headerSize = 19;
    static constexpr size_t maxSize = (size_t(1) << 30) + 65536; ///< The largest max_allowed_packet, and headers.
    static constexpr quint16 fileInUseFlag = 0x1;
    static constexpr quint16 artificialFlag = 0x20;
    static constexpr quint16 ignorableFlag = 0x80;

    EventType type{};
    quint16 flags = 0;
    quint32 serverId = 0;
    Time time;
    quint32 size = 0;
    quint32 wrappedEndOffset = 0; ///< As logged: modulo 4 GB, and zero in events that the server made up.
    Bytes body;                   ///< Without header and checksum.
    LogPosition start;
    LogPosition end;

    bool isHeartbeat() const { return type == EventType::Heartbeat || type == EventType::HeartbeatV2; }

    /// The size that an event's header announces. Throws DamagedLog if no event can have it.
    static size_t sizeFromHeader(Bytes header);
    /// Takes the bytes after the header for the body.
    void assign(Bytes whole);
};

/// Verifies and strips checksums, which each file's format description turns on or off.
class EventChecker
{
public:
    /// Fills in the event, all but its positions.
    void check(Bytes whole, LogEvent &event);

private:
    bool m_hasChecksums = false;
};

/// The binlog stream of a server, or binlog files.
class EventSource
{
public:
    virtual ~EventSource() = default;

    /// Blocks for the next event, which is valid until the next call. Null at the end of files.
    virtual const LogEvent *next() = 0;
    virtual const QString &fileName() const = 0;
    /// Makes a blocked next() fail at once when the token is stopped.
    virtual void interruptOn(const std::stop_token &) {}
};

/// "binlog.000012, offset 4711: <what>"
QString describeDamage(const QString &file, quint64 offset, const QString &what);

} // namespace joinwatch
