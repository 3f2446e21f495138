#include "models/analysis/search_figures.h"

#include "models/core/text.h"

#include <cmath>

namespace joinwatch {
namespace {

constexpr Seconds staleDelay{60};
constexpr Seconds longestReportingPeriod{300};
constexpr Seconds plateauLength{30};

/// A report stands for a few of its source's periods, since metrics are published late.
Seconds lifeOfReport(Seconds period)
{
    return Seconds(30) + 3 * std::min(period, longestReportingPeriod);
}

QString whyNotMeasured(const Observation &observation, Side side, const Moment &moment)
{
    if (!observation.pipeline.search) {
        return Text::tr("The pipeline has no [search] section.");
    }
    if (const QString problem = searchProblem(observation, moment); !problem.isEmpty()) {
        return problem;
    }
    if (observation.search) {
        const QString &reason =
            side == Side::Primary ? observation.search->primaryNotMeasured : observation.search->secondaryNotMeasured;
        if (!reason.isEmpty()) {
            return reason;
        }
    }
    return Text::tr("No recent change has been followed into search.");
}

bool hasSyncStopped(const Timeline &timeline, const Moment &moment)
{
    const std::optional<TimeRange> minute = lastPolled(timeline, Seconds(60), moment);
    if (!minute || writesHandled(timeline, *minute) > 0) {
        return false;
    }
    // Recent changes may still be on their way, and a few primary updates may have touched no synced column.
    constexpr qint64 fewestMissingWrites = 50;
    const TimeRange overdue{silenceBegan(timeline, minute->from), minute->to - Seconds(30)};
    return timeline.sum({Metric::Demand}, overdue) - timeline.sum({Metric::Avoidable}, overdue) >= fewestMissingWrites;
}

/// Whether the writer was the bottleneck throughout the range, so that its throughput is its capacity.
bool isWriterSaturated(const Observation &observation, TimeRange range)
{
    const Timeline &timeline = observation.timeline;
    const Limits &limits = observation.pipeline.limits;
    const std::vector<DelaySample> delays = timeline.delays(Side::Primary, range, plateauLength / 3);
    constexpr Seconds leastGrowth{1};
    if (delays.size() < 3 || delays[1].delay < delays[0].delay + leastGrowth
        || delays[2].delay < delays[1].delay + leastGrowth) {
        return false;
    }
    // Over the combined limit the delay grows at the source instead.
    const TimeRange queuedDuring{range.from - std::chrono::ceil<Seconds>(delays[2].delay), range.to};
    const auto rowsAllowed = limits.combinedTps * (queuedDuring.length() / FractionalSeconds(1));
    if (static_cast<double>(timeline.sum({Metric::Rows}, queuedDuring)) > rowsAllowed) {
        return false;
    }
    // A throughput that merely follows demand, or what the triggered limit lets through, says nothing about capacity.
    const auto follows = [handled = writesHandled(timeline, range)](double offered) {
        return std::abs(handled - offered) <= 0.05 * offered;
    };
    const auto demand = static_cast<double>(timeline.sum({Metric::Demand}, range));
    const auto primary = static_cast<double>(timeline.sum({Metric::Rows, Series::primaryTable}, range));
    const double letThrough = primary + limits.triggeredTps * (range.length() / FractionalSeconds(1));
    return !follows(demand) && !(limits.enforced && follows(letThrough));
}

struct Throughput
{
    double highest = 0;
    double whileSaturated = 0; ///< The latest.
};

Throughput recentThroughput(const Observation &observation, const Moment &moment)
{
    const Timeline &timeline = observation.timeline;
    // Fixed boundaries keep the figure from changing with every second.
    const Time end = moment.seen.to - moment.seen.to.time_since_epoch() % (plateauLength / 3);
    Throughput throughput;
    for (Time to = end - std::chrono::minutes(15); to <= end; to += plateauLength / 3) {
        const TimeRange range{to - plateauLength, to};
        if (timeline.deliveryCoverage().seenLength(range) < plateauLength) {
            continue;
        }
        const double rate = writesHandled(timeline, range) / plateauLength.count();
        throughput.highest = std::max(throughput.highest, rate);
        if (rate >= 1 && isWriterSaturated(observation, range)) {
            throughput.whileSaturated = rate;
        }
    }
    return throughput;
}

} // namespace

QString searchProblem(const Observation &observation, const Moment &moment)
{
    if (!moment.isLatest || !observation.search || observation.search->link != Link::Failed) {
        return {};
    }
    const QString &problem = observation.search->problem;
    return problem.isEmpty() ? Text::tr("The search side does not answer.") : problem;
}

std::vector<DelaySample> currentDelays(const Timeline &timeline, Side side, const Moment &moment)
{
    const Time end = moment.counted.to;
    std::vector<DelaySample> samples =
        timeline.delays(side, {end - lifeOfReport(longestReportingPeriod), moment.searchEnd});
    std::erase_if(samples,
                  [end](const DelaySample &sample) { return sample.time + lifeOfReport(sample.period) < end; });
    return samples;
}

std::optional<TimeRange> lastPolled(const Timeline &timeline, Seconds length, const Moment &moment)
{
    const Time end = moment.counted.to;
    const TimeRange recent = timeline.deliveryCoverage().seenWithin({end - judgingPeriod, end});
    const TimeRange range{recent.to - length, recent.to};
    if (recent.isEmpty() || timeline.deliveryCoverage().seenLength(range) < length) {
        return std::nullopt;
    }
    return range;
}

double writesHandled(const Timeline &timeline, TimeRange range)
{
    return static_cast<double>(timeline.sum({Metric::Delivered}, range) + timeline.sum({Metric::NoOps}, range));
}

Time silenceBegan(const Timeline &timeline, Time silentAt)
{
    Time began = silentAt;
    for (const Seconds step : {Seconds(3600), Seconds(60), Seconds(1)}) {
        while (timeline.deliveryCoverage().seenLength({began - step, began}) == step
               && writesHandled(timeline, {began - step, began}) <= 0) {
            began -= step;
        }
    }
    return began;
}

std::optional<double> bytesPerDocument(const Observation &observation)
{
    // A small index is mostly fixed overhead.
    constexpr qint64 fewestDocuments = 1000;
    const std::optional<SearchHealth> &search = observation.search;
    if (!search || search->documents.value_or(0) < fewestDocuments || search->bytes.value_or(0) <= 0) {
        return std::nullopt;
    }
    // Alibaba Cloud's metadata makes a write two to three times the size of its data.
    const bool isAlibaba = observation.pipeline.search && observation.pipeline.search->kind == SearchKind::Alibaba;
    return static_cast<double>(*search->bytes) / static_cast<double>(*search->documents) * (isAlibaba ? 2.5 : 1);
}

Freshness freshnessOf(const Observation &observation, Side side, const Moment &moment)
{
    Freshness freshness;
    freshness.worst = observation.timeline.longestDelay(side, {moment.counted.from, moment.searchEnd});

    // Several changes are followed at once, by up to two sources: the slowest of each source's latest counts.
    constexpr Seconds sameRound{5};
    std::map<Seconds, Time> latestByPeriod;
    const std::vector<DelaySample> samples = currentDelays(observation.timeline, side, moment);
    for (const DelaySample &sample : samples) {
        latestByPeriod[sample.period] = sample.time;
    }
    for (const DelaySample &sample : samples) {
        const Time latest = latestByPeriod[sample.period];
        if (latest - sample.time < sameRound && (!freshness.delay || sample.delay >= *freshness.delay)) {
            freshness.delay = std::max(sample.delay, FractionalSeconds());
            freshness.atLeast = sample.stillWaiting;
        }
    }
    if (freshness.delay) {
        freshness.status = *freshness.delay > staleDelay ? Status::Critical : Status::Ok;
    } else {
        freshness.notMeasured = whyNotMeasured(observation, side, moment);
    }
    return freshness;
}

Delivery deliveryOf(const Observation &observation, const Moment &moment)
{
    const Timeline &timeline = observation.timeline;
    const Time end = moment.counted.to;
    Delivery delivery;
    const TimeRange whole{moment.counted.from, moment.searchEnd};
    delivery.polled = timeline.deliveryCoverage().seenLength(whole);
    if (delivery.polled > Seconds() || writesHandled(timeline, whole) > 0) {
        delivery.delivered = timeline.sum({Metric::Delivered}, whole);
        delivery.noOps = timeline.sum({Metric::NoOps}, whole);
    }
    if (const auto last = lastPolled(timeline, Seconds(1), moment)) {
        const TimeRange recent{last->to - judgingPeriod, last->to};
        delivery.perSecond = static_cast<double>(timeline.sum({Metric::Delivered}, recent))
                             / static_cast<double>(timeline.deliveryCoverage().seenLength(recent).count());
    }
    for (const ThrottleSample &sample : timeline.throttles({end - lifeOfReport(longestReportingPeriod), end})) {
        if (sample.range.to + lifeOfReport(sample.range.length()) >= end) {
            delivery.throttledPerSecond = sample.perSecond;
        }
    }
    delivery.stopped = hasSyncStopped(timeline, moment);
    return delivery;
}

Capacity capacityOf(const Observation &observation, const Moment &moment)
{
    const Limits &limits = observation.pipeline.limits;
    if (limits.capacityTps) {
        return {*limits.capacityTps, *limits.capacityTps, Capacity::Origin::Configured};
    }
    const Throughput seen = recentThroughput(observation, moment);
    if (seen.whileSaturated > 0 && seen.whileSaturated >= 0.9 * seen.highest) {
        return {seen.whileSaturated, seen.whileSaturated, Capacity::Origin::Observed};
    }

    // A cap does not shrink the writer, and load within raised limits must not show a delay either.
    const Limits defaults;
    Capacity capacity;
    capacity.high = std::max(defaults.combinedTps + defaults.triggeredTps, limits.combinedTps + limits.triggeredTps);
    if (const std::optional<double> bytes = bytesPerDocument(observation)) {
        const double byBytes = limits.engineBytesPerSecond / *bytes;
        capacity.limitedByBytes = byBytes < capacity.high && byBytes >= seen.highest;
        capacity.high = std::min(capacity.high, byBytes);
    }
    capacity.low = std::min(capacity.high, std::max(limits.combinedTps, seen.highest));
    capacity.high = std::max(capacity.high, seen.highest);
    return capacity;
}

} // namespace joinwatch
