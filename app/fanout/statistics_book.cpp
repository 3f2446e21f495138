#include "app/fanout/statistics_book.h"

namespace joinwatch {
namespace {

/// The server's estimate can still be zero after a bulk load, and a bound that is too low hides a backlog.
constexpr qint64 leastUncountedDocuments = 100'000;

} // namespace

std::shared_ptr<const JoinStatistics> StatisticsBook::of(const std::shared_ptr<const JoinPlan> &plan, int role) const
{
    const std::scoped_lock lock(m_mutex);
    if (m_plan != plan) {
        m_plan = plan;
        m_current.clear();
    }
    std::shared_ptr<const JoinStatistics> &current = m_current[role];
    if (!current) {
        const auto counted = m_counted.find(role);
        const bool isCounted = counted != m_counted.end() && counted->second.keyParts == plan->roles[role].keyParts;
        JoinStatistics statistics = isCounted ? counted->second.statistics
                                              : JoinStatistics{.meanFanout = std::max(plan->estimatedRatio(role), 1.0),
                                                               .documents = leastUncountedDocuments};
        statistics.documents = std::max(statistics.documents, plan->roles.front().estimatedRows());
        current = std::make_shared<JoinStatistics>(std::move(statistics));
    }
    return current;
}

bool StatisticsBook::hasCensus(int role) const
{
    const std::scoped_lock lock(m_mutex);
    return m_counted.contains(role);
}

void StatisticsBook::store(const JoinPlan &plan, int role, JoinStatistics statistics)
{
    const std::scoped_lock lock(m_mutex);
    m_counted.insert_or_assign(role, Counted{plan.roles[role].keyParts, std::move(statistics)});
    m_current.erase(role);
}

std::shared_ptr<const CascadeSizes> StatisticsBook::ofCascades() const
{
    const std::scoped_lock lock(m_mutex);
    return m_cascades;
}

void StatisticsBook::store(CascadeSizes sizes)
{
    const std::scoped_lock lock(m_mutex);
    m_cascades = std::make_shared<CascadeSizes>(std::move(sizes));
}

} // namespace joinwatch
