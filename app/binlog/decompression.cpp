#include "app/binlog/decompression.h"

#include "models/core/text.h"

#include <libdeflate.h>
#include <zstd.h>

namespace joinwatch {
namespace {

constexpr size_t decompressionStep = 128 * 1024;
constexpr size_t maxZlibRatio = 1100;

[[noreturn]] void throwBadCompression()
{
    throw DamagedLog(Text::tr("the compressed event cannot be unpacked"));
}

/// Reads the fields before the data: each a type, a length and a value, until type zero.
bool isZstdPayload(ByteReader &payload)
{
    constexpr quint64 algorithmField = 2;
    bool isZstd = true;
    while (const quint64 field = payload.packedNumber()) {
        const Bytes value = payload.take(payload.packedNumber());
        if (field == algorithmField) {
            isZstd = ByteReader(value).packedNumber() == 0;
        }
    }
    return isZstd;
}

/// Returns what is left after the last whole event.
Bytes forEachWholeEvent(Bytes events, const std::function<void(const LogEvent &)> &onEvent)
{
    while (events.size() >= LogEvent::headerSize) {
        const size_t size = LogEvent::sizeFromHeader(events);
        if (size > events.size()) {
            break;
        }
        LogEvent event;
        event.assign(events.substr(0, size));
        if (event.type == EventType::TransactionPayload) {
            throwBadCompression();
        }
        onEvent(event);
        events.remove_prefix(size);
    }
    return events;
}

} // namespace

Decompressor::Decompressor()
    : m_zstd(ZSTD_createDCtx(), ZSTD_freeDCtx)
    , m_zlib(libdeflate_alloc_decompressor(), libdeflate_free_decompressor)
{}

void Decompressor::forEachInnerEvent(Bytes payload, const std::function<void(const LogEvent &)> &onEvent)
{
    ByteReader reader(payload);
    if (!isZstdPayload(reader)) {
        if (!forEachWholeEvent(reader.rest(), onEvent).empty()) {
            throwBadCompression();
        }
        return;
    }

    ZSTD_DCtx_reset(m_zstd.get(), ZSTD_reset_session_only);
    ZSTD_inBuffer input{reader.rest().data(), reader.rest().size(), 0};
    size_t kept = 0;
    for (bool hasMore = true; hasMore;) {
        m_events.resize(std::max(m_events.size(), kept + decompressionStep));
        ZSTD_outBuffer output{m_events.data(), m_events.size(), kept};
        const size_t owed = ZSTD_decompressStream(m_zstd.get(), &output, &input);
        if (ZSTD_isError(owed) != 0) {
            throwBadCompression();
        }
        hasMore = input.pos < input.size || (owed != 0 && output.pos == output.size);
        const Bytes rest = forEachWholeEvent(Bytes(m_events.data(), output.pos), onEvent);
        if (rest.data() != m_events.data()) {
            std::memmove(m_events.data(), rest.data(), rest.size());
        }
        kept = rest.size();
    }
    if (kept != 0) {
        throwBadCompression();
    }
}

Bytes Decompressor::inflate(Bytes compressed)
{
    // The low three bits of the first byte give the width of the original length, which is big-endian.
    ByteReader reader(compressed);
    const quint64 size = bigEndian(reader.take(reader.number(1) & 0x7));
    if (size > LogEvent::maxSize || size > compressed.size() * maxZlibRatio) {
        throwBadCompression();
    }
    m_inflated.resize(size);
    const Bytes input = reader.rest();
    if (libdeflate_zlib_decompress(m_zlib.get(), input.data(), input.size(), m_inflated.data(), size, nullptr)
        != LIBDEFLATE_SUCCESS) {
        throwBadCompression();
    }
    return m_inflated;
}

} // namespace joinwatch
