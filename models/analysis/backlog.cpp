#include "models/analysis/backlog.h"

#include "models/analysis/steady_rate.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// Reads the figures of a backlog off a replay.
class BacklogReader
{
public:
    BacklogReader(const Moment &moment, const Asked &asked, const Evidence &evidence, const Replay &replay)
        : m_moment(moment)
        , m_asked(asked)
        , m_seconds(evidence.seconds)
        , m_replay(replay)
        , m_last(asked.length() - 1)
    {}

    /// The speed of the sync the last time that it was measured to be late, and so worked as fast as it could.
    std::optional<double> lastMeasuredSpeed() const
    {
        for (int second = m_last; second >= 0; --second) {
            if (const std::optional<double> speed = speedAt(second); speed > 0) {
                return speed;
            }
        }
        return std::nullopt;
    }

    /// All that needs no forecast.
    Backlog present() const
    {
        const BacklogPoint &point = m_replay.points.back();
        Backlog backlog{.queued = point.documents, .speed = speedAt(m_last), .since = m_moment.historyStart};
        for (const Side side : bothSides) {
            backlog.delay[side] = FractionalSeconds(std::max(point.delay[side], point.measuredDelay[side]));
        }
        const int began = startOfQueueAt(m_last);
        if (backlog.queued.sum() > 0) {
            backlog.began = m_asked.timeOf(began);
        }
        if (point.isKnown) {
            backlog.documents = backlog.queued.sum();
        }
        const int stoppedFrom = std::max(m_replay.lastProgress + 1, m_last + 1 - static_cast<int>(point.delay.max()));
        if (isStop(stoppedFrom, m_last + 1)) {
            backlog.stoppedSince = m_asked.timeOf(stoppedFrom);
        }
        const int rangeStart = m_asked.secondOf(m_moment.counted.from);
        backlog.lastStop = lastEndedStop(std::min(began, rangeStart));
        const auto inRange = std::span(m_replay.points).subspan(rangeStart);
        const auto deepest = std::ranges::max_element(
            inRange, {}, [](const BacklogPoint &other) { return other.isKnown ? other.documents.sum() : 0; });
        if (deepest != inRange.end() && deepest->isKnown && deepest->documents.sum() >= 1) {
            backlog.peak = Peak{m_moment.counted.from + Seconds(deepest - inRange.begin()), deepest->documents.sum()};
        }
        backlog.inherited = std::min(m_seconds.back().waitingIn.primary, m_seconds.back().waitingIn.secondary) < 0;
        backlog.contradicted =
            m_moment.limits.enforced && m_replay.lastAheadOfModel >= std::max(0, std::min(began, m_last - 60));
        backlog.basis = basisOf(began);
        return backlog;
    }

    /// A delay that hovers at a threshold must not make the status flap, so it eases late unless the queue has gone.
    FractionalSeconds recentDelay() const
    {
        float longest = 0;
        for (int second = std::max(startOfQueueAt(m_last), m_last + 1 - static_cast<int>(judgingPeriod.count()));
             second <= m_last; ++second) {
            longest = std::max(longest, delayAt(second));
        }
        return FractionalSeconds(std::max(longest, delayAt(m_last)));
    }

    /// The mean of the last polls. It is the sync's speed only if the sync had work throughout.
    double lateWrites() const { return writtenBetween(std::max(0, m_last - 2), m_last + 1) / std::min(3, m_last + 1); }

private:
    float delayAt(int second) const
    {
        return std::max(m_replay.points[second].delay.max(), m_replay.points[second].measuredDelay.max());
    }

    int startOfQueueAt(int second, int earliest = 0) const
    {
        const std::vector<BacklogPoint> &points = m_replay.points;
        while (second > earliest && points[second].delay.max() > inFlight.count()) {
            --second;
        }
        // A queue that grows slowly has been there for a while before anything waits that long.
        while (second > earliest && points[second - 1].documents.sum() < points[second].documents.sum()) {
            --second;
        }
        return std::max(earliest, second + 1 - static_cast<int>(points[second].delay.max()));
    }

    double writtenBetween(int from, int to) const
    {
        double written = 0;
        for (int second = from; second < to; ++second) {
            written += m_seconds[second].written;
        }
        return written;
    }

