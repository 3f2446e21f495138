#include "models/views/plots.h"

#include "models/analysis/replay.h"
#include "models/core/format.h"
#include "models/core/text.h"
#include "models/views/captions.h"

#include <algorithm>

namespace joinwatch {
namespace {

/// More layers than this can be told apart neither in the stack nor in its legend.
constexpr size_t mostNamedTables = 4;

Trace &addTrace(Plot &plot, const QString &name, Ink ink, Trace::Style style = Trace::Style::Area)
{
    return plot.traces.emplace_back(Trace{name, ink, style, std::vector<std::optional<double>>(plot.buckets.count())});
}

/// Spans closer together than a bucket become one, which bounds their number by the chart's width.
void addSpan(std::vector<TimeRange> &spans, TimeRange span, Seconds step)
{
    if (!spans.empty() && span.from - spans.back().to < step) {
        spans.back().to = span.to;
    } else {
        spans.push_back(span);
    }
}

/// The coverage of the scene's range, where seconds that are still being counted are no gap.
CoverageMap changeCoverageOf(const Scene &scene)
{
    const Timeline &timeline = scene.observation->timeline;
    CoverageMap coverage;
    for (const Coverage &span : timeline.coverage().spans(scene.range)) {
        coverage.add(span);
    }
    if (scene.analysis.problem.isEmpty() && scene.analysis.hasData) {
        coverage.add({overlap({timeline.extent().to, scene.range.to}, scene.analysis.range), Quality::Provisional});
    }
    return coverage;
}

void markCoverage(Plot &plot, const CoverageMap &coverage)
{
    for (const Coverage &span : coverage.spans(plot.buckets.range())) {
        if (span.quality == Quality::Gap) {
            addSpan(plot.gaps, span.range, plot.buckets.step());
        } else if (span.quality == Quality::Estimated || span.quality == Quality::Incomplete) {
            addSpan(plot.flagged, span.range, plot.buckets.step());
            plot.flag = Text::tr("not exact");
        }
    }
}

std::optional<Peak> seenPeak(const Timeline &timeline, const CoverageMap &coverage, Series series, TimeRange range)
{
    const TimeRange seen = coverage.seenWithin(range);
    return seen.isEmpty() ? std::nullopt : std::optional(timeline.peak(series, seen));
}

/// Each bucket shows how its busiest second was made up, so that a stack's height is a rate that really occurred.
void stackTables(Plot &plot, const Scene &scene, Metric metric)
{
    const Timeline &timeline = scene.observation->timeline;
    const CoverageMap coverage = changeCoverageOf(scene);
    std::vector<TableFigures> tables = scene.analysis.tables;
    if (metric == Metric::Triggered) {
        std::erase_if(tables, [](const TableFigures &table) { return !table.isSecondary; });
    }
    const bool hasOthers = tables.size() > mostNamedTables + 1;
    if (hasOthers) {
        // By peak rather than total, since a table that is quiet but for one burst is the one to name.
        std::vector<double> peaks(timeline.tableCount());
        for (const TableFigures &table : tables) {
            peaks[table.table] = timeline.peak({metric, table.table}, scene.range).value;
        }
        std::ranges::stable_sort(tables, std::greater(), [&](const TableFigures &table) { return peaks[table.table]; });
        tables.resize(mostNamedTables);
    }
    std::ranges::sort(tables, {}, &TableFigures::table);
    for (const TableFigures &table : tables) {
        addTrace(plot, table.name, {Ink::Kind::Table, table.table});
    }
    if (hasOthers) {
        addTrace(plot, Text::tr("others"), {Ink::Kind::OtherTables});
    }

    for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
        const auto peak = seenPeak(timeline, coverage, {metric}, plot.buckets.rangeOf(bucket));
        if (!peak) {
            continue;
        }
        double rest = peak->value;
        for (Trace &trace : plot.traces) {
            const bool named = trace.ink.kind == Ink::Kind::Table;
            const double value = named ? static_cast<double>(timeline.at({metric, trace.ink.table}, peak->time)) : rest;
            trace.values[bucket] = value;
            rest -= value;
        }
    }
    plot.stacked = true;
    markCoverage(plot, coverage);
}

/// A limit that nothing enforces must not flatten a load that is far below it.
void fitRateAxis(Plot &plot, const Scene &scene, double limit, double mustShow = 0)
{
    std::vector<double> heights;
    for (int bucket = 0; bucket < plot.buckets.count() && scene.leadsWithSearch(); ++bucket) {
        if (const std::optional<double> height = plot.heightAt(bucket)) {
            heights.push_back(*height);
        }
    }
    if (!heights.empty()) {
        const auto median = heights.begin() + std::ssize(heights) / 2;
        std::ranges::nth_element(heights, median);
        limit = std::min(limit, std::max({*median, mustShow / 2, 10.0}));
    }
    fitValueAxis(plot, limit);
    if (plot.limit > plot.top) {
        plot.limit.reset();
    }
}

void plotRate(Plot &plot, const Scene &scene, Metric metric, const RateFigure &figure)
{
    plot.definition = definitionWithEffect(plot.definition, figure.kind);
    plot.limit = figure.limit;
    plot.textWhenEmpty = Text::tr("This pipeline has no secondary table.");
    stackTables(plot, scene, metric);
    if (figure.timeOverLimit > Seconds::zero()) {
        fitValueAxis(plot, figure.limit);
    } else {
        fitRateAxis(plot, scene, figure.limit);
    }
}

/// Empty without data.
const Replay &replayIn(const Scene &scene)
{
    static const Replay none;
    return scene.analysis.replay ? *scene.analysis.replay : none;
}

void plotBacklog(Plot &plot, const Scene &scene)
{
    plot.title = Text::tr("Backlog, documents");
    plot.definition =
        Text::tr("Documents that were asked for and are not written yet. It is measured where search could "
                 "be read, and modelled elsewhere, from the limits or the sync's measured speed.");
    addTrace(plot, Text::tr("primary"), {Ink::Kind::Primary});
    addTrace(plot, Text::tr("secondary"), {Ink::Kind::Secondary});
    const CoverageMap coverage = changeCoverageOf(scene);
    for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
        const TimeRange range = plot.buckets.rangeOf(bucket);
        const BacklogPoint *deepest = replayIn(scene).deepestIn(range);
        if (deepest != nullptr && !coverage.seenWithin(range).isEmpty()) {
            plot.traces[0].values[bucket] = deepest->documents.primary;
            plot.traces[1].values[bucket] = deepest->documents.secondary;
        } else {
            addSpan(plot.gaps, range, plot.buckets.step());
        }
    }
    if (scene.analysis.hasData && std::ranges::none_of(plot.traces[0].values, &std::optional<double>::has_value)) {
        plot.traces.clear();
        plot.gaps.clear();
        plot.textWhenEmpty = Text::tr("Not measured. %1").arg(scene.analysis.freshness.primary.notMeasured);
        return;
    }
    plot.stacked = true;
    const Backlog &backlog = scene.analysis.backlog;
    for (const TimeRange stop :
         {backlog.lastStop.value_or(TimeRange()), {backlog.stoppedSince.value_or(scene.range.to), scene.range.to}}) {
        if (!overlap(stop, scene.range).isEmpty()) {
            addSpan(plot.flagged, overlap(stop, scene.range), plot.buckets.step());
            plot.flag = Text::tr("sync stopped");
        }
    }
    fitValueAxis(plot, std::nullopt, std::min(scene.analysis.limits.triggeredTps, scene.analysis.capacity.high));
}

