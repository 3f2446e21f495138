#pragma once

#include "app/search/freshness/sampled_change.h"

#include <map>

namespace joinwatch {

/// The sampled changes that have not been seen in the index yet, in order of commit and in bounded memory.
class SampleQueue
{
public:
    /// The commit time, then the order of arrival.
    using Id = std::pair<PreciseTime, quint64>;

    static constexpr size_t capacity = 2000;

    /// Takes samples and follow-ups, in any order of commit.
    void add(const RowChange &change);
    void remove(const Id &id);
    /// Null once it has been removed, which add() can do too.
    SampledChange *find(const Id &id);
    const SampledChange &at(const Id &id) const { return m_changes.at(id); }

    /// Oldest first.
    std::vector<Id> select(const std::function<bool(const SampledChange &)> &isWanted) const;
    bool isEmpty() const { return m_changes.empty(); }

private:
    using Row = std::pair<int, QStringList>;

    bool hasSampleNear(PreciseTime time) const;
    void thinOut();

    std::map<Id, SampledChange> m_changes;
    std::map<Row, std::vector<Id>> m_rows;
    quint64 m_arrivals = 0;
};

} // namespace joinwatch
