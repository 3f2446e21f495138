#pragma once

#include "app/recording/block_cursor.h"
#include "models/timeline/update.h"

#include <string>

namespace joinwatch {

/// A block's content starts with this integer. One in format 1 starts with a length, which is never negative.
constexpr qint64 format2Mark = -2;

/// The mark, then the Update as block_layout.h lists it. Every record starts with its length.
std::string writeFormat2(const Update &update);

/// Reads what follows the mark. Fields that a later version has added are skipped, and those that an earlier one did
/// not write keep their defaults. Throws Error.
Update readFormat2(BlockCursor cursor);

} // namespace joinwatch
