#pragma once

#include "app/fanout/index_walk.h"
#include "app/fanout/key_queries.h"
#include "app/fanout/pacing.h"

namespace joinwatch {

/// Counts keys that have too many documents for one query, a range of the primary table's rows at a time.
class PiecewiseCount
{
public:
    /// At most maxKeysPerQuery keys, all of one role.
    PiecewiseCount(std::shared_ptr<const JoinPlan> plan, std::span<const WantedKey> keys, PreciseTime started);

    /// Runs two short queries. After an error, the next call tries the same rows again in a smaller piece.
    void countNextPiece(Connection &connection);
    bool isDone() const { return m_shard == m_plan->roles.front().tables.size(); }
    /// Even the smallest piece takes longer than a query may.
    bool isHopeless() const { return m_isHopeless; }

    PreciseTime started() const { return m_started; }
    /// So far; unset for a key that it does not count.
    std::optional<qint64> documentsOf(Bytes canonical) const;

private:
    IndexWalk walkOf(const TableSchema &shard) const;

    std::shared_ptr<const JoinPlan> m_plan;
    int m_role;
    KeyQueries m_queries;
    QByteArray m_isOneOfKeys;
    PreciseTime m_started;
    std::map<std::string, qint64, std::less<>> m_documents;
    size_t m_shard = 0;
    std::optional<IndexWalk> m_walk;
    ChunkSize m_size{20'000, 1'000'000};
    bool m_isHopeless = false;
};

} // namespace joinwatch
