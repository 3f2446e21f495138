#pragma once

#include "models/timeline/update.h"

namespace joinwatch {

/// An Update as a recording stores it: one Zstandard frame with a checksum. RowChanges are left out.
/// The layout is part of the file format; see docs/recordings.md.
QByteArray encodeBlock(const Update &update);

/// Both throw Error when the bytes are not a whole, intact block. Checking is much quicker than decoding.
Update decodeBlock(const QByteArray &block);
void checkBlock(const QByteArray &block);

} // namespace joinwatch
