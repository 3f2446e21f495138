#include "app/recording/format2.h"

#include "app/recording/block_layout.h"

#include <QtEndian>

#include <bit>
#include <limits>

// A second is stored as its difference from the same field of the record before it in its list. So values travel with
// their `previous`, and no field depends on another that the reader may have skipped.

namespace joinwatch {
namespace {

using NameMap = QMap<QString, QString>;

/// Calls visit(field, the same field of `previous`) in the stored order.
void forEachFieldPair(auto &record, const auto &previous, const auto &visit)
{
    const auto fields = layout::fieldsOf(record);
    const auto previousFields = layout::fieldsOf(previous);
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        (visit(std::get<Index>(fields), std::get<Index>(previousFields)), ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(fields)>>());
}

layout::StoredCause storedFormOf(const Cause &cause)
{
    const auto numberOf = []<typename Code>([[maybe_unused]] Code code) -> quint16 {
        if constexpr (std::is_enum_v<Code>) {
            return static_cast<quint16>(code);
        }
        return 0;
    };
    return {static_cast<int>(cause.code.index()), std::visit(numberOf, cause.code), cause.arguments};
}

template <std::size_t Family = 1>
Cause::Code codeOf(const layout::StoredCause &stored)
{
    if constexpr (Family < std::variant_size_v<Cause::Code>) {
        using Code = std::variant_alternative_t<Family, Cause::Code>;
        return std::cmp_equal(stored.family, Family) ? static_cast<Code>(stored.code) : codeOf<Family + 1>(stored);
    } else {
        // A family of the future gets a code that has no wording, as a new code in a known family has none.
        constexpr auto unworded = static_cast<ServerCause>(std::numeric_limits<quint16>::max());
        return stored.family == 0 ? Cause::Code() : unworded;
    }
}

class Format2Writer
{
public:
    std::string takeBytes() { return std::move(m_bytes); }

    template <typename Value>
    void write(const Value &value, const Value &previous = {})
    {
        if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
            appendInteger(m_bytes, static_cast<qint64>(value));
        } else if constexpr (std::is_same_v<Value, double>) {
            // With the exponent in the low bytes, a round number is a small integer.
            write(qbswap(std::bit_cast<qint64>(value)));
        } else if constexpr (std::is_same_v<Value, QString>) {
            const QByteArray utf8 = value.toUtf8();
            write(utf8.size());
            m_bytes.append(utf8.constData(), utf8.size());
        } else if constexpr (std::is_same_v<Value, Cause>) {
            write(storedFormOf(value));
        } else if constexpr (std::is_same_v<Value, NameMap>) {
            write(value.size());
            for (const auto &[name, mapped] : value.asKeyValueRange()) {
                write(name);
                write(mapped);
            }
        } else if constexpr (std::is_same_v<Value, Time>) {
            write(value - previous);
        } else if constexpr (std::is_same_v<Value, PreciseTime>) {
            write(value.time_since_epoch());
        } else if constexpr (layout::Duration<Value>) {
            write(value.count());
        } else if constexpr (layout::Optional<Value>) {
            write(value.has_value());
            if (value) {
                write(*value);
            }
        } else if constexpr (layout::List<Value>) {
            writeList(value);
        } else {
            writeRecord(value, previous);
        }
    }

private:
    /// Zigzag, then seven bits a byte, lowest first.
    static void appendInteger(std::string &bytes, qint64 value)
    {
        quint64 rest = (static_cast<quint64>(value) << 1) ^ static_cast<quint64>(value >> 63);
        for (; rest >= 0x80; rest >>= 7) {
            bytes.push_back(static_cast<char>(rest | 0x80));
        }
        bytes.push_back(static_cast<char>(rest));
    }

    template <typename List>
    void writeList(const List &list)
    {
        write(list.size());
        const typename List::value_type none{};
        const auto *previous = &none;
        for (const auto &element : list) {
            write(element, *std::exchange(previous, &element));
        }
    }

