#include "app/fanout/coverage_book.h"

#include <ranges>

namespace joinwatch {

void addCoverage(Update &update, const Coverage &coverage)
{
    constexpr size_t searchDepth = 8;
    if (coverage.range.isEmpty()) {
        return;
    }
    for (Coverage &earlier : update.coverage | std::views::reverse | std::views::take(searchDepth)) {
        if (earlier.quality == coverage.quality && earlier.cause == coverage.cause
            && earlier.range.from <= coverage.range.from && coverage.range.from <= earlier.range.to) {
            earlier.range.to = std::max(earlier.range.to, coverage.range.to);
            return;
        }
    }
    update.coverage.push_back(coverage);
}

void CoverageBook::close(Time second, Update &update)
{
    if (--m_openAccounts[second] > 0) {
        return;
    }
    m_openAccounts.erase(second);
    if (second < m_covered) {
        addCoverage(update, {oneSecond(second), Quality::Measured});
    }
}

void CoverageBook::coverUntil(Time time, Update &update)
{
    if (time <= m_covered) {
        return;
    }
    if (!m_blindSpot.isEmpty()) {
        addCoverage(update, {{m_covered, time}, Quality::Incomplete, m_blindSpot});
    }
    for (auto open = m_openAccounts.lower_bound(m_covered); open != m_openAccounts.end() && open->first < time;
         ++open) {
        addCoverage(update, {{m_covered, open->first}, Quality::Measured});
        addCoverage(update, {oneSecond(open->first), Quality::Provisional});
        m_covered = open->first + Seconds(1);
    }
    addCoverage(update, {{m_covered, time}, Quality::Measured});
    m_covered = time;
}

} // namespace joinwatch
