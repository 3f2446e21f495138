#pragma once

#include "app/counting/join_statistics.h"
#include "app/mysql/join_plan.h"

#include <map>
#include <mutex>

namespace joinwatch {

/// The statistics of each join: from the census once it is done, and from the server's row estimates before. Safe to
/// use from any thread.
class StatisticsBook
{
public:
    /// The same object until there is news. Role 0 gives only the number of documents.
    std::shared_ptr<const JoinStatistics> of(const std::shared_ptr<const JoinPlan> &plan, int role) const;
    bool hasCensus(int role) const;
    void store(const JoinPlan &plan, int role, JoinStatistics statistics);
    /// Null until some are stored.
    std::shared_ptr<const CascadeSizes> ofCascades() const;
    void store(CascadeSizes sizes);

private:
    struct Counted
    {
        std::vector<Comparing> keyParts; ///< Its keys are in the canonical form that these give.
        JoinStatistics statistics;
    };

    mutable std::mutex m_mutex;
    std::map<int, Counted> m_counted;
    std::shared_ptr<const CascadeSizes> m_cascades;
    mutable std::shared_ptr<const JoinPlan> m_plan;
    mutable std::map<int, std::shared_ptr<const JoinStatistics>> m_current;
};

} // namespace joinwatch
