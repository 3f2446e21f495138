#include "app/monitor/catch_up.h"

#include "app/recording/merging.h"

namespace joinwatch {
namespace {

/// It was cancelled or failed. One that ran into its budget or the start of the log would do so again.
bool wasInterrupted(const LookBackProgress &lookBack)
{
    return !lookBack.note.isEmpty() && !lookBack.limitedByBudget && lookBack.hasOlderLog;
}

} // namespace

CatchUp::CatchUp(TimeRange backfill)
    : m_backfill(backfill)
{}

void CatchUp::want(Time from)
{
    m_wanted = std::min(from, m_wanted.value_or(from));
}

void CatchUp::track(Update &report)
{
    for (const Coverage &coverage : report.coverage) {
        if (coverage.quality == Quality::Gap) {
            m_backfill = hull(m_backfill, coverage.range);
        }
    }
    if (report.lookBack) {
        m_isReading = report.lookBack->running;
        if (!m_isReading && !m_wanted && !wasInterrupted(*report.lookBack)) {
            m_backfill = {};
        }
    }
    if (std::exchange(m_reportedBackfill, m_backfill) != m_backfill) {
        report.backfill = m_backfill;
    }
}

std::optional<Time> CatchUp::takeDueLookBack()
{
    if (m_isReading) {
        return std::nullopt;
    }
    m_isReading = m_wanted.has_value();
    return std::exchange(m_wanted, std::nullopt);
}

} // namespace joinwatch
