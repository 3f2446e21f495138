#include "models/timeline/coverage_map.h"

namespace joinwatch {

void CoverageMap::add(const Coverage &coverage)
{
    for (const Coverage &old : spans(coverage.range)) {
        const bool explains = coverage.quality == old.quality && old.cause.isEmpty() && !coverage.cause.isEmpty();
        if (coverage.quality > old.quality || explains) {
            erase(old.range);
            m_spans.emplace(old.range.from, Coverage{old.range, coverage.quality, coverage.cause});
            joinAt(old.range.to);
            joinAt(old.range.from);
        }
    }
}

void CoverageMap::erase(TimeRange range)
{
    splitAt(range.from);
    splitAt(range.to);
    m_spans.erase(m_spans.lower_bound(range.from), m_spans.lower_bound(range.to));
}

std::vector<Coverage> CoverageMap::spans(TimeRange range) const
{
    std::vector<Coverage> tiles;
    if (range.isEmpty()) {
        return tiles;
    }
    Time reached = range.from;
    for (auto span = firstEndingAfter(range.from); span != m_spans.end() && span->first < range.to; ++span) {
        const TimeRange part = overlap(span->second.range, range);
        if (reached < part.from) {
            tiles.push_back({{reached, part.from}, Quality::Gap, {}});
        }
        tiles.push_back({part, span->second.quality, span->second.cause});
        reached = part.to;
    }
    if (reached < range.to) {
        tiles.push_back({{reached, range.to}, Quality::Gap, {}});
    }
    return tiles;
}

Quality CoverageMap::at(Time time) const
{
    const auto span = firstEndingAfter(time);
    return span != m_spans.end() && span->first <= time ? span->second.quality : Quality::Gap;
}

TimeRange CoverageMap::seenWithin(TimeRange range) const
{
    auto first = firstEndingAfter(range.from);
    while (first != m_spans.end() && first->second.quality == Quality::Gap) {
        ++first;
    }
    if (range.isEmpty() || first == m_spans.end() || first->first >= range.to) {
        return {range.to, range.to};
    }
    auto last = std::prev(m_spans.lower_bound(range.to));
    while (last->second.quality == Quality::Gap) {
        --last;
    }
    return overlap({first->first, last->second.range.to}, range);
}

Seconds CoverageMap::seenLength(TimeRange range) const
{
    Seconds length{};
    for (auto span = firstEndingAfter(range.from); span != m_spans.end() && span->first < range.to; ++span) {
        if (span->second.quality != Quality::Gap) {
            length += overlap(span->second.range, range).length();
        }
    }
    return length;
}

CoverageMap::Spans::const_iterator CoverageMap::firstEndingAfter(Time time) const
{
    const auto next = m_spans.upper_bound(time);
    if (next != m_spans.begin() && std::prev(next)->second.range.to > time) {
        return std::prev(next);
    }
    return next;
}

void CoverageMap::splitAt(Time time)
{
    const auto span = firstEndingAfter(time);
    if (span != m_spans.end() && span->first < time) {
        Coverage tail = span->second;
        tail.range.from = time;
        m_spans.at(span->first).range.to = time;
        m_spans.emplace(time, tail);
    }
}

void CoverageMap::joinAt(Time time)
{
    const auto after = m_spans.find(time);
    if (after == m_spans.end() || after == m_spans.begin()) {
        return;
    }
    Coverage &before = std::prev(after)->second;
    if (before.range.to == time && before.quality == after->second.quality && before.cause == after->second.cause) {
        before.range.to = after->second.range.to;
        m_spans.erase(after);
    }
}

} // namespace joinwatch
