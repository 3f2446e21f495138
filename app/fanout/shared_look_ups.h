#pragma once

#include "app/counting/fanout_counter.h"
#include "app/fanout/answer_board.h"
#include "app/fanout/watched_pipeline.h"

namespace joinwatch {

/// A counter whose look-ups go to the server over that session, unless another pipeline has put the answers on the
/// board. Where it is not alone and its look-ups are slow, they are made aside, so that the others need not wait.
std::unique_ptr<FanoutCounter> makeCounter(WatchedPipeline &watched, Session &session, AnswerBoard &board,
                                           const CountedSpan &span);

} // namespace joinwatch
