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

/// The most documents that each key had in a census.
struct KeySizes
{
    /// Keys above this N are remembered one by one. There are few: a thousandth of the documents at most.
    static constexpr qint64 largeFanout = 1000;

    qint64 mostOfSmallKeys = 0;
    absl::flat_hash_map<std::string, qint64> largeKeys; ///< By canonical form.

    void note(Bytes canonical, qint64 documents);
    /// Zero for a key that was not found large.
    qint64 fanoutIfLarge(Bytes canonical) const;
    qint64 mostOf(Bytes canonical) const { return std::max(mostOfSmallKeys, fanoutIfLarge(canonical)); }
    qint64 mostOfAnyKey() const;
};

/// What is known of a join as a whole, which has to do for keys that have not been counted.
struct JoinStatistics
{
    double meanFanout = 1;
    qint64 documents = 0;          ///< The size of the primary table.
    std::optional<KeySizes> sizes; ///< Set by a finished census.
    std::shared_ptr<const FullPass> pass;

    qint64 fanoutIfLarge(Bytes canonical) const { return sizes ? sizes->fanoutIfLarge(canonical) : 0; }
};

/// The most documents that the cascade from one row can rewrite or delete, besides those that the row is in.
struct CascadeSizes
{
    std::vector<std::optional<KeySizes>> bySource; ///< Unset or missing where it can be any of them.
    PreciseTime counted;                           ///< A row that was deleted before then is not among them.
};

} // namespace joinwatch
