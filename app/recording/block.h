#pragma once

#include "models/timeline/update.h"

namespace joinwatch {

/// An Update as a recording stores it: one Zstandard frame with a checksum. RowChanges are left out.
/// It is written in format 2. A file that was begun in format 1 holds blocks of both; see docs/recordings.md.
QByteArray encodeBlock(const Update &update);

/// Both throw Error when the bytes are not a whole, intact block. Checking is much quicker than decoding.
Update decodeBlock(const QByteArray &block, const Pipeline &pipeline);
void checkBlock(const QByteArray &block);

} // namespace joinwatch