void plotDelivery(Plot &plot, const Scene &scene)
{
    plot.title = Text::tr("Demand and delivered, documents/s");
    plot.definition = Text::tr("Demand is primary changes plus triggered writes. Delivered is what the search side "
                               "reports as indexed or deleted. No-ops are updates that changed nothing.");
    const Timeline &timeline = scene.observation->timeline;
    const CoverageMap coverage = changeCoverageOf(scene);
    const auto addPeaks = [&](const QString &name, Ink ink, Trace::Style style, Metric metric) {
        const CoverageMap &seen = metric == Metric::Demand ? coverage : timeline.deliveryCoverage();
        Trace &trace = addTrace(plot, name, ink, style);
        for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
            if (const auto peak = seenPeak(timeline, seen, {metric}, plot.buckets.rangeOf(bucket))) {
                trace.values[bucket] = peak->value;
            }
        }
    };
    addPeaks(Text::tr("demand"), {Ink::Kind::Demand}, Trace::Style::Area, Metric::Demand);
    const bool polled = !timeline.deliveryCoverage().seenWithin(scene.range).isEmpty();
    addPeaks(polled ? Text::tr("delivered") : Text::tr("delivered (not measured)"), {Ink::Kind::Delivered},
             Trace::Style::Line, Metric::Delivered);
    if (scene.analysis.delivery.noOps.value_or(0) > 0) {
        addPeaks(Text::tr("no-ops"), {Ink::Kind::OtherTables}, Trace::Style::DashedLine, Metric::NoOps);
    }
    markCoverage(plot, coverage);
    fitRateAxis(plot, scene, scene.analysis.limits.combinedTps, scene.analysis.syncSpeed().value_or(0));
}

void plotFreshness(Plot &plot, const Scene &scene)
{
    plot.title = Text::tr("Freshness, delay (measured)");
    plot.definition = Text::tr("The time from a commit in MySQL until search shows it.");
    plot.unit = Plot::Unit::Duration;
    const Timeline &timeline = scene.observation->timeline;
    if (!scene.analysis.freshness.primary.worst && !scene.analysis.freshness.secondary.worst) {
        plot.textWhenEmpty = Text::tr("Not measured. %1").arg(scene.analysis.freshness.secondary.notMeasured);
        return;
    }
    for (const Side side : bothSides) {
        Trace &trace = side == Side::Primary
                           ? addTrace(plot, Text::tr("primary"), {Ink::Kind::Primary}, Trace::Style::DashedLine)
                           : addTrace(plot, Text::tr("secondary"), {Ink::Kind::Secondary}, Trace::Style::Line);
        for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
            float longest = -1;
            for (const BacklogPoint &point : replayIn(scene).within(plot.buckets.rangeOf(bucket))) {
                longest = std::max(longest, point.measuredDelay[side]);
            }
            trace.values[bucket] = longest < 0 ? std::nullopt : std::optional<double>(longest);
        }
    }
    for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
        if (!plot.heightAt(bucket)) {
            addSpan(plot.gaps, plot.buckets.rangeOf(bucket), plot.buckets.step());
        }
    }
    for (const ThrottleSample &throttle : timeline.throttles(scene.range)) {
        if (throttle.perSecond > 0) {
            addSpan(plot.flagged, overlap(throttle.range, scene.range), plot.buckets.step());
            plot.flag = Text::tr("pushes throttled");
        }
    }
    fitValueAxis(plot, std::nullopt);
}

