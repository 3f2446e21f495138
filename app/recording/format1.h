#pragma once

#include "app/recording/block_cursor.h"
#include "models/timeline/update.h"

namespace joinwatch {

/// Reads a block as JoinWatch 0.1 wrote it, into today's values. Throws Error.
/// That format says one thing of all secondary tables, so it needs to know how many roles the pipeline has.
Update readFormat1(BlockCursor cursor, int roleCount);

} // namespace joinwatch
