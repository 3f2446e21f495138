#include "models/analysis/capacity.h"

#include "models/analysis/delivery.h"

#include <cmath>

namespace joinwatch {
namespace {

constexpr Seconds plateauLength{30};

/// Whether rows had to wait for the combined limit within the range, as they still do for a while after a flood.
bool isHeldAtTheSource(const Timeline &timeline, double combinedTps, TimeRange range)
{
    double queued = 0;
    Time time = range.from - std::chrono::hours(1);
    for (const qint64 rows : timeline.values({Metric::Rows}, {time, range.to})) {
        queued = std::max(0.0, queued + static_cast<double>(rows) - combinedTps);
        if (time >= range.from && queued > combinedTps) {
            return true;
        }
        time += Seconds(1);
    }
    return false;
}

/// Whether the writer was the bottleneck throughout the range, so that its throughput is its capacity.
bool isWriterSaturated(const Observation &observation, TimeRange range)
{
    const Timeline &timeline = observation.timeline;
    const Limits limits = observation.pipeline.limits.at(range.from);
    const std::vector<DelaySample> delays = timeline.delays(Side::Primary, range, plateauLength / 3);
    constexpr Seconds leastGrowth{1};
    if (delays.size() < 3 || delays[1].delay < delays[0].delay + leastGrowth
        || delays[2].delay < delays[1].delay + leastGrowth) {
        return false;
    }
    // Over the combined limit the delay grows at the source instead.
    const TimeRange queuedDuring{range.from - std::chrono::ceil<Seconds>(delays[2].delay), range.to};
    if (isHeldAtTheSource(timeline, limits.combinedTps, queuedDuring)) {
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
    // Newest first, since only the latest saturated plateau counts and the test for one is dear.
    for (Time to = end; to >= end - std::chrono::minutes(15); to -= plateauLength / 3) {
        const TimeRange range{to - plateauLength, to};
        if (timeline.deliveryCoverage().seenLength(range) < plateauLength) {
            continue;
        }
        const double rate = writesHandled(timeline, range) / plateauLength.count();
        throughput.highest = std::max(throughput.highest, rate);
        if (throughput.whileSaturated == 0 && rate >= 1 && isWriterSaturated(observation, range)) {
            throughput.whileSaturated = rate;
        }
    }
    return throughput;
}

} // namespace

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

Capacity capacityOf(const Observation &observation, const Moment &moment)
{
    const Limits &limits = moment.limits;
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
    for (const EarlierLimits &earlier : limits.earlier) {
        capacity.high = std::max(capacity.high, earlier.combinedTps + earlier.triggeredTps);
    }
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
