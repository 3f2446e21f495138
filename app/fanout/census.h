#pragma once

#include <functional>

namespace joinwatch {

class WatchedPipeline;

/// Takes the census of every join, publishing as it goes, in short queries with rests between them.
/// With `census = false` it passes only over joins that no index serves. Reports its progress from 0 to 1.
void takeCensus(WatchedPipeline &watched, const std::function<void(double progress)> &onProgress);

} // namespace joinwatch
