#include "models/analysis/delivery.h"

#include "models/analysis/search_figures.h"

namespace joinwatch {
namespace {

/// A younger change may still be on its way.
constexpr Seconds overdueAge{30};
constexpr Seconds shortestStop{60};
constexpr qint64 fewestMissingWrites = 50;
constexpr std::chrono::hours searchedForFlow{24};

bool isSilent(const Timeline &timeline, TimeRange range)
{
    return writesHandled(timeline, range) <= 0 && timeline.deliveryCoverage().seenLength(range) == range.length();
}

/// The start of the polled seconds without a write that lead up to `silentAt`.
Time silenceBegan(const Timeline &timeline, Time silentAt)
{
    Time began = silentAt;
    for (const Seconds step : {Seconds(3600), Seconds(60), Seconds(1)}) {
        while (isSilent(timeline, {began - step, began})) {
            began -= step;
        }
    }
    return began;
}

qint64 primaryUpdates(const Timeline &timeline, TimeRange range)
{
    return timeline.sum({Metric::Updates, Series::primaryTable}, range);
}

/// A sync may skip an update that changes no synced column.
qint64 unavoidableWrites(const Timeline &timeline, TimeRange range)
{
    return timeline.sum({Metric::Demand}, range) - timeline.sum({Metric::Avoidable}, range);
}

/// Where it is not known which primary updates are avoidable.
qint64 writesSureToBeDue(const Timeline &timeline, TimeRange range)
{
    return unavoidableWrites(timeline, range) - primaryUpdates(timeline, range);
}

/// The share of primary updates that led to a write before the silence. Where none were seen, a low guess.
double shareOfUpdatesWritten(const Timeline &timeline, Time silentFrom)
{
    const TimeRange before =
        timeline.deliveryCoverage().seenWithin({silentFrom - std::chrono::minutes(10), silentFrom});
    const qint64 updates = primaryUpdates(timeline, before);
    if (updates < fewestMissingWrites) {
        return 0.1;
    }
    const double written = writesHandled(timeline, before) - static_cast<double>(writesSureToBeDue(timeline, before));
    return std::clamp(written / static_cast<double>(updates), 0.0, 1.0);
}

/// What the strongest flow of primary updates in `overdue` would usually have written in half a minute. The median
/// leaves out a batch, since that can be unlike the usual updates.
double writesUsuallyDue(const Timeline &timeline, TimeRange overdue)
{
    const Series updates{Metric::Updates, Series::primaryTable};
    qint64 flow = 0;
    const auto weigh = [&](Time end) {
        const TimeRange block{end - overdueAge, end};
        if (timeline.sum(updates, block) > flow / 2) { // A median is at most twice the mean.
            std::vector<qint64> counts = timeline.values(updates, block);
            const auto middle = counts.begin() + std::ssize(counts) / 2;
            std::ranges::nth_element(counts, middle);
            flow = std::max(flow, *middle * std::ssize(counts));
        }
    };
    // The start of the silence counts, so that a sync stays stopped when the updates pause.
    for (Time end = overdue.from + overdueAge; end < std::min(overdue.to, overdue.from + searchedForFlow);
         end += overdueAge) {
        weigh(end);
    }
    weigh(overdue.to);
    return static_cast<double>(flow) * shareOfUpdatesWritten(timeline, overdue.from);
}

/// The probe follows only changes that search is known to show.
bool isAFollowedChangeOverdue(const std::vector<DelaySample> &samples)
{
    return !samples.empty() && samples.back().stillWaiting && samples.back().delay >= overdueAge;
}

bool countsAvoidableUpdates(const Observation &observation)
{
    return observation.pipeline.countsAvoidablePrimaryUpdates() && observation.mysql.method != Method::Counters;
}

TimeRange overduePart(TimeRange silence)
{
    return {silence.from, silence.to - overdueAge};
}

bool wereWritesDue(const Observation &observation, TimeRange silence, const std::vector<DelaySample> &lastDelays)
{
    const Timeline &timeline = observation.timeline;
    const TimeRange overdue = overduePart(silence);
    if (countsAvoidableUpdates(observation)) {
        return unavoidableWrites(timeline, overdue) >= fewestMissingWrites;
    }
    const qint64 dueFromUpdates = isAFollowedChangeOverdue(lastDelays) ? primaryUpdates(timeline, overdue)
                                                                       : qRound64(writesUsuallyDue(timeline, overdue));
    return writesSureToBeDue(timeline, overdue) + dueFromUpdates >= fewestMissingWrites;
}

void judgeSilence(Delivery &delivery, const Observation &observation, const Moment &moment)
{
    const Timeline &timeline = observation.timeline;
    const std::optional<TimeRange> minute = lastPolled(timeline, shortestStop, moment);
    if (!minute || !isSilent(timeline, *minute)) {
        return;
    }
    const TimeRange silence{silenceBegan(timeline, minute->from), minute->to};
    const qint64 updates = primaryUpdates(timeline, overduePart(silence));
    delivery.stopped = wereWritesDue(observation, silence, currentDelays(timeline, Side::Primary, moment));
    if (delivery.stopped) {
        delivery.lastStop = silence;
    } else if (!countsAvoidableUpdates(observation) && updates >= fewestMissingWrites) {
        delivery.unansweredUpdates = updates;
    }
}

/// The latest stop that ended within the range.
std::optional<TimeRange> lastEndedStop(const Observation &observation, TimeRange range)
{
    const Timeline &timeline = observation.timeline;
    // Any silence that is long enough holds a whole step.
    constexpr Seconds step = shortestStop / 2;
    const TimeRange polled = timeline.deliveryCoverage().seenWithin(range);
    for (Time end = polled.to; end > polled.from; end -= step) {
        if (!isSilent(timeline, {end - step, end})) {
            continue;
        }
        TimeRange silence{silenceBegan(timeline, end - step), end};
        while (silence.to < polled.to && isSilent(timeline, {silence.to, silence.to + Seconds(1)})) {
            silence.to += Seconds(1);
        }
        if (silence.to < polled.to && silence.length() >= shortestStop
            && wereWritesDue(observation, silence,
                             timeline.delays(Side::Primary, {silence.to - overdueAge, silence.to}))) {
            return silence;
        }
        end = silence.from + step - Seconds(1); // The next step ends just before the silence.
    }
    return std::nullopt;
}

} // namespace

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

Delivery deliveryOf(const Observation &observation, const Moment &moment)
{
    const Timeline &timeline = observation.timeline;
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
    delivery.throttledPerSecond = currentThrottling(timeline, moment);
    judgeSilence(delivery, observation, moment);
    if (!delivery.stopped) {
        const Time end = moment.counted.to;
        delivery.lastStop = lastEndedStop(observation, {std::min(whole.from, end - std::chrono::hours(1)), end});
    }
    return delivery;
}

} // namespace joinwatch