/// `highestIn` gives a bucket's value, if it has one. The chart's top is its peak, or `least` if that is more.
template <typename Highest>
Sparkline sparklineOf(TimeRange range, Ink ink, double least, Highest highestIn)
{
    constexpr int mostBuckets = 91;
    const Buckets buckets(range, mostBuckets);
    Sparkline line{.ink = ink};
    for (int bucket = 0; bucket < buckets.count(); ++bucket) {
        line.peak = std::max(line.peak, line.heights.emplace_back(highestIn(buckets.rangeOf(bucket))));
    }
    for (std::optional<double> &height : line.heights) {
        if (height) {
            *height /= std::max({*line.peak, least, 1.0});
        }
    }
    return line;
}

} // namespace

QString nameOf(PlotKind kind)
{
    switch (kind) {
    case PlotKind::Combined:
        return Text::tr("Combined changes");
    case PlotKind::Triggered:
        return Text::tr("Triggered writes");
    case PlotKind::Backlog:
        return Text::tr("Backlog");
    case PlotKind::Delivery:
        return Text::tr("Demand and delivered");
    case PlotKind::Freshness:
        break;
    }
    return Text::tr("Freshness");
}

Sparkline delaySparklineOf(const Scene &scene, TimeRange range)
{
    const CoverageMap coverage = changeCoverageOf(scene);
    const bool wasLate = std::ranges::any_of(
        scene.stalePeriods, [range](const StalePeriod &period) { return !overlap(period.range, range).isEmpty(); });
    const auto longestIn = [&](TimeRange bucket) {
        float longest = -1;
        for (const BacklogPoint &point : replayIn(scene).within(bucket)) {
            longest = std::max(longest, point.longestDelay());
        }
        return longest < 0 || coverage.seenWithin(bucket).isEmpty() ? std::nullopt : std::optional<double>(longest);
    };
    Sparkline line = sparklineOf(range, {wasLate ? Ink::Kind::Secondary : Ink::Kind::OtherTables},
                                 scene.analysis.limits.delayWarningSeconds, longestIn);
    line.label =
        line.peak ? Text::tr("peak %1").arg(formatDuration(FractionalSeconds(*line.peak))) : Text::tr("not measured");
    return line;
}

Sparkline demandSparklineOf(const Scene &scene, TimeRange range)
{
    const CoverageMap coverage = changeCoverageOf(scene);
    Sparkline line = sparklineOf(range, {Ink::Kind::Demand}, 0, [&](TimeRange bucket) {
        const std::optional<Peak> peak = seenPeak(scene.observation->timeline, coverage, {Metric::Demand}, bucket);
        return peak ? std::optional(peak->value) : std::nullopt;
    });
    line.label = line.peak ? Text::tr("peak %1/s").arg(formatCount(*line.peak)) : Text::tr("no data");
    return line;
}

PlotKind shownInPlaceOf(PlotKind kind, const Scene &scene)
{
    const bool swaps = scene.leadsWithSearch() && (kind == PlotKind::Combined || kind == PlotKind::Delivery);
    return !swaps ? kind : kind == PlotKind::Combined ? PlotKind::Delivery : PlotKind::Combined;
}

Plot plotOf(const Scene &scene, PlotKind kind, int mostBuckets)
{
    Plot plot{.buckets = Buckets(scene.range, mostBuckets)};
    for (const StalePeriod &period : scene.stalePeriods) {
        addSpan(plot.stale, overlap(period.range, scene.range), plot.buckets.step());
    }
    switch (kind) {
    case PlotKind::Combined:
        plot.title = Text::tr("Combined changes, rows/s");
        plot.definition = Text::tr("Rows inserted, updated or deleted each second, by table.");
        plotRate(plot, scene, Metric::Rows, scene.analysis.combined);
        break;
    case PlotKind::Triggered:
        plot.title = Text::tr("Triggered writes, documents/s");
        plot.definition = Text::tr("Documents rewritten each second because a secondary row changed, by table.");
        plotRate(plot, scene, Metric::Triggered, scene.analysis.triggered);
        break;
    case PlotKind::Backlog:
        plotBacklog(plot, scene);
        break;
    case PlotKind::Delivery:
        plotDelivery(plot, scene);
        break;
    case PlotKind::Freshness:
        plotFreshness(plot, scene);
        break;
    }
    return plot;
}

} // namespace joinwatch
