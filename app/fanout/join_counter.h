#pragma once

#include "app/fanout/look_up_backoff.h"
#include "app/fanout/piecewise_count.h"

namespace joinwatch {

/// Chooses how the wanted keys of one join are counted: many in each query; all at once, where they are spread over
/// so many small shards that this is cheaper; or in pieces, where they are too large for one query.
class JoinCounter
{
public:
    struct Round
    {
        std::shared_ptr<const JoinPlan> plan;
        std::span<const WantedKey> keys; ///< Of every join.
        std::span<const WantedRows> rows;
        PreciseTime started;
        bool isSnapshot = false;
        CountedKeys counted;
        std::vector<std::shared_ptr<FullPass>> passes; ///< Whose end is yet to be filled in.
    };

    void beginRound(int role, const JoinStatistics &statistics, const Round &round);
    bool hasMoreToAsk() const;
    /// Throws only if the connection is lost.
    void askOnce(Connection &connection, Round &round);
    /// Why its last query failed; empty if it did not.
    const Cause &problem() const { return m_backoff.problem(); }

private:
    bool isCheaperToCountAll(const JoinPlan &plan) const;
    void countAll(Connection &connection, Round &round);
    void countChunk(Connection &connection, Round &round);
    void countPiece(Connection &connection, Round &round);
    /// Runs the selects in as few statements as keep each short.
    void run(Connection &connection, const KeyQueries &queries, const QByteArrayList &selects, size_t seeksEach,
             const KeyQueries::CountHandler &onCount);

    int m_role = 0;
    std::shared_ptr<const JoinPlan> m_plan;
    std::deque<size_t> m_unasked; ///< Indices into the round's keys.
    std::vector<size_t> m_large;
    std::optional<ChunkSize> m_seeks; ///< For each statement: keys times shards.
    qint64 m_seeksSinceCountingAll = 0;
    bool m_mayCountAll = true;
    std::optional<PiecewiseCount> m_pieces;
    absl::flat_hash_set<std::string> m_suspects; ///< Keys of a query that ran too long.
    SteadyClock::time_point m_piecesRestUntil;
    LookUpBackoff m_backoff;
};

} // namespace joinwatch