    /// D's slope. The probe's front gives it in what was asked, which is more than is written if the sync merges or
    /// skips.
    std::optional<double> speedAt(int last) const
    {
        const Evidence::Second &now = m_seconds[last];
        if (FractionalSeconds(delayAt(last)) <= m_moment.lateAfter || !(now.isCounted || now.showsAQueueAt(last))) {
            return std::nullopt;
        }
        // A sync that polls writes in steps, and its user has set the threshold above their period.
        const int longestPause = static_cast<int>(m_moment.limits.delayWarningSeconds);
        const int began = startOfQueueAt(last, std::max(0, last + 1 - 3 * longestPause));
        int polls = 0;
        double written = 0;
        int from = last + 1;
        for (int pause = 0; from > began; --from) {
            const Evidence::Second &second = m_seconds[from - 1];
            pause = second.isPolled && second.written == 0 ? pause + 1 : 0;
            if (pause >= longestPause) {
                polls -= pause - 1;
                from += pause - 1;
                break;
            }
            polls += second.isPolled ? 1 : 0;
            written += second.isPolled ? second.written : 0;
        }
        // The front is known only from the probe's first reading on.
        while (from < last && m_seconds[from].doneBefore.max() == 0) {
            ++from;
        }
        if (last - from >= longestPause / 2) {
            const double progress = doneAt(last) - doneAt(from);
            if (std::max(doubtAt(from), doubtAt(last)) < 0.3 * progress) {
                return progress / (last - from);
            }
        }
        return polls > 0 ? std::optional(written / polls) : std::nullopt;
    }

    double doneAt(int second) const
    {
        const BySide<int> &before = m_seconds[second].doneBefore;
        return m_asked.documents.primary[before.primary] + m_asked.documents.secondary[before.secondary];
    }

    /// How many documents lie between what the probe saw to have arrived and what it saw waiting.
    double doubtAt(int second) const
    {
        const BySide<int> &waitingIn = m_seconds[second].waitingIn;
        return m_asked.documents.primary.between(0, std::min(waitingIn.primary, second) + 1)
               + m_asked.documents.secondary.between(0, std::min(waitingIn.secondary, second) + 1) - doneAt(second);
    }

    bool isStop(int from, int to) const
    {
        if (FractionalSeconds(to - from) <= m_moment.lateAfter) {
            return false;
        }
        const int recent = std::max(from, to - static_cast<int>(m_moment.limits.delayWarningSeconds));
        if (std::any_of(m_seconds.begin() + recent, m_seconds.begin() + to,
                        std::mem_fn(&Evidence::Second::isCounted))) {
            return writtenBetween(recent, to) == 0;
        }
        // Where nothing counts the writes, a front that stands still may be inside one large second.
        const int front = std::max(0, to - static_cast<int>(m_replay.points[to - 1].delay.max()));
        return m_seconds[to - 1].showsAQueueAt(to - 1)
               && m_asked.documentsBetween(front, front + 1)
                      <= m_moment.limits.triggeredTps + m_moment.limits.combinedTps;
    }

    std::optional<TimeRange> lastEndedStop(int earliest) const
    {
        const auto isSilent = [this](int second) {
            return m_seconds[second].isPolled && m_seconds[second].written == 0
                   && m_replay.points[second].documents.sum() > 0;
        };
        for (int to = m_replay.lastProgress, from = to; to > earliest; to = --from) {
            while (from > 0 && isSilent(from - 1)) {
                --from;
            }
            if (to > from && m_seconds[to - 1].isCounted && isStop(from, to)) {
                return TimeRange{m_asked.timeOf(from), m_asked.timeOf(to)};
            }
        }
        return std::nullopt;
    }

    Basis basisOf(int began) const
    {
        const Evidence::Second &now = m_seconds.back();
        if (!now.isProbed && !now.showsAQueueAt(m_last)) {
            const bool isCounted =
                m_last - began > 5 && m_seconds[began].isCounted && m_seconds[(began + m_last) / 2].isCounted;
            return isCounted ? Basis::Estimated : Basis::Modelled;
        }
        const double queued = m_replay.points.back().documents.sum();
        const bool isPinned = now.isProbed && (!now.showsAQueueAt(m_last) || doubtAt(m_last) <= 0.15 * queued);
        const bool isAllPolled = m_seconds[std::min(began, m_last)].isPolled && now.isCounted;
        return isAllPolled || (isPinned && (now.isCounted || now.showsAQueueAt(m_last) || queued < 1)) ? Basis::Measured
               : now.showsAQueueAt(m_last) ? Basis::Estimated
                                           : Basis::Modelled;
    }

