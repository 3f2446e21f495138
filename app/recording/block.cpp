#include "app/recording/block.h"

#include "app/recording/format1.h"
#include "app/recording/format2.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <zstd.h>

#include <memory>

namespace joinwatch {
namespace {

/// A day of changes to a hundred busy tables is a tenth of this.
constexpr std::size_t largestBlockBytes = 500'000'000;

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
    const std::string bytes = writeFormat2(update);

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

Update decodeBlock(const QByteArray &block, const Pipeline &pipeline)
{
    const QByteArray bytes = decompressBlock(block);
    BlockCursor cursor(bytes);
    if (cursor.integer() == format2Mark) {
        return readFormat2(cursor);
    }
    return readFormat1(BlockCursor(bytes), static_cast<int>(pipeline.roles.size()));
}

void checkBlock(const QByteArray &block)
{
    decompressBlock(block);
}

} // namespace joinwatch
