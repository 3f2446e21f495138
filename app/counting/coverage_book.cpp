#include "app/counting/coverage_book.h"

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
    const auto open = m_openSeconds.find(second);
    if (--open->second.batches > 0) {
        return;
    }
    if (open->second.isCovered) {
        addCoverage(update, {oneSecond(second), Quality::Measured});
    }
    m_openSeconds.erase(open);
}

void CoverageBook::cover(TimeRange range, Update &update)
{
    if (range.isEmpty()) {
        return;
    }
    if (!m_blindSpot.isEmpty()) {
        addCoverage(update, {range, Quality::Incomplete, m_blindSpot});
    }
    for (auto open = m_openSeconds.lower_bound(range.from); open != m_openSeconds.end() && open->first < range.to;
         ++open) {
        addCoverage(update, {{range.from, open->first}, Quality::Measured});
        addCoverage(update, {oneSecond(open->first), Quality::Provisional});
        open->second.isCovered = true;
        range.from = open->first + Seconds(1);
    }
    addCoverage(update, {range, Quality::Measured});
}

} // namespace joinwatch
