#pragma once

#include "models/timeline/samples.h"

#include <map>

namespace joinwatch {

/// The quality of every second, kept as ranges.
class CoverageMap
{
public:
    /// Where ranges overlap, the later enumerator of Quality wins, and among equals the first cause.
    void add(const Coverage &coverage);
    void erase(TimeRange range);

    /// Tiles the whole range in time order, gaps included.
    std::vector<Coverage> spans(TimeRange range) const;
    Quality at(Time time) const;
    /// From the first to the last second of the range that is not a gap. Empty when there is none.
    TimeRange seenWithin(TimeRange range) const;
    /// How many seconds of the range are not gaps.
    Seconds seenLength(TimeRange range) const;

private:
    using Spans = std::map<Time, Coverage>;

    Spans::const_iterator firstEndingAfter(Time time) const;
    void splitAt(Time time);
    void joinAt(Time time);

    Spans m_spans; ///< By start. They never overlap.
};

} // namespace joinwatch
