#include "models/analysis/backlog.h"

#include "models/analysis/backlog_reader.h"
#include "models/analysis/steady_rate.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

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

/// The steady load, as each stage of the sync sees it.
struct SteadyRates
{
    SteadyRate primary;
    SteadyRate combined;
    SteadyRate triggered;
    SteadyRate bytes;
};

/// Adds what will happen if the steady load goes on.
void forecast(Backlog &backlog, const Replay::Stages &stages, const Analysis &analysis, const SteadyRates &rates)
{
    const Limits &limits = analysis.limits;
    const Load &load = analysis.load;
    const double demand = load.primary + load.triggered;
    const double bytesPerSecond = rates.bytes.mean;
    const double owed = backlog.queued.sum() + rates.primary.leftOfRun + rates.triggered.leftOfRun;
    const RecurringJob job = std::ranges::max(rates.primary.job, rates.triggered.job, {}, &RecurringJob::rate);
    const double speed = backlog.speed.value_or(analysis.capacity.high);
    backlog.willRecur = job.rate() > 0.1 * std::min(speed, limits.triggeredTps);
    if (backlog.stoppedSince || speed <= 0) {
        backlog.growthPerSecond = demand;
        return;
    }

    backlog.clearsIn = timeToDrain(owed, speed - demand, job);
    double throughput = speed;
    if (backlog.speed) {
        if (!limits.enforced && backlog.clearsIn) {
            // A sync that polls always has a queue, for which its user has raised the threshold.
            const double usual = demand * std::max(0.0, limits.delayWarningSeconds - Limits().delayWarningSeconds);
            backlog.clearsIn =
                std::max(timeToDrain(owed - usual, speed - demand, job), timeToDrain(backlog.queued.sum(), speed, {}));
        }
        const bool isPrimaryQueued = backlog.delay.primary > backlog.delay.secondary / 2;
        const double share = isPrimaryQueued ? speed : std::max(speed - load.primary, speed / 10);
        backlog.wait.secondary = FractionalSeconds(backlog.queued.sum() / share);
        backlog.wait.primary = isPrimaryQueued ? backlog.wait.secondary : FractionalSeconds();
    } else if (limits.enforced || limits.capacityTps) {
        backlog.wait = modelledWait(stages, limits, speed, load);
    }
    if (!backlog.speed && limits.enforced) {
        // In a row of queues, all are empty once the slowest stage has served everything that must pass it.
        for (const auto time : {timeToDrain(stages.rows + rates.combined.leftOfRun, limits.combinedTps - load.combined,
                                            rates.combined.job),
                                timeToDrain(stages.bytes, limits.sourceBytesPerSecond - bytesPerSecond, {}),
                                timeToDrain(stages.unreleased + rates.triggered.leftOfRun,
                                            limits.triggeredTps - load.triggered, rates.triggered.job)}) {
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
        const double excess = rates.primary.presentExcess + rates.triggered.presentExcess;
        backlog.growthPerSecond = backlog.clearsIn > FractionalSeconds() && excess == 0
                                      ? -backlog.queued.sum() / backlog.clearsIn->count()
                                      : demand + excess - throughput;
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

/// A slow sync that is mended can catch up too quickly to show its new speed. Writes count only as far as they were
/// asked for, since a reload says nothing of the sync.
bool hasOutdone(const Timeline &timeline, const Moment &moment, Time measured, double speed)
{
    const Seconds length = std::chrono::ceil<Seconds>(3 * std::max<FractionalSeconds>(moment.lateAfter, judgingPeriod));
    for (Time from = measured; from + length <= moment.seen.to; from += length) {
        const TimeRange range{from, from + length};
        const qint64 done = std::min(timeline.sum({Metric::Delivered}, range), timeline.sum({Metric::Demand}, range));
        if (static_cast<double>(done) > 1.1 * speed * FractionalSeconds(length).count()) {
            return true;
        }
    }
    return false;
}

/// With no limit to go by, nothing says how long a burst takes until the sync has been seen at work on it.
QString doubtAboutABurst(const Timeline &timeline, const Moment &moment, const Backlog &backlog, TimeRange unpassed)
{
    const bool isWatched = timeline.deliveryCoverage().seenLength(moment.last(judgingPeriod)) > inFlight;
    const double burst = isWatched ? backlog.queued.sum() : timeline.peak({Metric::Demand}, unpassed).value;
    const double fastest =
        std::max(moment.limits.triggeredTps, timeline.peak({Metric::Delivered}, moment.last(neededHistory)).value);
    const double patience = isWatched ? moment.limits.delayCriticalSeconds : moment.limits.delayWarningSeconds;
    // While it goes on, its rate raises the status.
    const bool isOver = !isWatched || timeline.peak({Metric::Demand}, moment.last(judgingPeriod)).value <= fastest;
    return burst > fastest * patience && isOver && !backlog.speed && !backlog.isLate()
               ? Text::tr("Search has not been seen to catch up with a burst of %1 writes.").arg(formatCount(burst))
               : QString();
}

/// The latest part of the last hour about which nothing is known, unless search is measured to have passed it.
QString unboundedDoubt(const Observation &observation, const Moment &moment, const Asked &asked,
                       const Evidence &evidence, const Backlog &backlog)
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
    if (observation.search && !moment.limits.enforced && !moment.limits.capacityTps) {
        doubt = doubtAboutABurst(observation.timeline, moment, backlog, {from, moment.seen.to});
    }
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

/// The replay with the settled seconds of the range before it.
Replay overWholeRange(Replay replay, const ReplayInput &input, TimeRange range)
{
    if (range.from < replay.range.from) {
        const BacklogPoint *first = input.settled->replay.at(range.from);
        replay.points.insert(replay.points.begin(), first, first + (replay.range.from - range.from).count());
        replay.range.from = range.from;
    }
    return replay;
}

std::optional<Peak> peakWithin(const Replay &replay, TimeRange range)
{
    const BacklogPoint *deepest = replay.deepestIn(range);
    if (deepest == nullptr || deepest->documents.sum() < 1) {
        return std::nullopt;
    }
    return Peak{replay.range.from + Seconds(deepest - replay.points.data()), deepest->documents.sum()};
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

Model modelOf(const Observation &observation, const Capacity &assumed)
{
    const Limits &limits = observation.pipeline.limits;
    return {limits, limits.enforced ? std::optional(assumed.high) : limits.capacityTps};
}

void addBacklog(Analysis &analysis, const Observation &observation, const Moment &moment, const ReplayInput &input)
{
    const Timeline &timeline = observation.timeline;
    const Limits &limits = moment.limits;
    const auto &[asked, evidence, settled] = input;
    const Model model = modelOf(observation, analysis.capacity);
    Replay low = replayOf(asked, evidence, model, moment.refreshInterval);
    const BacklogReader reader(moment, asked, evidence, low);
    Backlog &backlog = analysis.backlog = reader.present();

    const auto steady = [&](Series series, double limit) {
        return steadyRate(timeline, series, limit, analysis.capacity, moment);
    };
    const Series primaryRows{Metric::Rows, Series::primaryTable};
    std::optional<std::pair<Time, double>> lastSpeed = reader.lastMeasuredSpeed();
    if (!lastSpeed && settled && settled->lastSpeed && settled->lastSpeed->first < asked.range.to) {
        lastSpeed = settled->lastSpeed;
    }
    if (lastSpeed && low.stages.bytes < limits.sourceBytesPerSecond
        && !hasOutdone(timeline, moment, lastSpeed->first, lastSpeed->second)) {
        learnCapacity(analysis.capacity, lastSpeed->second, limits, steady(primaryRows, limits.combinedTps).mean);
    }
    const SteadyRates rates{steady(primaryRows, limits.combinedTps), steady({Metric::Rows}, limits.combinedTps),
                            steady({Metric::Triggered}, limits.triggeredTps),
                            steady({Metric::BinlogBytes}, limits.sourceBytesPerSecond)};
    analysis.load = {rates.primary.mean, rates.combined.mean, rates.triggered.mean, rates.bytes.mean};
    analysis.jobs = {rates.primary.job, rates.combined.job, rates.triggered.job};
    forecast(backlog, low.stages, analysis, rates);
    backlog.status = moment.statusOf(std::max(reader.recentDelay(), reader.longestWait(backlog.wait)));
    if (!backlog.isLate() && !model.capacity && !backlog.speed && backlog.queued.sum() >= 1) {
        // Whether a young queue is one at all, only the next seconds can tell.
        backlog.clearsIn =
            std::min(moment.lateAfter, FractionalSeconds(backlog.queued.sum() / std::max(reader.lateWrites(), 1.0)));
        backlog.growthPerSecond = 0;
    }

    backlog.doubt = unboundedDoubt(observation, moment, asked, evidence, backlog);
    backlog.atMost = backlog.doubt.isEmpty() && !backlog.inherited ? backlog.documents : std::nullopt;
    if (backlog.atMost
        && timeline.sum({Metric::AtMostMore}, asked.range) + timeline.sum({Metric::Guessed}, asked.range) > 0) {
        const Asked most(timeline, asked.range, Asked::End::High);
        const Replay replay = replayOf(most, evidence, model, moment.refreshInterval);
        Backlog high = BacklogReader(moment, most, evidence, replay).present();
        forecast(high, replay.stages, analysis, rates);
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
    analysis.replay = std::make_shared<const Replay>(overWholeRange(std::move(low), input, moment.counted));
    backlog.peak = peakWithin(*analysis.replay, moment.counted);
}

} // namespace joinwatch
