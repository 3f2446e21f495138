#include "models/analysis/search_figures.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr Seconds staleDelay{60};
constexpr Seconds longestReportingPeriod{300};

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

} // namespace

std::optional<Event> searchOutageBefore(const Timeline &timeline, Time end)
{
    std::optional<Event> outage;
    for (const Event &event : timeline.events({end - Timeline::capacity, end})) {
        if (event.kind == EventKind::SearchLost) {
            outage = event;
        } else if (event.kind == EventKind::SearchReached) {
            outage.reset();
        }
    }
    return outage;
}

QString searchProblem(const Observation &observation, const Moment &moment)
{
    if (!moment.isLatest || !observation.search || observation.search->link == Link::Ended) {
        return describe(searchOutageBefore(observation.timeline, moment.searchEnd).value_or(Event()).cause);
    }
    if (observation.search->link != Link::Failed) {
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
        freshness.hasLateArrivals |= !sample.stillWaiting && sample.delay > onTimeDelay;
    }
    // That changes were on time before search fell silent says nothing of now.
    if (freshness.delay <= onTimeDelay && !searchProblem(observation, moment).isEmpty()) {
        freshness.delay.reset();
    }
    if (freshness.delay) {
        freshness.status = *freshness.delay > staleDelay ? Status::Critical : Status::Ok;
    } else {
        freshness.notMeasured = whyNotMeasured(observation, side, moment);
    }
    return freshness;
}

std::optional<double> currentThrottling(const Timeline &timeline, const Moment &moment)
{
    const Time end = moment.counted.to;
    std::optional<double> latest;
    for (const ThrottleSample &sample : timeline.throttles({end - lifeOfReport(longestReportingPeriod), end})) {
        if (sample.range.to + lifeOfReport(sample.range.length()) >= end) {
            latest = sample.perSecond;
        }
    }
    return latest;
}

} // namespace joinwatch
