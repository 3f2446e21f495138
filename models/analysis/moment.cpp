#include "models/analysis/moment.h"

#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// A second is covered up to about 1.2 s after it ends. Well beyond that, the source has fallen silent.
constexpr Seconds coverageGrace{5};

QString causeOfLast(Quality quality, const Timeline &timeline, TimeRange range, const QString &otherwise)
{
    QString cause;
    for (const Coverage &span : timeline.coverage().spans(range)) {
        if (span.quality == quality && (cause.isEmpty() || !span.cause.isEmpty())) {
            cause = span.cause.isEmpty() ? otherwise : describe(span.cause);
        }
    }
    return cause;
}

QString sourceProblem(const MysqlHealth &health)
{
    if (health.problem.isEmpty() && health.state == ConnectionState::Failed) {
        return Text::tr("The connection to MySQL has failed.");
    }
    return health.problem;
}

/// Where the counts end that have been reported after the last covered second.
Time endOfOpenCounts(const Timeline &timeline, Time covered, Time horizon)
{
    for (Time end = horizon; end > covered; end -= Seconds(1)) {
        if (timeline.at({Metric::Rows}, end - Seconds(1)) != 0) {
            return end;
        }
    }
    return covered;
}

} // namespace

Status Moment::statusOf(FractionalSeconds delay) const
{
    if (delay > DelayThresholds(limits, refreshInterval).critical) {
        return Status::Critical;
    }
    return delay > lateAfter ? Status::Warning : Status::Ok;
}

Moment momentOf(const Observation &observation, TimeRange range, PreciseTime now)
{
    const Timeline &timeline = observation.timeline;
    const bool isPresent =
        observation.mysql.state != ConnectionState::Ended && range.to >= secondOf(now) - coverageGrace;
    const Time horizon = isPresent ? std::min(range.to, secondOf(now) + coverageGrace) : range.to;
    const TimeRange history = timeline.extentUntil(horizon);

    Moment moment;
    moment.seen = overlap(range, history);
    moment.askedFrom = range.from;
    moment.limits = observation.pipeline.limits.at(std::min(range.to - Seconds(1), horizon));
    moment.historyStart = history.from;
    moment.isLatest = isPresent || range.to >= timeline.extent().to;
    moment.searchEnd = moment.isLatest ? horizon + coverageGrace : horizon;
    moment.refreshInterval = observation.search ? observation.search->refreshInterval : Milliseconds();
    moment.lateAfter = DelayThresholds(moment.limits, moment.refreshInterval).late;
    moment.problem = moment.isLatest ? sourceProblem(observation.mysql) : QString();

    if (moment.seen.isEmpty()) {
        moment.counted = {range.from, std::max(range.from, horizon)};
        const bool isConnecting = isPresent && observation.mysql.state == ConnectionState::Connecting;
        const QString otherwise = isConnecting ? Text::tr("JoinWatch is still connecting to MySQL.")
                                               : Text::tr("No second of this time range has been read.");
        if (moment.problem.isEmpty()) {
            moment.problem = causeOfLast(Quality::Gap, timeline, moment.counted, otherwise);
        }
        if (moment.problem.isEmpty()) {
            moment.problem = otherwise;
        }
        return moment;
    }

    const Time end = isPresent ? std::min(horizon, secondOf(now)) : horizon;
    const Seconds silence = end - moment.seen.to;
    if (moment.problem.isEmpty() && silence > coverageGrace) {
        moment.problem = causeOfLast(Quality::Gap, timeline, {moment.seen.to, end},
                                     Text::tr("Nothing has been read from MySQL for %1.").arg(formatDuration(silence)));
    }
    moment.isFresh = moment.problem.isEmpty();
    moment.isOpen = moment.isFresh && isPresent;
    moment.counted = moment.seen;
    if (moment.isFresh) {
        moment.counted.to = endOfOpenCounts(timeline, moment.seen.to, horizon);
        moment.problem = causeOfLast(Quality::Incomplete, timeline, moment.last(judgingPeriod),
                                     Text::tr("Some changes could not be counted."));
    } else {
        moment.counted.to = std::clamp(end, moment.seen.to, moment.seen.to + Timeline::capacity);
    }
    return moment;
}

Basis basisOf(const Observation &observation, TimeRange range)
{
    const auto spans = observation.timeline.coverage().spans(range);
    const bool isExact = std::ranges::all_of(spans, [](const Coverage &span) {
        return span.quality == Quality::Measured || span.quality == Quality::Gap || span.quality == Quality::Skipped;
    });
    return isExact ? Basis::Measured : Basis::Estimated;
}

} // namespace joinwatch
