#pragma once

#include "app/watch/subscription.h"

namespace joinwatch {

/// Counts the changes in downloaded binlog files. A bad file is reported, and what the others hold is kept.
/// Throws Error if none can be read.
void replayFiles(Subscribers &subscribers, const Watch &watch, const std::atomic<bool> &isCancelled);

} // namespace joinwatch
