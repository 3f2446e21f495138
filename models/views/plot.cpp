#include "models/views/plot.h"

#include "models/core/format.h"
#include "models/views/ticks.h"

#include <algorithm>

namespace joinwatch {
namespace {

Ink largestInkAt(const Plot &plot, int bucket)
{
    const auto valueOf = [bucket](const Trace &trace) {
        return trace.values[bucket].value_or(0);
    };
    return std::ranges::max_element(plot.traces, {}, valueOf)->ink;
}

std::vector<Plot::ClippedPeak> clippedPeaksOf(const Plot &plot)
{
    std::vector<Plot::ClippedPeak> peaks;
    bool inStretch = false;
    for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
        const double height = plot.heightAt(bucket).value_or(0);
        const bool isClipped = height > plot.top;
        if (isClipped && !inStretch) {
            peaks.emplace_back();
        }
        if (isClipped && height > peaks.back().value) {
            peaks.back() = {bucket, height, largestInkAt(plot, bucket)};
        }
        inStretch = isClipped;
    }
    std::ranges::stable_sort(peaks, std::greater(), &Plot::ClippedPeak::value);
    return peaks;
}

} // namespace

Buckets::Buckets(TimeRange range, int most)
    : m_range(range)
    , m_step(std::max(Seconds(1), (range.length() + Seconds(most - 2)) / (most - 1)))
{
    m_origin = range.from - range.from.time_since_epoch() % m_step;
}

int Buckets::count() const
{
    return m_range.isEmpty() ? 0 : indexOf(m_range.to - Seconds(1)) + 1;
}

TimeRange Buckets::rangeOf(int index) const
{
    return overlap({m_origin + index * m_step, m_origin + (index + 1) * m_step}, m_range);
}

std::optional<double> Plot::heightAt(int bucket) const
{
    std::optional<double> height;
    for (const Trace &trace : traces) {
        if (const std::optional<double> value = trace.values[bucket]) {
            height = stacked ? height.value_or(0) + *value : std::max(height.value_or(0), *value);
        }
    }
    return height;
}

QString Plot::format(double value) const
{
    return unit == Unit::Duration ? formatDuration(FractionalSeconds(value)) : formatShortCount(value);
}

void fitValueAxis(Plot &plot, std::optional<double> yardstick, double least)
{
    // On an axis up to this many times the yardstick, its line is still well clear of the baseline.
    constexpr double tallest = 5;
    constexpr double headroom = 1.25;
    double highest = std::max(least, yardstick.value_or(0) * headroom);
    for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
        const double height = plot.heightAt(bucket).value_or(0);
        if (!yardstick || roundAxisTop(height) <= *yardstick * tallest) {
            highest = std::max(highest, height);
        }
    }
    plot.top = plot.unit == Plot::Unit::Duration ? roundDurationTop(highest) : roundAxisTop(highest);
    plot.clipped = clippedPeaksOf(plot);
}

} // namespace joinwatch
