#include "app/binlog/column_decoder.h"

#include <charconv>

namespace joinwatch {
namespace {

template <typename Number>
void appendNumber(std::string &text, Number number, size_t width = 0)
{
    char digits[32];
    const char *end = std::to_chars(std::begin(digits), std::end(digits), number).ptr;
    const auto size = static_cast<size_t>(end - digits);
    text.append(width > size ? width - size : 0, '0').append(digits, size);
}

/// Groups of nine digits, big-endian. The first bit is set for positive numbers; negative ones are inverted.
void appendDecimal(std::string &text, Bytes cell, const LoggedColumn &column)
{
    const bool isNegative = (cell.front() & 0x80) == 0;
    ByteReader reader(cell);
    const auto appendGroup = [&](size_t digits) {
        if (digits == 0) {
            return;
        }
        const size_t bits = decimalBytes(digits) * 8;
        const quint64 signBit = reader.rest().data() == cell.data() ? quint64(1) << (bits - 1) : 0;
        const quint64 group = bigEndian(reader.take(bits / 8)) ^ signBit;
        appendNumber(text, isNegative ? ~group & ((quint64(1) << bits) - 1) : group, digits);
    };

    const size_t wholeDigits = column.precision - column.scale;
    text.push_back('0');
    appendGroup(wholeDigits % 9);
    for (size_t group = 0; group < wholeDigits / 9; ++group) {
        appendGroup(9);
    }
    text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
    text.insert(0, isNegative ? 1 : 0, '-');
    text.append(column.scale > 0 ? 1 : 0, '.');
    for (size_t group = 0; group < column.scale / 9U; ++group) {
        appendGroup(9);
    }
    appendGroup(column.scale % 9);
}

/// Fractions of a second are stored in whole bytes of two digits each.
void appendFraction(std::string &text, quint64 fraction, size_t digits)
{
    if (digits > 0) {
        text.push_back('.');
        appendNumber(text, digits % 2 == 1 ? fraction / 10 : fraction, digits);
    }
}

void appendFields(std::string &text, char separator, size_t firstWidth, std::array<quint64, 3> fields)
{
    appendNumber(text, fields[0], firstWidth);
    for (const quint64 field : {fields[1], fields[2]}) {
        text.push_back(separator);
        appendNumber(text, field, 2);
    }
}

void appendPackedClock(std::string &text, quint64 packed)
{
    appendFields(text, ':', 2, {packed >> 12, packed >> 6 & 63, packed & 63});
}

/// The formats of before MySQL 5.6 hold the digits as one decimal number.
void appendDigitPairs(std::string &text, char separator, size_t firstWidth, quint64 digits)
{
    appendFields(text, separator, firstWidth, {digits / 10000, digits / 100 % 100, digits % 100});
}

void appendDateTime(std::string &text, Bytes cell, size_t fractionDigits)
{
    constexpr size_t wholeBytes = 5;
    const quint64 packed = bigEndian(cell.substr(0, wholeBytes)) & ((quint64(1) << 39) - 1);
    const quint64 months = packed >> 22;
    appendFields(text, '-', 4, {months / 13, months % 13, packed >> 17 & 31});
    text.push_back(' ');
    appendPackedClock(text, packed & ((1 << 17) - 1));
    appendFraction(text, bigEndian(cell.substr(wholeBytes)), fractionDigits);
}

void appendTimeOfDay(std::string &text, Bytes cell, size_t fractionDigits)
{
    const size_t fractionBits = (cell.size() - 3) * 8;
    const qint64 signedValue = static_cast<qint64>(bigEndian(cell)) - (qint64(0x800000) << fractionBits);
    const auto magnitude = static_cast<quint64>(std::abs(signedValue));
    text.append(signedValue < 0 ? 1 : 0, '-');
    appendPackedClock(text, magnitude >> fractionBits);
    appendFraction(text, magnitude & ((quint64(1) << fractionBits) - 1), fractionDigits);
}

qint64 signExtended(Bytes cell)
{
    const size_t unusedBits = 64 - cell.size() * 8;
    return static_cast<qint64>(littleEndian(cell) << unusedBits) >> unusedBits;
}

} // namespace

bool isLoggedAs(const ColumnSchema &schema, LoggedType type)
{
    using enum LoggedType;
    const auto isOneOf = [type](std::initializer_list<LoggedType> types) {
        return std::ranges::count(types, type) > 0;
    };
    switch (schema.kind) {
    case ColumnKind::Integer:
        return isOneOf({Tiny, Short, Int24, Long, LongLong, Bit, Year});
    case ColumnKind::Decimal:
        return type == Decimal;
    case ColumnKind::Float:
        return isOneOf({Float, Double});
    case ColumnKind::Text:
    case ColumnKind::Binary:
        return isOneOf({Char, VarChar, Blob, MariaCompressedBlob, MariaCompressedVarChar});
    case ColumnKind::Enum:
        return type == Enum;
    case ColumnKind::Set:
        return type == Set;
    case ColumnKind::DateTime:
        return isOneOf({Date, DateTime, OldDateTime});
    case ColumnKind::Timestamp:
        return isOneOf({Timestamp, OldTimestamp});
    case ColumnKind::TimeOfDay:
        return isOneOf({TimeOfDay, OldTime});
    case ColumnKind::Other:
        return isOneOf({Json, Geometry, Vector, Blob, VarChar});
    }
    return false;
}

ColumnDecoder::ColumnDecoder(int position, const LoggedColumn &logged, const ColumnSchema &schema)
    : m_position(position)
    , m_logged(logged)
    , m_schema(&schema)
{}

Value ColumnDecoder::decode(Bytes cell)
{
    if (m_schema->kind == ColumnKind::Integer) {
        return decodeInteger(cell);
    }
    using enum LoggedType;
    m_text.clear();
    Value::Form form = Value::Form::Temporal;
    switch (m_logged.type) {
    case Float:
        form = Value::Form::Number;
        appendNumber(m_text, qFromLittleEndian<float>(cell.data()));
        break;
    case Double:
        form = Value::Form::Number;
        appendNumber(m_text, qFromLittleEndian<double>(cell.data()));
        break;
    case Decimal:
        form = Value::Form::Number;
        appendDecimal(m_text, cell, m_logged);
        break;
    case Date: {
        const quint64 packed = littleEndian(cell);
        appendFields(m_text, '-', 4, {packed >> 9, packed >> 5 & 15, packed & 31});
        break;
    }
    case DateTime:
        appendDateTime(m_text, cell, m_logged.scale);
        break;
    case OldDateTime:
        appendDigitPairs(m_text, '-', 4, littleEndian(cell) / 1'000'000);
        m_text.push_back(' ');
        appendDigitPairs(m_text, ':', 2, littleEndian(cell) % 1'000'000);
        break;
    case Timestamp:
        form = Value::Form::UnixTime;
        appendNumber(m_text, bigEndian(cell.substr(0, 4)));
        appendFraction(m_text, bigEndian(cell.substr(4)), m_logged.scale);
        break;
    case OldTimestamp:
        form = Value::Form::UnixTime;
        appendNumber(m_text, littleEndian(cell));
        break;
    case TimeOfDay:
        appendTimeOfDay(m_text, cell, m_logged.scale);
        break;
    case OldTime:
        m_text.append(signExtended(cell) < 0 ? 1 : 0, '-');
        appendDigitPairs(m_text, ':', 2, std::abs(signExtended(cell)));
        break;
    case Enum:
    case Set:
        return decodeLabels(cell);
    default:
        return decodeString(cell);
    }
    return {.form = form, .text = m_text};
}

Value ColumnDecoder::decodeInteger(Bytes cell) const
{
    if (m_logged.type == LoggedType::Bit) {
        return Value::ofUnsigned(bigEndian(cell));
    }
    if (m_logged.type == LoggedType::Year) {
        const quint64 since1900 = littleEndian(cell);
        return Value::ofUnsigned(since1900 == 0 ? 0 : since1900 + 1900);
    }
    return m_schema->isUnsigned ? Value::ofUnsigned(littleEndian(cell)) : Value{.integer = signExtended(cell)};
}

Value ColumnDecoder::decodeString(Bytes cell)
{
    if (m_schema->kind == ColumnKind::Text) {
        return {.form = Value::Form::Text, .text = cell, .charset = m_schema->charset.constData()};
    }
    if (m_logged.type == LoggedType::Char && cell.size() < m_logged.size) {
        // The log drops the zero bytes at the end of a BINARY(n), though they count in comparisons.
        m_text.assign(cell).resize(m_logged.size, '\0');
        cell = m_text;
    }
    return {.form = Value::Form::Binary, .text = cell};
}

Value ColumnDecoder::decodeLabels(Bytes cell)
{
    const quint64 stored = littleEndian(cell);
    const QByteArrayList &labels = m_schema->labels;
    if (m_logged.type == LoggedType::Enum) {
        const bool isListed = stored >= 1 && stored <= static_cast<quint64>(labels.size());
        m_text = isListed ? labels[static_cast<qsizetype>(stored - 1)].constData() : "";
    } else {
        for (qsizetype member = 0; member < std::min<qsizetype>(labels.size(), 64); ++member) {
            if ((stored >> member & 1) != 0) {
                m_text.append(m_text.empty() ? "" : ",").append(labels[member].constData());
            }
        }
    }
    return {.form = Value::Form::Text, .text = m_text, .charset = "utf8mb4"};
}

} // namespace joinwatch
