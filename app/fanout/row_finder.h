#pragma once

#include "app/fanout/look_up_backoff.h"
#include "app/fanout/pacing.h"

namespace joinwatch {

/// Answers one of a round's WantedRows, a chunk of keys at a time.
class RowFinder
{
public:
    bool hasMoreToAsk(const WantedRows &wanted, const FoundRows &found) const
    {
        return !m_backoff.isResting() && found.isReadable.size() < wanted.spellings.size();
    }
    /// Throws only if the connection is lost.
    void askOnce(Connection &connection, const JoinPlan &plan, const WantedRows &wanted, FoundRows &found);
    const Cause &problem() const { return m_backoff.problem(); }
    void forgetProblem() { m_backoff.forgetProblem(); }

private:
    void findChunk(Connection &connection, const JoinPlan &plan, const WantedRows &wanted, FoundRows &found);

    static constexpr size_t mostSeeksPerStatement = 30'000;

    ChunkSize m_seeks{500, mostSeeksPerStatement}; ///< For each statement: keys times shards.
    size_t m_mostKeys = mostSeeksPerStatement;     ///< Halves while a chunk has too many rows.
    LookUpBackoff m_backoff;
};

} // namespace joinwatch
