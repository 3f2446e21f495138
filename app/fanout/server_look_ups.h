#pragma once

#include "app/counting/fanout_counter.h"
#include "app/fanout/watched_pipeline.h"

namespace joinwatch {

/// A counter whose look-ups go to the server, over that session.
std::unique_ptr<FanoutCounter> makeCounter(WatchedPipeline &watched, Session &session, const CountedSpan &span);

} // namespace joinwatch