    const Moment &m_moment;
    const Asked &m_asked;
    const std::vector<Evidence::Second> &m_seconds;
    const Replay &m_replay;
    int m_last;
};

/// How long each limit needs for what is queued at its stage or before it.
std::array<std::pair<double, LimitKind>, 3> stageTimes(const Replay::Stages &stages, const Limits &limits)
{
    return {{{stages.rows / limits.combinedTps, LimitKind::Combined},
             {stages.bytes / limits.sourceBytesPerSecond, LimitKind::SourceBytes},
             {stages.unreleased / limits.triggeredTps, LimitKind::Triggered}}};
}

std::optional<LimitKind> limitThatHolds(const Replay::Stages &stages, const Limits &limits, const Capacity &capacity,
                                        double speed)
{
    const auto [seconds, limit] = std::ranges::max(stageTimes(stages, limits));
    if (stages.atTheWriter > seconds * speed) {
        return capacity.limitedByBytes && speed > 0.8 * capacity.high ? std::optional(LimitKind::EngineBytes)
                                                                      : std::nullopt;
    }
    return seconds >= 1 ? std::optional(limit) : std::nullopt;
}

/// Adds what will happen if the steady load goes on.
void forecast(Backlog &backlog, const Replay::Stages &stages, const Analysis &analysis, double bytesPerSecond)
{
    const Limits &limits = analysis.limits;
    const Load &load = analysis.load;
    const double demand = load.primary + load.triggered;
    const RecurringJob job = std::ranges::max(analysis.jobs.primary, analysis.jobs.triggered, {}, &RecurringJob::rate);
    const double speed = backlog.speed.value_or(analysis.capacity.high);
    backlog.willRecur = job.rate() > 0.1 * std::min(speed, limits.triggeredTps);
    if (backlog.stoppedSince || speed <= 0) {
        backlog.growthPerSecond = demand;
        return;
    }

    backlog.clearsIn = timeToDrain(backlog.queued.sum(), speed - demand, job);
    double throughput = speed;
    if (backlog.speed) {
        const bool isPrimaryQueued = backlog.delay.primary > backlog.delay.secondary / 2;
        const double share = isPrimaryQueued ? speed : std::max(speed - load.primary, speed / 10);
        backlog.wait.secondary = FractionalSeconds(backlog.queued.sum() / share);
        backlog.wait.primary = isPrimaryQueued ? backlog.wait.secondary : FractionalSeconds();
    } else if (limits.enforced || limits.capacityTps) {
        backlog.wait = modelledWait(stages, limits, speed, load);
    }
    if (!backlog.speed && limits.enforced) {
        // In a row of queues, all are empty once the slowest stage has served everything that must pass it.
        for (const auto time :
             {timeToDrain(stages.rows, limits.combinedTps - load.combined, analysis.jobs.combined),
              timeToDrain(stages.bytes, limits.sourceBytesPerSecond - bytesPerSecond, {}),
              timeToDrain(stages.unreleased, limits.triggeredTps - load.triggered, analysis.jobs.triggered)}) {
            backlog.clearsIn = time && backlog.clearsIn ? std::max(time, backlog.clearsIn) : std::nullopt;
        }
        const double shareRead = std::min({1.0, limits.combinedTps / std::max(load.combined, 1.0),
                                           limits.sourceBytesPerSecond / std::max(bytesPerSecond, 1.0)});
        const double released = stages.unreleased > 0 && shareRead == 1
                                    ? limits.triggeredTps
                                    : std::min(limits.triggeredTps, load.triggered * shareRead);
        throughput = std::min(speed, load.primary * shareRead + released);
    }
    if (backlog.queued.sum() < 1 && backlog.wait.max() < inFlight) {
        backlog.clearsIn = FractionalSeconds();
    } else {
        backlog.growthPerSecond = backlog.clearsIn > FractionalSeconds()
                                      ? -backlog.queued.sum() / backlog.clearsIn->count()
                                      : demand - throughput;
    }
    backlog.heldBy = limits.enforced ? limitThatHolds(stages, limits, analysis.capacity, speed) : std::nullopt;
}

