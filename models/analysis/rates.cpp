#include "models/analysis/rates.h"

#include <cmath>
#include <numeric>

namespace joinwatch {
namespace {

/// The counts of the seconds that are not gaps. A second that is still open is no gap once it holds a count.
std::vector<qint64> withoutGaps(std::span<const qint64> counts, Time start, const CoverageMap &coverage)
{
    std::vector<qint64> seen;
    for (std::size_t second = 0; second < counts.size(); ++second) {
        if (counts[second] != 0 || coverage.at(start + Seconds(second)) != Quality::Gap) {
            seen.push_back(counts[second]);
        }
    }
    return seen;
}

Status statusOfMean(double mean, double limit, bool enforced)
{
    if (mean > limit && enforced) {
        return Status::Critical;
    }
    return mean >= warningShare * limit ? Status::Warning : Status::Ok;
}

/// Narrows a stretch of seconds to those from the first to the last above the limit.
Breach breachWithin(const LimitedSeries &series, qsizetype from, qsizetype to)
{
    const auto isOver = [&series](qsizetype second) {
        return static_cast<double>(series.counts[second]) > series.limit;
    };
    while (from + 1 < to && !isOver(from)) {
        ++from;
    }
    while (from + 1 < to && !isOver(to - 1)) {
        --to;
    }
    const auto peak = std::max_element(series.counts.begin() + from, series.counts.begin() + to);
    const auto total = static_cast<double>(std::reduce(series.counts.begin() + from, series.counts.begin() + to));
    return {series.kind,
            {series.start + Seconds(from), series.start + Seconds(to)},
            {series.start + Seconds(peak - series.counts.begin()), static_cast<double>(*peak)},
            series.limit,
            total - series.limit * static_cast<double>(to - from)};
}

} // namespace

TimeRange judgedSeconds(const Moment &moment)
{
    return {moment.last(2 * judgingPeriod - Seconds(1)).from, moment.counted.to};
}

RateFigure judgeRate(const LimitedSeries &series, std::span<const qint64> latest, const Observation &observation,
                     const Moment &moment)
{
    const CoverageMap &coverage = observation.timeline.coverage();
    RateFigure figure{.kind = series.kind, .limit = series.limit};
    const auto allowed = static_cast<qint64>(series.limit);
    qint64 total = 0;
    qint64 highest = 0;
    qint64 secondsOver = 0;
    for (const qint64 count : series.counts) {
        total += count;
        highest = std::max(highest, count);
        secondsOver += count > allowed ? 1 : 0;
    }
    const auto peak = highest > 0 ? std::ranges::find(series.counts, highest) : series.counts.begin();
    figure.peak = Peak{series.start + Seconds(peak - series.counts.begin()), static_cast<double>(highest)};
    figure.timeOverLimit = Seconds(secondsOver);
    figure.mean = static_cast<double>(total) / static_cast<double>(coverage.seenLength(moment.seen).count());
    if (!moment.isFresh) {
        return figure;
    }

    // The status is the worst of the last ten means, which makes it ease late without any state being kept.
    const Seconds width = moment.last(judgingPeriod).length();
    const Time start = judgedSeconds(moment).from;
    double highestMean = 0;
    for (Time end = start + width; end <= moment.counted.to; end += Seconds(1)) {
        const auto counts = latest.subspan((end - width - start).count(), width.count());
        const double mean = meanOf(withoutGaps(counts, end - width, coverage)).value_or(0);
        highestMean = std::max(highestMean, mean);
        // An open second may add to the figure, but its missing part must not lower it.
        if (end >= moment.seen.to) {
            figure.value = std::max(figure.value.value_or(0), mean);
        }
    }
    figure.status = statusOfMean(highestMean, series.limit, observation.pipeline.limits.enforced);
    if (!moment.problem.isEmpty() && figure.status != Status::Critical) {
        figure.status = Status::Unknown;
        figure.value.reset();
    }
    return figure;
}

std::vector<Breach> findBreaches(const LimitedSeries &series)
{
    const qsizetype length = std::ssize(series.counts);
    const qsizetype width = std::min<qsizetype>(judgingPeriod.count(), length);
    const double allowed = series.limit * static_cast<double>(width);
    std::vector<Breach> breaches;
    qsizetype from = 0;
    qsizetype to = 0;
    qint64 sum = 0;
    for (qsizetype end = 1; end <= length; ++end) {
        sum += series.counts[end - 1] - (end > width ? series.counts[end - 1 - width] : 0);
        if (end < width || static_cast<double>(sum) <= allowed) {
            continue;
        }
        if (end - width >= to) {
            if (to > 0) {
                breaches.push_back(breachWithin(series, from, to));
            }
            from = end - width;
        }
        to = end;
    }
    if (to > 0) {
        breaches.push_back(breachWithin(series, from, to));
    }
    return breaches;
}

std::vector<qint64> seenCounts(const Timeline &timeline, Series series, TimeRange range)
{
    return withoutGaps(timeline.values(series, range), range.from, timeline.coverage());
}

std::optional<double> meanOf(std::span<const qint64> counts)
{
    if (counts.empty()) {
        return std::nullopt;
    }
    return std::max(0.0, std::accumulate(counts.begin(), counts.end(), 0.0)) / static_cast<double>(counts.size());
}

} // namespace joinwatch
