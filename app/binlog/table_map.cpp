#include "app/binlog/table_map.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr size_t maxLoggedColumns = 8192;

[[noreturn]] void throwUnknownColumn(LoggedType type)
{
    throw DamagedLog(Text::tr("a column of type %1 cannot be read").arg(static_cast<int>(type)));
}

LoggedColumn fixedColumn(LoggedType type, size_t size)
{
    return {.type = type, .size = static_cast<quint16>(size)};
}

LoggedColumn stringColumn(LoggedType type, quint64 maxBytes)
{
    return {.type = type, .lengthBytes = quint8(maxBytes > 255 ? 2 : 1), .size = static_cast<quint16>(maxBytes)};
}

LoggedColumn temporalColumn(LoggedType type, size_t wholeBytes, quint64 digits)
{
    if (digits > 6) {
        throwUnknownColumn(type);
    }
    LoggedColumn column = fixedColumn(type, wholeBytes + (digits + 1) / 2);
    column.scale = static_cast<quint8>(digits);
    return column;
}

LoggedColumn decimalColumn(ByteReader &metadata)
{
    const auto precision = static_cast<quint8>(metadata.number(1));
    const auto scale = static_cast<quint8>(metadata.number(1));
    if (precision == 0 || scale > precision) {
        throwUnknownColumn(LoggedType::Decimal);
    }
    LoggedColumn column = fixedColumn(LoggedType::Decimal, decimalBytes(precision - scale) + decimalBytes(scale));
    column.precision = precision;
    column.scale = scale;
    return column;
}

/// CHAR, BINARY, ENUM and SET share a type. The real one comes first, with two bits of a long length inverted in it.
LoggedColumn charColumn(ByteReader &metadata)
{
    constexpr quint64 lengthBits = 0x30;
    const quint64 first = metadata.number(1);
    const quint64 size = metadata.number(1) | (~first & lengthBits) << 4;
    const auto type = static_cast<LoggedType>(first | lengthBits);
    if (type == LoggedType::Char) {
        return stringColumn(type, size);
    }
    if ((type != LoggedType::Enum && type != LoggedType::Set) || size > 8) {
        throwUnknownColumn(type);
    }
    return fixedColumn(type, size);
}

LoggedColumn readColumn(LoggedType type, ByteReader &metadata)
{
    using enum LoggedType;
    switch (type) {
    case Null:
        return fixedColumn(type, 0);
    case Tiny:
    case Year:
        return fixedColumn(type, 1);
    case Short:
        return fixedColumn(type, 2);
    case Int24:
    case Date:
    case OldTime:
        return fixedColumn(type, 3);
    case Long:
    case OldTimestamp:
        return fixedColumn(type, 4);
    case LongLong:
    case OldDateTime:
        return fixedColumn(type, 8);
    case Float:
    case Double:
        metadata.skip(1);
        return fixedColumn(type, type == Float ? 4 : 8);
    case Bit: {
        const bool hasOddBits = metadata.number(1) != 0;
        return fixedColumn(type, metadata.number(1) + (hasOddBits ? 1 : 0));
    }
    case Decimal:
        return decimalColumn(metadata);
    case Timestamp:
        return temporalColumn(type, 4, metadata.number(1));
    case DateTime:
        return temporalColumn(type, 5, metadata.number(1));
    case TimeOfDay:
        return temporalColumn(type, 3, metadata.number(1));
    case VarChar:
    case MariaCompressedVarChar:
        return stringColumn(type, metadata.number(2));
    case Char:
        return charColumn(metadata);
    case Blob:
    case MariaCompressedBlob:
    case Json:
    case Geometry:
    case Vector:
        if (const quint64 lengthBytes = metadata.number(1); lengthBytes >= 1 && lengthBytes <= 4) {
            return {.type = type, .lengthBytes = static_cast<quint8>(lengthBytes)};
        }
        break;
    case TypedArray: {
        // The hidden column of a multi-valued index. It describes its elements, but is stored as JSON.
        const auto element = static_cast<LoggedType>(metadata.number(1));
        if (element == VarChar) {
            metadata.skip(3);
        } else if (element != TypedArray && static_cast<int>(element) != 14) {
            readColumn(element, metadata);
        }
        return {.type = type, .lengthBytes = 4};
    }
    case Enum:
    case Set:
        break;
    }
    throwUnknownColumn(type);
}

/// Some forks end the event with fields of their own. Only the names are of use here, so the rest may be anything.
QStringList readColumnNames(ByteReader optionalFields, size_t columnCount)
{
    constexpr quint64 namesField = 4;
    QStringList names;
    try {
        while (!optionalFields.atEnd() && names.isEmpty()) {
            const quint64 field = optionalFields.number(1);
            ByteReader value(optionalFields.take(optionalFields.packedNumber()));
            while (field == namesField && !value.atEnd()) {
                names.append(fromUtf8(value.take(value.packedNumber())));
            }
        }
    } catch (const DamagedLog &) {
        return {};
    }
    return static_cast<size_t>(names.size()) == columnCount ? names : QStringList();
}

} // namespace

size_t decimalBytes(size_t digits)
{
    constexpr size_t bytesOfLeftoverDigits[] = {0, 1, 1, 2, 2, 3, 3, 4, 4};
    return digits / 9 * 4 + bytesOfLeftoverDigits[digits % 9];
}

MappedTable MappedTable::from(Bytes eventBody)
{
    ByteReader body(eventBody);
    const auto name = [&] {
        const Bytes text = body.take(body.packedNumber());
        body.skip(1);
        return text;
    };
    MappedTable table{.id = body.number(6)};
    body.skip(2);
    table.database = name();
    table.table = name();
    table.description = body.rest();
    return table;
}

TableLayout TableLayout::from(const MappedTable &table)
{
    ByteReader description(table.description);
    const Bytes types = description.take(std::min<quint64>(description.packedNumber(), maxLoggedColumns));
    ByteReader metadata(description.take(description.packedNumber()));
    const Bytes nullable = description.bitmap(types.size());

    TableLayout layout{.names = readColumnNames(description, types.size())};
    for (const char type : types) {
        layout.columns.push_back(readColumn(static_cast<LoggedType>(type), metadata));
        layout.columns.back().isNullable = isBitSet(nullable, layout.columns.size() - 1);
    }
    if (!metadata.atEnd()) {
        throw DamagedLog(Text::tr("the table's columns are described in an unknown way"));
    }
    return layout;
}

} // namespace joinwatch