/// A measured speed is the writer's capacity, unless it is only what the limits let through.
void learnCapacity(Capacity &capacity, double speed, const Limits &limits, double primaryLoad)
{
    if (capacity.origin == Capacity::Origin::Configured) {
        return;
    }
    if (!limits.enforced || speed < 0.8 * std::min(limits.combinedTps, limits.triggeredTps + primaryLoad)) {
        capacity = {speed, speed, Capacity::Origin::Observed};
    } else {
        capacity.low = std::max(capacity.low, speed);
        capacity.high = std::max(capacity.high, speed);
    }
}

/// The latest part of the last hour about which nothing is known, unless search is measured to have passed it.
QString unboundedDoubt(const Observation &observation, const Moment &moment, const Asked &asked,
                       const Evidence &evidence)
{
    const BySide<int> &doneBefore = evidence.seconds.back().doneBefore;
    const int passed = std::min(doneBefore.primary, doneBefore.secondary);
    if (passed == 0 && moment.isLatest && observation.lookBack.running) {
        return Text::tr("History is still being read.");
    }
    // Counters have no history to fill a gap from.
    if (observation.mysql.method == Method::Counters) {
        return {};
    }
    const Time from = std::max(moment.seen.to - neededHistory, passed > 0 ? asked.timeOf(passed) : Time());
    QString doubt;
    for (const Coverage &span : observation.timeline.coverage().spans({from, moment.seen.to})) {
        const bool wasWanted = !span.cause.isEmpty() || span.range.from >= moment.historyStart;
        if (span.quality == Quality::Incomplete || (span.quality == Quality::Gap && wasWanted)) {
            doubt = joinSentences({(span.quality == Quality::Gap
                                        ? Text::tr("%1 of the last hour could not be read.")
                                        : Text::tr("The changes of %1 of the last hour could not all be counted."))
                                       .arg(formatDuration(span.range.length())),
                                   describe(span.cause)});
        }
    }
    return doubt;
}

