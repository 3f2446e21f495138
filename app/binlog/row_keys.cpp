#include "app/binlog/row_keys.h"

namespace joinwatch {
namespace {

constexpr quint16 sizeOfAbsentKey = 0xffff;

RowKeys takeRowKeys(ByteReader &packed)
{
    RowKeys image{.passes = static_cast<Passes>(packed.number(1))};
    for (quint64 keys = packed.number(1); keys > 0; --keys) {
        const quint64 size = packed.number(2);
        image.keys.push_back(size == sizeOfAbsentKey ? RowKeys::Key() : packed.take(size));
    }
    return image;
}

} // namespace

Relinking Relinking::unpack(Bytes packed)
{
    ByteReader reader(packed);
    return {.staysIn = reader.number(1) != 0, .before = takeRowKeys(reader), .after = takeRowKeys(reader)};
}

void RelinkingWriter::beginImage(Passes passes, size_t keyCount)
{
    m_packed.push_back(static_cast<char>(passes));
    m_packed.push_back(static_cast<char>(keyCount));
}

void RelinkingWriter::addKey(RowKeys::Key key)
{
    char size[2];
    qToLittleEndian(key ? static_cast<quint16>(key->size()) : sizeOfAbsentKey, size);
    m_packed.append(size, sizeof(size)).append(key.value_or(Bytes()));
}

} // namespace joinwatch
