#include "models/analysis/diagnosis.h"

#include "models/analysis/backlog.h"
#include "models/analysis/rates.h"

namespace joinwatch {

const RateFigure *worstRate(const Analysis &analysis, Status status)
{
    const RateFigure *worst = nullptr;
    for (const RateFigure *rate : analysis.rates()) {
        if (rate->status == status && (worst == nullptr || *rate->value / rate->limit > *worst->value / worst->limit)) {
            worst = rate;
        }
    }
    return worst;
}

FractionalSeconds longestDelay(const Analysis &analysis)
{
    return std::max(delayOf(analysis, Side::Primary), delayOf(analysis, Side::Secondary));
}

TimeRange troubleRange(const Moment &moment, const Analysis &analysis)
{
    const Time end = moment.counted.to;
    if (analysis.backlog.status == Status::Critical && analysis.backlog.began) {
        return {*analysis.backlog.began, end};
    }
    const FractionalSeconds delay = std::min<FractionalSeconds>(longestDelay(analysis), Timeline::capacity);
    return {std::max(moment.historyStart, end - std::chrono::ceil<Seconds>(delay) - 3 * judgingPeriod), end};
}

std::optional<LimitKind> limitToBlame(const Observation &observation, const Moment &moment, const Analysis &analysis)
{
    if (analysis.backlog.status == Status::Critical && analysis.backlog.heldBy) {
        return analysis.backlog.heldBy;
    }
    if (const RateFigure *rate = worstRate(analysis, Status::Critical)) {
        return rate->kind;
    }

    // Only measurement shows the delay: a sync slower than the model may still be working off a breach.
    const TimeRange trouble = troubleRange(moment, analysis);
    for (const auto &[rate, metric] : {std::pair{&analysis.triggered, Metric::Triggered},
                                       {&analysis.combined, Metric::Rows},
                                       {&analysis.sourceVolume, Metric::BinlogBytes}}) {
        const LimitedSeries series{rate->kind, rate->limit, trouble.from,
                                   observation.timeline.values({metric}, trouble)};
        if (!findBreaches(series).empty()) {
            return rate->kind;
        }
    }
    const Load &load = analysis.load;
    const bool crowdsTheWriter =
        load.primary < analysis.capacity.low && load.primary + load.triggered > analysis.capacity.low;
    return crowdsTheWriter ? std::optional(LimitKind::Triggered) : std::nullopt;
}

} // namespace joinwatch