    template <typename Record>
    void writeRecord(const Record &record, const Record &previous)
    {
        const std::size_t start = m_bytes.size();
        forEachFieldPair(record, previous,
                         [this](const auto &field, const auto &before) { this->write(field, before); });
        std::string length;
        appendInteger(length, static_cast<qint64>(m_bytes.size() - start));
        m_bytes.insert(start, length);
    }

    std::string m_bytes;
};

class Format2Reader
{
public:
    /// False if the value holds an enumerator of the future. That field keeps its default, and a list leaves the whole
    /// record out.
    template <typename Value>
    bool read(BlockCursor &in, Value &value, const Value &previous = {})
    {
        if constexpr (std::is_integral_v<Value>) {
            value = static_cast<Value>(in.integer());
        } else if constexpr (std::is_same_v<Value, Quality>) {
            // Left out, its seconds could pass for measured.
            value = Quality::Incomplete;
            readEnumerator(in, value);
        } else if constexpr (std::is_enum_v<Value>) {
            return readEnumerator(in, value);
        } else if constexpr (std::is_same_v<Value, double>) {
            value = in.real();
        } else if constexpr (std::is_same_v<Value, QString>) {
            value = in.text();
        } else if constexpr (std::is_same_v<Value, Cause>) {
            layout::StoredCause stored;
            read(in, stored);
            value = {codeOf(stored), stored.arguments};
        } else if constexpr (std::is_same_v<Value, NameMap>) {
            for (qint64 left = in.length(); left > 0; --left) {
                const QString name = in.text();
                value.insert(name, in.text());
            }
        } else if constexpr (std::is_same_v<Value, Time>) {
            value = in.secondAfter(previous);
        } else if constexpr (std::is_same_v<Value, PreciseTime>) {
            value = in.preciseTime();
        } else if constexpr (layout::Duration<Value>) {
            typename Value::rep count{};
            read(in, count);
            value = Value(count);
        } else if constexpr (layout::Optional<Value>) {
            if (in.flag()) {
                read(in, value.emplace());
            }
        } else if constexpr (layout::List<Value>) {
            readList(in, value);
        } else {
            return readRecord(in.record(), value, previous);
        }
        return true;
    }

private:
    template <typename Enum>
    static bool readEnumerator(BlockCursor &in, Enum &value)
    {
        const qint64 number = in.integer();
        const bool isKnown =
            std::in_range<std::underlying_type_t<Enum>>(number) && layout::isKnown(static_cast<Enum>(number));
        if (isKnown) {
            value = static_cast<Enum>(number);
        }
        return isKnown;
    }

    template <typename List>
    void readList(BlockCursor &in, List &list)
    {
        using Element = typename List::value_type;
        const qint64 size = in.length();
        m_bytesLeft -= size * static_cast<qint64>(sizeof(Element));
        if (m_bytesLeft < 0) {
            refuseBlock();
        }
        list.reserve(size); // So `previous` stays valid.
        Element leftOut{};
        const Element *previous = &leftOut;
        for (qint64 index = 0; index < size; ++index) {
            Element &element = list.emplace_back();
            if (!read(in, element, *std::exchange(previous, &element))) {
                leftOut = std::move(element);
                previous = &leftOut;
                list.pop_back();
            }
        }
    }

    template <typename Record>
    bool readRecord(BlockCursor in, Record &record, const Record &previous)
    {
        bool isKnown = true;
        forEachFieldPair(record, previous, [&](auto &field, const auto &before) {
            if (!in.isAtEnd()) {
                isKnown &= this->read(in, field, before);
            }
        });
        return isKnown;
    }

    /// Of memory. An empty record takes one byte of a block, and a hundred once it is read.
    qint64 m_bytesLeft = 2'000'000'000;
};

} // namespace

std::string writeFormat2(const Update &update)
{
    Format2Writer writer;
    writer.write(format2Mark);
    writer.write(update);
    return writer.takeBytes();
}

Update readFormat2(BlockCursor cursor)
{
    Update update;
    Format2Reader().read(cursor, update);
    if (!cursor.isAtEnd()) {
        refuseBlock();
    }
    return update;
}

} // namespace joinwatch
