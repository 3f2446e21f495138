#pragma once

#include "models/timeline/update.h"

namespace joinwatch {

/// Makes `batch` say all that it and `next` said in turn.
void append(Update &batch, const Update &next);

/// Shrinks a batch to what a Timeline keeps of it: one sample a second, and each minute's hottest keys and largest
/// transactions.
void condense(Update &batch);

/// Moves out the keys and transactions from the start of the last minute that has any. That minute may not be over,
/// and condensing it in two halves could rank its keys differently.
Update takeLastMinute(Update &batch);

/// From the first to the last second that the samples speak of. Empty when there are none.
TimeRange spanOf(const Update &update);

/// The same for Coverage alone, gaps included: the time that a source has answered for.
TimeRange declaredSpanOf(const Update &update);

/// The shortest range that holds both. An empty range holds nothing.
TimeRange hull(TimeRange first, TimeRange second);

/// Drops the samples outside the range.
void clip(Update &update, TimeRange range);

} // namespace joinwatch
