#pragma once

#include "app/fanout/statistics_book.h"

#include <functional>

namespace joinwatch {

/// How many rows of its table refer to each key; unset if they cannot be counted.
using ChildCounter = std::function<std::optional<KeySizes>(const CascadeSource::Target &)>;

/// For CascadeSizes::bySource, once the joins have had their census. It counts only the foreign keys that matter.
std::vector<std::optional<KeySizes>> sizeCascades(const std::shared_ptr<const JoinPlan> &plan,
                                                  const StatisticsBook &statistics, const ChildCounter &countChildren);

} // namespace joinwatch
