#pragma once

#include "app/binlog/byte_reader.h"
#include "app/binlog/gtid.h"
#include "models/timeline/samples.h"

#include <span>
#include <string>

namespace joinwatch {

/// What a changed row means for fan-out. Steps are kept in log order, since N depends on what came before.
struct Step
{
    enum class Kind : quint8 {
        Change,          ///< A secondary row with this key changed.
        AvoidableChange, ///< Likewise, in no synced column.
        ChangeOfNewKey,  ///< The same row's new key, unless MySQL takes it for the old one.
        UnknownChanges,  ///< Of rows whose keys are not known.
        /// For a direct join: primary rows came to refer to this key or, with a negative count, ceased to. It is empty
        /// if the log does not show it.
        Move,
        Row,           ///< For traced joins: so many rows of this role changed as the Relinking in `key` says.
        UnseenMoves,   ///< So many documents may have moved between keys of this join, or below it. Role 0: all.
        UnseenChanges, ///< Rows changed that the log lacks, and may have rewritten so many documents.
        Cascade,       ///< From a row with this integerKey(), or an unknown one, of the source whose index is `count`.
    };

    static constexpr size_t maxKeySize = 0xffff;
    /// Counts of what is unseen: as many as there are documents; or none that anyone intended, which is not exact.
    static constexpr qint32 anyNumber = -1;
    static constexpr qint32 hardlyAny = 1;

    bool isChange() const { return kind <= Kind::ChangeOfNewKey; }
    bool movesDocuments() const { return kind == Kind::Move || kind == Kind::Row || kind == Kind::UnseenMoves; }

    Kind kind;
    quint8 role;
    Bytes key;
    qint32 count = 1;
};

/// Packs steps end to end, so that a row costs no allocation.
inline void appendStep(std::string &steps, const Step &step)
{
    char head[8] = {static_cast<char>(step.kind), static_cast<char>(step.role)};
    qToLittleEndian(static_cast<quint16>(step.key.size()), head + 2);
    qToLittleEndian(step.count, head + 4);
    steps.append(head, sizeof(head)).append(step.key);
}

inline Step takeStep(ByteReader &steps)
{
    const char *head = steps.take(8).data();
    return {static_cast<Step::Kind>(head[0]), static_cast<quint8>(head[1]),
            steps.take(qFromLittleEndian<quint16>(head + 2)), qFromLittleEndian<qint32>(head + 4)};
}

/// Tells apart the keys of different roles: the role in one byte, then the key.
inline std::string withRole(int role, Bytes key)
{
    return std::string(1, static_cast<char>(role)).append(key);
}

struct TableRows
{
    int table = 0;
    qint64 inserts = 0;
    qint64 updates = 0;
    qint64 deletes = 0;
    qint64 avoidableUpdates = 0; ///< Of the primary table.

    qint64 total() const { return inserts + updates + deletes; }
};

struct Doubt
{
    Quality quality;
    Cause cause;

    bool operator==(const Doubt &) const = default;
};

/// How today's columns were found in row events, which may be older than they are.
enum class Placement : quint8 {
    Named,     ///< The events name their columns.
    SameShape, ///< They have today's number of columns.
    Leading,   ///< They have more or fewer, but the types allow no other places than today's.
    Shifted,   ///< Likewise, but the only places are not today's.
    Guessed,
};

/// The first rows of a batch that were read in that way.
struct PlacedRows
{
    int role;
    Placement placement;
    LogPosition position;
};

/// DDL that shows earlier rows to have been misread, if their columns were found in one of these ways.
struct ColumnChange
{
    int role;
    std::vector<Placement> spoils;
};

/// The rare things that a transaction brings.
struct Remarks
{
    std::vector<Doubt> doubts;
    std::vector<Cause> schemaChanges;
    std::vector<ColumnChange> columnChanges; ///< Each belongs to a schema change.
    std::vector<RowChange> samples;

    bool isEmpty() const { return doubts.empty() && schemaChanges.empty() && samples.empty(); }
};

/// A stretch of one of the batch's buffers.
struct Slice
{
    quint32 begin = 0;
    quint32 size = 0;

    Bytes of(Bytes buffer) const { return buffer.substr(begin, size); }
    template <typename Item>
    std::span<const Item> of(const std::vector<Item> &buffer) const
    {
        return std::span(buffer).subspan(begin, size);
    }
};

/// How far the log's times can be out of order while the server's clock runs steadily.
constexpr Seconds clockTolerance{3};

/// A committed transaction that touched a source database.
struct LoggedTransaction
{
    PreciseTime committed;
    LogPosition start;
    qint64 bytes = 0;
    Gtid gtid;
    std::optional<quint32> thread;
    Transaction::Origin origin;
    Slice steps;
    Slice rows;
    Slice gtidTag;
    Slice statement;
    Slice changedColumns; ///< See ChangedColumns.
    int remarks = -1;
    bool isMistimed = false; ///< Its commit time contradicts the order of the log, or the present.
    bool isRepeat = false;   ///< It was counted from another server's log, so it is only traced.
};

/// Whole transactions from one stretch of one binlog file.
struct Batch
{
    QString file;
    LogPosition end;
    std::optional<Time> fileCreated; ///< If the stretch holds the file's first event.
    PreciseTime latest;              ///< The log's clock at the end.
    qint64 bytesRead = 0;

    std::vector<LoggedTransaction> transactions;
    std::string steps;
    std::string texts;
    std::vector<TableRows> rows;
    std::vector<Remarks> remarks;
    std::vector<PlacedRows> placements;
};

} // namespace joinwatch
