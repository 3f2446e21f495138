#pragma once

#include "app/counting/join_statistics.h"
#include "models/timeline/samples.h"

#include <functional>
#include <map>

namespace joinwatch {

class WatchedPipeline;

/// What the censuses of some pipelines have found so far, by signature, so that none counts what another has.
struct CensusFindings
{
    struct Join
    {
        Census census;
        JoinStatistics statistics;
    };

    std::map<QByteArray, Join> joins;
    std::map<QByteArray, qint64> primaryRows;
};

/// Publishes the server's estimates for the joins that have had no census yet.
void publishEstimates(WatchedPipeline &watched);

/// Takes the census of every join, publishing as it goes, in short queries with rests between them.
/// With `census = false` it passes only over joins that no index serves. Reports its progress from 0 to 1.
void takeCensus(WatchedPipeline &watched, CensusFindings &findings,
                const std::function<void(double progress)> &onProgress);

} // namespace joinwatch
