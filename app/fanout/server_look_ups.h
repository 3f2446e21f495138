#pragma once

#include "app/fanout/commit_visibility.h"
#include "app/fanout/join_counter.h"
#include "app/fanout/row_finder.h"
#include "app/fanout/watched_pipeline.h"

namespace joinwatch {

/// Decides when the server is asked for one pipeline, and ties each round of queries to the log.
class ServerLookUps
{
public:
    ServerLookUps(WatchedPipeline &watched, bool isLive);

    // These are as in LookUps.
    bool mayCount(bool isUrgent) const;
    CountedKeys count(Session &session, const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                      std::span<const WantedRows> rows, LogPosition read);
    Cause problem() const;

    /// Whether the server took far longer than a round should, the last time that it was asked.
    bool isSlow() const { return m_isSlow; }

private:
    bool hasMoreToAsk(const JoinCounter::Round &round) const;
    void askEachOnce(Connection &connection, JoinCounter::Round &round);
    void runRound(Connection &connection, JoinCounter::Round &round, LogPosition read);
    void rest(SteadyClock::time_point started, SteadyClock::duration work, bool hasMore);

    WatchedPipeline &m_watched;
    const bool m_isLive;
    std::vector<JoinCounter> m_joins;
    std::vector<RowFinder> m_rowFinders; ///< One for each of a round's WantedRows.
    SemiSyncWatch m_semiSync;
    SteadyClock::time_point m_restUntil;
    SteadyClock::time_point m_pacedUntil; ///< Unless it is urgent.
    SteadyClock::time_point m_workPaidUntil;
    bool m_hasPutOffKeys = false;
    bool m_isSlow = false;
};

/// Returns false if the server refused the work. Throws only if the connection is lost.
bool attemptOn(Session &session, const std::function<void(Connection &)> &work);

} // namespace joinwatch
