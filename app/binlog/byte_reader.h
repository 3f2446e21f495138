#pragma once

#include "models/core/error.h"

#include <QtEndian>

#include <cstring>
#include <string_view>

namespace joinwatch {

using Bytes = std::string_view;

/// Bytes that are not what the binlog format allows. The catcher adds the file and offset.
class DamagedLog : public Error
{
public:
    using Error::Error;
};

[[noreturn]] void throwEventTooShort();

/// An unsigned number of up to eight bytes.
Q_ALWAYS_INLINE quint64 littleEndian(Bytes bytes)
{
    switch (bytes.size()) {
    case 1:
        return static_cast<quint8>(bytes[0]);
    case 2:
        return qFromLittleEndian<quint16>(bytes.data());
    case 4:
        return qFromLittleEndian<quint32>(bytes.data());
    case 6:
        return qFromLittleEndian<quint32>(bytes.data()) | quint64(qFromLittleEndian<quint16>(bytes.data() + 4)) << 32;
    case 8:
        return qFromLittleEndian<quint64>(bytes.data());
    default:
        quint64 value = 0;
        for (size_t index = bytes.size(); index-- > 0;) {
            value = value << 8 | static_cast<quint8>(bytes[index]);
        }
        return value;
    }
}

inline quint64 bigEndian(Bytes bytes)
{
    quint64 value = 0;
    for (const char byte : bytes) {
        value = value << 8 | static_cast<quint8>(byte);
    }
    return value;
}

inline bool isBitSet(Bytes bitmap, size_t bit)
{
    return (bitmap[bit / 8] >> (bit % 8) & 1) != 0;
}

inline QString fromUtf8(Bytes text)
{
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Reads forwards through untrusted bytes, and throws DamagedLog at their end.
class ByteReader
{
public:
    explicit ByteReader(Bytes bytes)
        : m_rest(bytes)
    {}

    Bytes rest() const { return m_rest; }
    bool atEnd() const { return m_rest.empty(); }

    Q_ALWAYS_INLINE Bytes take(size_t size)
    {
        if (size > m_rest.size()) [[unlikely]] {
            throwEventTooShort();
        }
        const Bytes taken(m_rest.data(), size);
        m_rest.remove_prefix(size);
        return taken;
    }

    void skip(size_t size) { take(size); }
    Q_ALWAYS_INLINE quint64 number(size_t size) { return littleEndian(take(size)); }
    Bytes bitmap(size_t bits) { return take((bits + 7) / 8); }

    /// The protocol's length-encoded integer.
    quint64 packedNumber()
    {
        switch (const quint64 first = number(1)) {
        case 252:
            return number(2);
        case 253:
            return number(3);
        case 254:
            return number(8);
        default:
            return first;
        }
    }

private:
    Bytes m_rest;
};

} // namespace joinwatch
