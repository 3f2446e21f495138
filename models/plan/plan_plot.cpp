#include "models/plan/plan_report.h"

#include "models/core/text.h"
#include "models/views/plots.h"

namespace joinwatch {
namespace {

const PacedChange *pacedToPlot(const ChangePlan &plan)
{
    return plan.paced && plan.answer == ChangePlan::Answer::Pace ? &*plan.paced : nullptr;
}

std::vector<std::optional<double>> peaksOf(const Outlook &outlook, Time from, const Buckets &buckets)
{
    std::vector<std::optional<double>> peaks(buckets.count());
    const Seconds known(outlook.backlog.size());
    for (Time time = from; time < buckets.range().to && (time < from + known || outlook.clearsIn); time += Seconds(1)) {
        std::optional<double> &peak = peaks[buckets.indexOf(time)];
        peak = std::max<double>(peak.value_or(0), time < from + known ? outlook.backlog[(time - from).count()] : 0);
    }
    return peaks;
}

} // namespace

TimeRange rangeToPlot(const ChangePlan &plan)
{
    const PacedChange *paced = pacedToPlot(plan);
    const Seconds busy(std::max(plan.asItIs.backlog.size(), paced != nullptr ? paced->outlook.backlog.size() : 0));
    const Seconds ahead = std::max(Seconds(60), busy * 11 / 10);
    return {plan.from - ahead / 3, plan.from + ahead};
}

Plot plotOf(const ChangePlan &plan, const Scene &scene, int mostBuckets)
{
    Plot plot = plotOf(scene, PlotKind::Backlog, mostBuckets);
    Trace past{Text::tr("so far"), {Ink::Kind::Demand}};
    for (int bucket = 0; bucket < plot.buckets.count(); ++bucket) {
        past.values.push_back(plot.buckets.rangeOf(bucket).from < plan.from ? plot.heightAt(bucket) : std::nullopt);
    }
    // The future is no gap.
    for (std::vector<TimeRange> *spans : {&plot.gaps, &plot.flagged}) {
        for (TimeRange &span : *spans) {
            span = overlap(span, {span.from, plan.from});
        }
        std::erase_if(*spans, std::mem_fn(&TimeRange::isEmpty));
    }
    plot.stacked = false;
    plot.traces = {past,
                   {Text::tr("as it is (predicted)"),
                    {Ink::Kind::Secondary},
                    Trace::Style::DashedLine,
                    peaksOf(plan.asItIs, plan.from, plot.buckets)}};
    if (const PacedChange *paced = pacedToPlot(plan)) {
        plot.traces.push_back({Text::tr("paced (predicted)"),
                               {Ink::Kind::Delivered},
                               Trace::Style::Line,
                               peaksOf(paced->outlook, plan.from, plot.buckets)});
    }
    fitValueAxis(plot, std::nullopt, plan.limits.triggeredTps);
    return plot;
}

} // namespace joinwatch
