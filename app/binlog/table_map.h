#pragma once

#include "app/binlog/byte_reader.h"

#include <QStringList>

#include <vector>

namespace joinwatch {

enum class LoggedType : quint8 {
    Tiny = 1,
    Short = 2,
    Long = 3,
    Float = 4,
    Double = 5,
    Null = 6,
    OldTimestamp = 7,
    LongLong = 8,
    Int24 = 9,
    Date = 10,
    OldTime = 11,
    OldDateTime = 12,
    Year = 13,
    VarChar = 15,
    Bit = 16,
    Timestamp = 17,
    DateTime = 18,
    TimeOfDay = 19,
    TypedArray = 20,
    MariaCompressedBlob = 140,
    MariaCompressedVarChar = 141,
    Vector = 242,
    Json = 245,
    Decimal = 246,
    Enum = 247,
    Set = 248,
    Blob = 252,
    Char = 254,
    Geometry = 255,
};

/// How a column's values are laid out in row events.
struct LoggedColumn
{
    LoggedType type{};
    quint8 lengthBytes = 0; ///< The width of the length before each value; zero for values of fixed size.
    quint16 size = 0;       ///< The fixed size, or the most bytes of a CHAR or BINARY.
    quint8 precision = 0;
    quint8 scale = 0; ///< Digits after the point, of decimals and of times.
    bool isNullable = false;
};

/// The start of a table map event, which is all that is read of an unwatched table.
struct MappedTable
{
    quint64 id = 0;
    Bytes database;
    Bytes table;
    Bytes description;

    static MappedTable from(Bytes eventBody);
};

struct TableLayout
{
    std::vector<LoggedColumn> columns;
    QStringList names; ///< Only with binlog_row_metadata=FULL.

    static TableLayout from(const MappedTable &table);
};

/// The bytes that a DECIMAL takes for so many digits on one side of its point.
size_t decimalBytes(size_t digits);

} // namespace joinwatch
