#include "app/recording/block.h"

#include "app/recording/block_layout.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QtEndian>

#include <zstd.h>

#include <bit>
#include <memory>
#include <string>
#include <utility>

namespace joinwatch {
namespace {

/// A day of changes to a hundred busy tables is a tenth of this.
constexpr std::size_t largestBlockBytes = 500'000'000;
constexpr qint64 lastBlockSecond = 1LL << 32;

template <typename Value>
concept StoredOptional = requires(Value value) { value.has_value(); };
template <typename Value>
concept StoredList = requires(Value value) { value.emplace_back(); };
template <typename Value>
concept StoredDuration = requires {
    typename Value::period;
    typename Value::rep;
};

[[noreturn]] void refuseBlock()
{
    throw Error(Text::tr("a block of samples cannot be decoded"));
}

class BlockWriter
{
public:
    const std::string &bytes() const { return m_bytes; }

    template <typename Value>
    void write(const Value &value)
    {
        if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
            writeInteger(static_cast<qint64>(value));
        } else if constexpr (std::is_same_v<Value, double>) {
            // With the exponent in the low bytes, a round number is a small integer.
            writeInteger(qbswap(std::bit_cast<qint64>(value)));
        } else if constexpr (std::is_same_v<Value, QString>) {
            const QByteArray utf8 = value.toUtf8();
            writeInteger(utf8.size());
            m_bytes.append(utf8.constData(), utf8.size());
        } else if constexpr (std::is_same_v<Value, Cause>) {
            write(describe(value));
        } else if constexpr (std::is_same_v<Value, Time>) {
            write(value - std::exchange(m_lastTime, value));
        } else if constexpr (std::is_same_v<Value, PreciseTime>) {
            write(value.time_since_epoch());
        } else if constexpr (StoredDuration<Value>) {
            write(value.count());
        } else if constexpr (StoredOptional<Value>) {
            write(value.has_value());
            if (value) {
                write(*value);
            }
        } else if constexpr (StoredList<Value>) {
            write(value.size());
            for (const auto &element : value) {
                write(element);
            }
        } else {
            std::apply([this](const auto &...fields) { (this->write(fields), ...); }, layout::fieldsOf(value));
        }
    }

private:
    /// Zigzag, then seven bits a byte, lowest first.
    void writeInteger(qint64 value)
    {
        quint64 rest = (static_cast<quint64>(value) << 1) ^ static_cast<quint64>(value >> 63);
        for (; rest >= 0x80; rest >>= 7) {
            m_bytes.push_back(static_cast<char>(rest | 0x80));
        }
        m_bytes.push_back(static_cast<char>(rest));
    }

    std::string m_bytes;
    Time m_lastTime;
};

class BlockReader
{
public:
    explicit BlockReader(const QByteArray &bytes)
        : m_next(bytes.constData())
        , m_end(m_next + bytes.size())
    {}

    qint64 bytesLeft() const { return m_end - m_next; }

    template <typename Value>
    void read(Value &value)
    {
        if constexpr (std::is_integral_v<Value>) {
            value = static_cast<Value>(readInteger());
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(readWithin(0, static_cast<qint64>(layout::lastOf(value))));
        } else if constexpr (std::is_same_v<Value, double>) {
            value = std::bit_cast<double>(qbswap(readInteger()));
        } else if constexpr (std::is_same_v<Value, QString>) {
            const qint64 size = readSize();
            value = QString::fromUtf8(std::exchange(m_next, m_next + size), size);
        } else if constexpr (std::is_same_v<Value, Cause>) {
            QString text;
            read(text);
            value = text;
        } else if constexpr (std::is_same_v<Value, Time>) {
            m_lastSecond += readWithin(-m_lastSecond, lastBlockSecond - m_lastSecond);
            value = Time(Seconds(m_lastSecond));
        } else if constexpr (std::is_same_v<Value, PreciseTime>) {
            value = PreciseTime(Milliseconds(readWithin(0, lastBlockSecond * 1000)));
        } else if constexpr (StoredDuration<Value>) {
            typename Value::rep count{};
            read(count);
            value = Value(count);
        } else if constexpr (StoredOptional<Value>) {
            if (readWithin(0, 1) == 1) {
                read(value.emplace());
            }
        } else if constexpr (StoredList<Value>) {
            const qint64 size = readSize();
            // The size is only a claim until the elements have been read.
            value.reserve(std::min<qint64>(size, 1024));
            for (qint64 index = 0; index < size; ++index) {
                read(value.emplace_back());
            }
        } else {
            std::apply([this](auto &...fields) { (this->read(fields), ...); }, layout::fieldsOf(value));
        }
    }

private:
    qint64 readInteger()
    {
        quint64 zigzag = 0;
        for (int shift = 0; shift < 64 && m_next != m_end; shift += 7) {
            const auto byte = static_cast<quint8>(*m_next++);
            zigzag |= static_cast<quint64>(byte & 0x7f) << shift;
            if (byte < 0x80) {
                return static_cast<qint64>(zigzag >> 1) ^ -static_cast<qint64>(zigzag & 1);
            }
        }
        refuseBlock();
    }

    qint64 readWithin(qint64 lowest, qint64 highest)
    {
        const qint64 value = readInteger();
        if (value < lowest || value > highest) {
            refuseBlock();
        }
        return value;
    }

    qint64 readSize()
    {
        const qint64 size = readInteger();
        if (size < 0 || size > bytesLeft()) {
            refuseBlock();
        }
        return size;
    }

    const char *m_next;
    const char *m_end;
    qint64 m_lastSecond = 0;
};

QByteArray decompressBlock(const QByteArray &block)
{
    // Zstandard's values for "unknown" and "not a frame" are above the limit too.
    const auto size = ZSTD_getFrameContentSize(block.constData(), block.size());
    if (size > largestBlockBytes) {
        refuseBlock();
    }
    QByteArray bytes(static_cast<qsizetype>(size), Qt::Uninitialized);
    if (ZSTD_decompress(bytes.data(), size, block.constData(), block.size()) != size) {
        refuseBlock();
    }
    return bytes;
}

} // namespace

QByteArray encodeBlock(const Update &update)
{
    BlockWriter writer;
    writer.write(update);
    const std::string &bytes = writer.bytes();

    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    QByteArray block(static_cast<qsizetype>(ZSTD_compressBound(bytes.size())), Qt::Uninitialized);
    const std::size_t size = ZSTD_compress2(context.get(), block.data(), block.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0 || bytes.size() > largestBlockBytes) {
        throw Error(Text::tr("There are too many samples to store at once."));
    }
    block.truncate(static_cast<qsizetype>(size));
    return block;
}

Update decodeBlock(const QByteArray &block)
{
    const QByteArray bytes = decompressBlock(block);
    BlockReader reader(bytes);
    Update update;
    reader.read(update);
    if (reader.bytesLeft() != 0) {
        refuseBlock();
    }
    return update;
}

void checkBlock(const QByteArray &block)
{
    decompressBlock(block);
}

} // namespace joinwatch
