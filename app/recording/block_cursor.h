#pragma once

#include "models/core/time.h"

#include <QString>

#include <utility>

namespace joinwatch {

/// Throws the Error for bytes that are not a whole, intact block.
[[noreturn]] void refuseBlock();

/// Reads the values that the blocks of every format are made of, and never past the end. Throws Error.
class BlockCursor
{
public:
    /// The binlog's own timestamps end here.
    static constexpr qint64 lastSecond = 1LL << 32;

    /// The bytes must outlive it.
    explicit BlockCursor(QByteArrayView bytes)
        : m_next(bytes.begin())
        , m_end(bytes.end())
    {}

    bool isAtEnd() const { return m_next == m_end; }

    /// Zigzag, then seven bits a byte, lowest first.
    qint64 integer()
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

    qint64 integerWithin(qint64 lowest, qint64 highest)
    {
        const qint64 value = integer();
        if (value < lowest || value > highest) {
            refuseBlock();
        }
        return value;
    }

    /// Of bytes, or of elements that take at least a byte each.
    qint64 length()
    {
        const qint64 size = integer();
        if (size < 0 || size > m_end - m_next) {
            refuseBlock();
        }
        return size;
    }

    /// A length and that many bytes, which this cursor steps over.
    BlockCursor record()
    {
        const qint64 size = length();
        return BlockCursor({std::exchange(m_next, m_next + size), size});
    }

    bool flag() { return integerWithin(0, 1) == 1; }
    double real();
    QString text();
    Time secondAfter(Time earlier);
    PreciseTime preciseTime();

private:
    const char *m_next;
    const char *m_end;
};

} // namespace joinwatch
