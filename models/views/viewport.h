#pragma once

#include "models/core/time.h"

#include <optional>

namespace joinwatch {

/// The range of time on screen. It never leaves what is known, and while following it keeps to the newest second.
class Viewport
{
public:
    static constexpr Seconds everything = std::chrono::days(36'500);
    static constexpr Seconds shortestSpan{10};

    explicit Viewport(Seconds span);

    TimeRange range() const;
    TimeRange extent() const { return m_extent; }
    Seconds span() const { return m_span; }
    bool isFollowing() const { return !m_end; }

    void setExtent(TimeRange extent) { m_extent = extent; }
    void setSpan(Seconds span);
    void follow();
    void pause();
    void select(TimeRange range);
    /// Below 1 zooms in. The time at `anchor`, from 0 at the left to 1 at the right, stays in place.
    void zoom(double factor, double anchor);
    void pan(Seconds distance);
    /// Keeps the span and shows the screen as it was at that moment.
    void moveEndTo(Time end);

private:
    TimeRange m_extent{};
    Seconds m_span;
    std::optional<Time> m_end;
    Seconds m_spanWhenFollowing;
};

} // namespace joinwatch
