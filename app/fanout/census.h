#pragma once

#include "app/binlog/string_pool.h"
#include "app/mysql/log_position.h"
#include "models/core/time.h"

#include <functional>

namespace joinwatch {

class WatchedServer;

/// N of every key of a join that no index serves, from one paced pass over the primary table.
struct FullPass
{
    static constexpr quint32 maxKeys = 2'000'000;

    PreciseTime started;
    LogPosition endedAt;
    StringPool keys; ///< Canonical forms.
    std::vector<qint32> counts;
    bool isComplete = true; ///< False if there were more keys than it holds.

    void add(Bytes canonical, qint64 rows);
};

/// Takes the census of every join, publishing as it goes, in short queries with rests between them.
/// With `census = false` it passes only over joins that no index serves. Reports its progress from 0 to 1.
void takeCensus(WatchedServer &server, const std::function<void(double progress)> &onProgress);

} // namespace joinwatch
