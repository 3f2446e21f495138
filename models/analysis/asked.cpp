#include "models/analysis/asked.h"

namespace joinwatch {

Asked::Asked(const Timeline &timeline, TimeRange seconds, End end)
    : range(seconds)
    , documents{Curve(timeline.values({Metric::Rows, Series::primaryTable}, range)),
                Curve(triggeredIn(timeline, range, end))}
    , rows(timeline.values({Metric::Rows}, range))
    , bytes(timeline.values({Metric::BinlogBytes}, range))
{
    for (const Coverage &span : timeline.coverage().spans(range)) {
        if (span.quality == Quality::Skipped) {
            skipped.push_back(span.range);
        }
    }
}

int Asked::timeBetween(int from, int to) const
{
    int length = to - from;
    for (const TimeRange &step : skipped) {
        length -= static_cast<int>(overlap(step, {timeOf(from), timeOf(to)}).length().count());
    }
    return length;
}

std::vector<qint64> triggeredIn(const Timeline &timeline, TimeRange range, Asked::End end)
{
    std::vector<qint64> counts = timeline.values({Metric::Triggered}, range);
    const Series doubt{end == Asked::End::Low ? Metric::Guessed : Metric::AtMostMore};
    if (timeline.peak(doubt, range).value > 0) {
        const qint64 sign = end == Asked::End::Low ? -1 : 1;
        std::ranges::transform(counts, timeline.values(doubt, range), counts.begin(),
                               [sign](qint64 count, qint64 inDoubt) { return count + sign * inDoubt; });
    }
    return counts;
}

} // namespace joinwatch
