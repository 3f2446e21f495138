#include "models/views/viewport.h"

#include <algorithm>
#include <cmath>

namespace joinwatch {

Viewport::Viewport(Seconds span)
    : m_span(span)
    , m_spanWhenFollowing(span)
{}

TimeRange Viewport::range() const
{
    const Time end = std::min(m_end.value_or(m_extent.to), m_extent.to);
    return {std::min(std::max(end - m_span, m_extent.from), end), end};
}

void Viewport::setSpan(Seconds span)
{
    m_span = span;
    m_spanWhenFollowing = span;
    if (span == everything) {
        m_end.reset();
    }
}

void Viewport::follow()
{
    m_end.reset();
    m_span = m_spanWhenFollowing;
}

void Viewport::pause()
{
    if (!m_extent.isEmpty()) {
        m_end = range().to;
    }
}

void Viewport::select(TimeRange range)
{
    if (m_extent.isEmpty()) {
        return;
    }
    m_span = std::min(std::max(range.length(), shortestSpan), m_extent.length());
    const Time end = range.from + (range.length() + m_span) / 2;
    m_end = std::clamp(end, m_extent.from + m_span, m_extent.to);
}

void Viewport::zoom(double factor, double anchor)
{
    const TimeRange shown = range();
    const auto length = static_cast<double>(shown.length().count());
    const double scaled = factor > 1 ? std::ceil(length * factor) : std::floor(length * factor);
    const Seconds span = std::max(Seconds(std::llround(scaled)), shortestSpan);

    constexpr double nearTheEnd = 0.9;
    if (isFollowing() && (factor > 1 || anchor > nearTheEnd)) {
        setSpan(span);
        return;
    }
    const Time from = shown.from + Seconds(std::llround(anchor * (length - static_cast<double>(span.count()))));
    select({from, from + span});
}

void Viewport::pan(Seconds distance)
{
    const TimeRange shown = range();
    if (!isFollowing() || distance < Seconds::zero()) {
        select({shown.from + distance, shown.to + distance});
    }
}

void Viewport::moveEndTo(Time end)
{
    if (!m_extent.isEmpty()) {
        m_end = std::clamp(end, m_extent.from + Seconds(1), m_extent.to);
    }
}

} // namespace joinwatch
