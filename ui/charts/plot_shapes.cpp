#include "ui/charts/plot_shapes.h"

#include "models/views/polyline.h"

#include <algorithm>

namespace joinwatch {
namespace {

using Heights = std::vector<std::optional<double>>;

/// A polyline for each unbroken run of buckets, from the start of its first to the end of its last.
std::vector<QList<QPointF>> runsOf(const Heights &heights, const Plot &plot)
{
    const TimeRange whole = plot.buckets.range();
    const auto across = [&](Time time) {
        return FractionalSeconds(time - whole.from) / whole.length();
    };
    std::vector<QList<QPointF>> runs;
    for (int bucket = 0; bucket < std::ssize(heights); ++bucket) {
        if (!heights[bucket]) {
            continue;
        }
        const TimeRange range = plot.buckets.rangeOf(bucket);
        const double y = std::clamp(*heights[bucket] / plot.top, 0.0, 1.0);
        if (bucket == 0 || !heights[bucket - 1]) {
            runs.push_back({QPointF(across(range.from), y)});
        }
        if (*heights[bucket] > plot.top) {
            // A point would read as a peak of just that height.
            runs.back() << QPointF(across(range.from), y);
            runs.back() << QPointF(across(range.to), y);
        } else {
            runs.back() << QPointF((across(range.from) + across(range.to)) / 2, y);
        }
        if (bucket + 1 == std::ssize(heights) || !heights[bucket + 1]) {
            runs.back() << QPointF(across(range.to), y);
        }
    }
    return runs;
}

} // namespace

std::vector<SeriesView::Shape> shapesOf(const Plot &plot, const Theme &theme, qreal height)
{
    // Qt Charts works out an outline around every point of a line, which takes longer than drawing it.
    constexpr qreal unseenPixels = 0.35;
    const qreal tolerance = unseenPixels / std::max(height, 1.0);

    std::vector<SeriesView::Shape> shapes;
    Heights below(plot.buckets.count());
    for (const Trace &trace : plot.traces) {
        Heights heights = trace.values;
        if (plot.stacked) {
            for (size_t bucket = 0; bucket < heights.size(); ++bucket) {
                if (heights[bucket]) {
                    *heights[bucket] += below[bucket].value_or(0);
                }
            }
            below = heights;
        }

        const QColor colour = theme.colourOf(trace.ink);
        const bool isArea = trace.style == Trace::Style::Area;
        for (const QList<QPointF> &run : runsOf(heights, plot)) {
            shapes.push_back({simplified(run, tolerance), colour, isArea ? blend(theme.panel, colour, 0.28F) : QColor(),
                              isArea ? Qt::SolidLine : lineOf(trace)});
        }
    }
    if (plot.stacked) {
        // Each layer is drawn down to the baseline, and the lower ones cover it.
        std::ranges::reverse(shapes);
    }
    return shapes;
}

Qt::PenStyle lineOf(const Trace &trace)
{
    if (trace.style == Trace::Style::Area) {
        return Qt::NoPen;
    }
    return trace.style == Trace::Style::Line ? Qt::SolidLine : Qt::DashLine;
}

} // namespace joinwatch
