#pragma once

#include "app/binlog/string_pool.h"
#include "app/mysql/log_position.h"
#include "models/core/time.h"

#include <absl/container/flat_hash_map.h>

#include <memory>

namespace joinwatch {

/// N of every key of a join, from one pass over the primary table.
struct FullPass
{
    static constexpr quint32 maxKeys = 2'000'000;

    PreciseTime started;
    LogPosition endedAt;
    bool isSnapshot = false; ///< It saw exactly the log before `endedAt`.
    StringPool keys;         ///< Canonical forms.
    std::vector<qint32> counts;
    bool isComplete = true; ///< False if there were more keys than it holds.

    void add(Bytes canonical, qint64 rows);
    std::optional<qint32> find(Bytes canonical) const;
};

/// What is known of a join as a whole, which has to do for keys that have not been counted.
struct JoinStatistics
{
    /// The census remembers keys above this N one by one. There are few: a thousandth of the documents at most.
    static constexpr qint64 largeFanout = 1000;

    double meanFanout = 1;
    qint64 documents = 0;                               ///< The size of the primary table.
    std::optional<qint64> mostOfSmallKeys;              ///< Set by a finished census.
    absl::flat_hash_map<std::string, qint64> largeKeys; ///< By canonical form.
    std::shared_ptr<const FullPass> pass;

    /// Zero for a key that the census did not find large.
    qint64 fanoutIfLarge(Bytes canonical) const;
    qint64 mostOfAnyKey() const;
};

} // namespace joinwatch