QString causeOfDoubt(const Timeline &timeline, TimeRange range)
{
    const Time largest = timeline.peak({Metric::AtMostMore}, range).time;
    return describe(timeline.coverage().spans({largest, largest + Seconds(1)}).front().cause);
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

Capacity assumedCapacity(const Observation &observation, const Limits &limits)
{
    if (limits.capacityTps) {
        return {*limits.capacityTps, *limits.capacityTps, Capacity::Origin::Configured};
    }
    // A cap does not shrink the writer, and load within raised limits must not show a delay either.
    const Limits defaults;
    Capacity capacity;
    capacity.high = std::max(defaults.combinedTps + defaults.triggeredTps, limits.combinedTps + limits.triggeredTps);
    for (const EarlierLimits &earlier : limits.earlier) {
        capacity.high = std::max(capacity.high, earlier.combinedTps + earlier.triggeredTps);
    }
    if (const std::optional<double> bytes = bytesPerDocument(observation)) {
        capacity.limitedByBytes = limits.engineBytesPerSecond / *bytes < capacity.high;
        capacity.high = std::min(capacity.high, limits.engineBytesPerSecond / *bytes);
    }
    capacity.low = std::min(capacity.high, limits.combinedTps);
    return capacity;
}

BySide<FractionalSeconds> modelledWait(const Replay::Stages &stages, const Limits &limits, double capacity,
                                       const Load &load)
{
    const auto times = stageTimes(stages, limits);
    const double source = std::max(times[0].first, times[1].first);
    const double trigger = times[2].first;
    const auto waitAfter = [&](double untilWriter) {
        // By then, all this has reached the writer ahead of the change.
        const double laterPrimary = std::min(load.primary, limits.combinedTps) * (untilWriter - source);
        const double ahead = stages.atTheWriter + stages.unreadPrimary + laterPrimary
                             + limits.triggeredTps * std::min(untilWriter, trigger);
        return FractionalSeconds(std::max(untilWriter, ahead / capacity));
    };
    return {waitAfter(source), waitAfter(std::max(source, trigger))};
}

void addBacklog(Analysis &analysis, const Observation &observation, const Moment &moment, const Asked &asked,
                const Evidence &evidence)
{
    const Timeline &timeline = observation.timeline;
    const Limits &limits = moment.limits;
    const Model model{observation.pipeline.limits,
                      limits.enforced ? std::optional(analysis.capacity.high) : limits.capacityTps};
    analysis.replay = std::make_shared<Replay>(replayOf(asked, evidence, model, moment.refreshInterval));
    const BacklogReader reader(moment, asked, evidence, *analysis.replay);
    Backlog &backlog = analysis.backlog = reader.present();

    const auto steady = [&](Series series, double limit) {
        return steadyRate(timeline, series, limit, analysis.capacity, moment);
    };
    const Series primaryRows{Metric::Rows, Series::primaryTable};
    if (const std::optional<double> speed = reader.lastMeasuredSpeed();
        speed && analysis.replay->stages.bytes < limits.sourceBytesPerSecond) {
        learnCapacity(analysis.capacity, *speed, limits, steady(primaryRows, limits.combinedTps).mean);
    }
    const SteadyRate primary = steady(primaryRows, limits.combinedTps);
    const SteadyRate combined = steady({Metric::Rows}, limits.combinedTps);
    const SteadyRate triggered = steady({Metric::Triggered}, limits.triggeredTps);
    const double bytes = steady({Metric::BinlogBytes}, limits.sourceBytesPerSecond).mean;
    analysis.load = {primary.mean, combined.mean, triggered.mean};
    analysis.jobs = {primary.job, combined.job, triggered.job};
    forecast(backlog, analysis.replay->stages, analysis, bytes);
    backlog.status = moment.statusOf(std::max(reader.recentDelay(), backlog.wait.max()));
    if (!backlog.isLate() && !model.capacity && backlog.queued.sum() >= 1) {
        // Whether a young queue is one at all, only the next seconds can tell.
        backlog.clearsIn = FractionalSeconds(backlog.queued.sum() / std::max(reader.lateWrites(), 1.0));
        backlog.growthPerSecond = 0;
    }

    backlog.doubt = unboundedDoubt(observation, moment, asked, evidence);
    backlog.atMost = backlog.doubt.isEmpty() && !backlog.inherited ? backlog.documents : std::nullopt;
    if (backlog.atMost
        && timeline.sum({Metric::AtMostMore}, asked.range) + timeline.sum({Metric::Guessed}, asked.range) > 0) {
        const Asked most(timeline, asked.range, Asked::End::High);
        const Replay replay = replayOf(most, evidence, model, moment.refreshInterval);
        Backlog high = BacklogReader(moment, most, evidence, replay).present();
        forecast(high, replay.stages, analysis, bytes);
        backlog.atMost = std::max(high.queued.sum(), *backlog.documents);
        if (backlog.status != Status::Critical
            && moment.statusOf(std::max(high.delay.max(), high.wait.max())) == Status::Critical) {
            backlog.doubt =
                joinSentences({Text::tr("Up to %1 documents could be queued.").arg(formatCount(*backlog.atMost)),
                               causeOfDoubt(timeline, {high.began.value_or(asked.range.from), asked.range.to})});
        }
    }

    // An empty queue is news only where a full one would have shown.
    const bool hasNoHistory = observation.lookBack.isOff && asked.range.length() < neededHistory;
    backlog.inherited =
        backlog.inherited || (hasNoHistory && backlog.began <= asked.range.from + inFlight && backlog.speed);
    const bool isBlind = !moment.problem.isEmpty() || !backlog.atMost
                         || (hasNoHistory && backlog.basis != Basis::Measured && backlog.queued.sum() < 1);
    if (!backlog.isLate() && isBlind) {
        backlog.documents = backlog.atMost = std::nullopt;
        backlog.clearsIn.reset();
    }
    if (backlog.status != Status::Critical && (!backlog.doubt.isEmpty() || (!backlog.isLate() && !backlog.documents))) {
        backlog.status = Status::Unknown;
    }
}

} // namespace joinwatch
