#include "models/analysis/backlog.h"

#include "models/analysis/delay_model.h"
#include "models/analysis/delivery.h"
#include "models/analysis/search_figures.h"

namespace joinwatch {
namespace {

/// Measurements trail the model, so they are compared with what it showed over this long.
constexpr std::chrono::minutes modelMemory{4};

std::optional<LimitKind> limitHolding(const DelayModel &model, const Capacity &capacity)
{
    const DelayModel::StageTimes times = model.stageTimes();
    if (times.writer <= std::max(times.source, times.trigger)) {
        return times.source > times.trigger ? LimitKind::Combined : LimitKind::Triggered;
    }
    return capacity.limitedByBytes ? std::optional(LimitKind::EngineBytes) : std::nullopt;
}

bool isLate(const Backlog &backlog)
{
    return std::max({backlog.primaryDelay, backlog.secondaryDelay, backlog.primaryWait, backlog.secondaryWait})
           > onTimeDelay;
}

/// Keeps only a share of each side's modelled backlog.
void shrink(Backlog &backlog, double primaryShare, double secondaryShare)
{
    backlog.primaryDocuments *= primaryShare;
    backlog.primaryDelay *= primaryShare;
    backlog.primaryWait *= primaryShare;
    backlog.secondaryDocuments *= secondaryShare;
    backlog.secondaryDelay *= secondaryShare;
    backlog.secondaryWait *= secondaryShare;
    const double documents = backlog.primaryDocuments + backlog.secondaryDocuments;
    if (documents < 1) {
        backlog.clearsIn = FractionalSeconds();
        backlog.growthPerSecond = 0;
    } else if (backlog.clearsIn) {
        *backlog.clearsIn *= documents / *backlog.documents;
    }
    backlog.documents = documents;
    backlog.basis = Basis::Estimated;
    backlog.contradicted = true;
}

/// Whether search is writing clearly more than is being asked of it.
bool isCatchingUp(const Timeline &timeline, const Moment &moment)
{
    const std::optional<TimeRange> polled = lastPolled(timeline, judgingPeriod, moment);
    if (!polled || !moment.problem.isEmpty()) {
        return false;
    }
    // Writes trail their changes, so the demand of the seconds before counts too.
    const TimeRange before{polled->from - judgingPeriod, polled->to - judgingPeriod};
    if (timeline.coverage().seenLength({before.from, polled->to}) < 2 * judgingPeriod - Seconds(2)) {
        return false;
    }
    const auto demand = std::max(timeline.sum({Metric::Demand}, *polled), timeline.sum({Metric::Demand}, before));
    constexpr double noise = 500;
    return writesHandled(timeline, *polled) > 1.5 * static_cast<double>(demand) + noise;
}

/// The queues keep their order, so changes that arrive promptly prove that no older one is waiting.
bool areNewerChangesArriving(const Timeline &timeline, Side side, FractionalSeconds modelled, const Moment &moment)
{
    const auto oldestQueued = moment.counted.to - modelled;
    // One prompt sample proves little: a primary change can have refreshed its documents.
    constexpr Seconds enoughEvidence{3};
    Seconds evidence{};
    for (const DelaySample &sample : currentDelays(timeline, side, moment)) {
        if (sample.delay > onTimeDelay) {
            return false;
        }
        if (!sample.stillWaiting && sample.time - sample.period - sample.delay > oldestQueued) {
            evidence += sample.period;
        }
    }
    return modelled > onTimeDelay && evidence >= enoughEvidence;
}

/// The share of a side's modelled backlog that its measured delay bears out: all of it, unless that is far shorter.
double shareBorneOut(const Timeline &timeline, Side side, const Freshness &measured, FractionalSeconds modelled,
                     const Moment &moment)
{
    // Prompt changes can be strays, and are weighed in areNewerChangesArriving().
    if (!measured.delay || measured.atLeast || *measured.delay <= onTimeDelay) {
        return 1;
    }
    // The delay may have grown ever since it was measured.
    const DelaySample latest = currentDelays(timeline, side, moment).back();
    const Seconds age = moment.counted.to - latest.time + latest.period;
    constexpr Seconds tolerance{60};
    return modelled - age > 2 * *measured.delay + tolerance ? *measured.delay / modelled : 1;
}

void followFasterSync(Backlog &backlog, const Timeline &timeline, const Moment &moment, const Analysis &analysis)
{
    const std::optional<TimeRange> last = lastPolled(timeline, Seconds(1), moment);
    const std::optional<TimeRange> polled = last ? lastPolled(timeline, last->to - *backlog.began, moment) : last;
    if (polled && *backlog.documents >= 1) {
        const auto demand = static_cast<double>(timeline.sum({Metric::Demand}, {*backlog.began, moment.counted.to}));
        const double shareLeft = std::max(0.0, demand - writesHandled(timeline, *polled)) / *backlog.documents;
        if (shareLeft < 0.5) {
            shrink(backlog, shareLeft, shareLeft);
            return;
        }
    }
    const bool catchingUp = isCatchingUp(timeline, moment);
    const auto shareOf = [&](Side side, const Freshness &measured, FractionalSeconds modelled) {
        const bool isClear = !catchingUp && areNewerChangesArriving(timeline, side, modelled, moment);
        return isClear ? 0 : shareBorneOut(timeline, side, measured, modelled, moment);
    };
    const double primary = shareOf(Side::Primary, analysis.primaryFreshness, backlog.primaryDelay);
    const double secondary = shareOf(Side::Secondary, analysis.secondaryFreshness, backlog.secondaryDelay);
    if (primary < 1 || secondary < 1) {
        shrink(backlog, primary, secondary);
    }
}

/// Whether each side that is measured has been on time since the stop. Without a probe, only time can tell.
bool hasCaughtUp(const Timeline &timeline, TimeRange stop, Time end)
{
    constexpr int mostSteps = 1000;
    constexpr int slowestCatchUp = 10;
    const TimeRange since{stop.to, end};
    bool isMeasured = false;
    for (const Side side : {Side::Primary, Side::Secondary}) {
        const std::vector<DelaySample> samples =
            timeline.delays(side, since, std::max(judgingPeriod, since.length() / mostSteps));
        const auto isOnTime = [](const DelaySample &sample) {
            return sample.delay <= onTimeDelay && !sample.stillWaiting;
        };
        if (!samples.empty() && std::ranges::none_of(samples, isOnTime)) {
            return false;
        }
        isMeasured |= !samples.empty();
    }
    return isMeasured || since.length() > slowestCatchUp * stop.length();
}

/// Nothing drains while the sync is stopped, whatever the model says.
void followStoppedSync(Backlog &backlog, const Timeline &timeline, TimeRange silent)
{
    const auto ageOfFirst = [&](Series series) {
        const std::vector<qint64> counts = timeline.values(series, silent);
        return FractionalSeconds(counts.end() - std::ranges::find_if(counts, [](qint64 count) { return count > 0; }));
    };
    backlog.primaryDelay = std::max(backlog.primaryDelay, ageOfFirst({Metric::Rows, Series::primaryTable}));
    backlog.secondaryDelay = std::max(backlog.secondaryDelay, ageOfFirst({Metric::Triggered}));
    const auto primary = static_cast<double>(timeline.sum({Metric::Rows, Series::primaryTable}, silent));
    const auto triggered = static_cast<double>(timeline.sum({Metric::Triggered}, silent));
    backlog.primaryDocuments = std::max(backlog.primaryDocuments, primary);
    backlog.secondaryDocuments = std::max(backlog.secondaryDocuments, triggered);
    backlog.documents = backlog.primaryDocuments + backlog.secondaryDocuments;
    backlog.began = std::min(backlog.began.value_or(silent.from), silent.from);
    backlog.growthPerSecond = (primary + triggered) / static_cast<double>(silent.length().count());
    backlog.clearsIn.reset();
    backlog.basis = Basis::Estimated;
    backlog.status = Status::Critical;
}

} // namespace

Backlog backlogOf(const Observation &observation, const Moment &moment, const Analysis &analysis)
{
    const Timeline &timeline = observation.timeline;
    Backlog backlog{.since = moment.historyStart};
    if (!observation.pipeline.limits.enforced) {
        return backlog;
    }

    DelayModel model(moment.limits, analysis.capacity.high);
    FractionalSeconds recentDelay{};
    const Time watchedFrom = std::max(backlog.since, std::min(moment.counted.from, moment.counted.to - modelMemory));
    model.replay(timeline, {backlog.since, watchedFrom});
    model.replay(timeline, {watchedFrom, moment.counted.to}, [&] {
        const BacklogPoint state = model.state();
        const double documents = state.primaryDocuments + state.secondaryDocuments;
        if (state.time >= moment.counted.from && (!backlog.peak || documents > backlog.peak->value)) {
            backlog.peak = Peak{state.time, documents};
        }
        if (state.time >= moment.counted.to - modelMemory) {
            recentDelay = std::max({recentDelay, state.primaryDelay, state.secondaryDelay});
        }
    });

    const BacklogPoint state = model.state();
    backlog.documents = state.primaryDocuments + state.secondaryDocuments;
    backlog.primaryDocuments = state.primaryDocuments;
    backlog.secondaryDocuments = state.secondaryDocuments;
    backlog.primaryDelay = state.primaryDelay;
    backlog.secondaryDelay = state.secondaryDelay;
    backlog.primaryWait = model.wait(Side::Primary, analysis.load);
    backlog.secondaryWait = model.wait(Side::Secondary, analysis.load);
    backlog.clearsIn = model.timeToClear(analysis.load, analysis.jobs);
    backlog.growthPerSecond = model.growthPerSecond(analysis.load, analysis.jobs);
    if (!model.isIdle()) {
        backlog.began = model.busySince();
        backlog.heldBy = limitHolding(model, analysis.capacity);
    }
    if (analysis.delivery.stopped) {
        followStoppedSync(backlog, timeline, {analysis.delivery.lastStop->from, moment.counted.to});
        return backlog;
    }
    if (isLate(backlog)) {
        followFasterSync(backlog, timeline, moment, analysis);
    }

    const FractionalSeconds measured = std::max(analysis.primaryFreshness.delay.value_or(FractionalSeconds()),
                                                analysis.secondaryFreshness.delay.value_or(FractionalSeconds()));
    backlog.inherited = measured > 2 * recentDelay + 3 * onTimeDelay
                        || (recentDelay <= onTimeDelay && !isLate(backlog) && isCatchingUp(timeline, moment));
    if (const std::optional<TimeRange> &stop = analysis.delivery.lastStop;
        stop && (backlog.inherited || measured > onTimeDelay) && !hasCaughtUp(timeline, *stop, moment.counted.to)) {
        backlog.isLeftByAStop = true;
        backlog.inherited = false;
    }
    // As when the pipeline has a raise that the sync has not been given yet.
    const bool isMeasuredStale =
        analysis.primaryFreshness.status == Status::Critical || analysis.secondaryFreshness.status == Status::Critical;
    if (isLate(backlog)) {
        backlog.status = Status::Critical;
    } else if (moment.problem.isEmpty() && !backlog.exceedsModel() && !moment.lacksHistory && !isMeasuredStale) {
        backlog.status = Status::Ok;
    } else {
        // A lower bound near zero would read as "no backlog".
        backlog.documents.reset();
        backlog.clearsIn.reset();
    }
    return backlog;
}

FractionalSeconds delayOf(const Analysis &analysis, Side side)
{
    const bool isPrimary = side == Side::Primary;
    const Freshness &measured = isPrimary ? analysis.primaryFreshness : analysis.secondaryFreshness;
    const FractionalSeconds modelled = isPrimary ? analysis.backlog.primaryDelay : analysis.backlog.secondaryDelay;
    // A change that is still waiting, or a stray prompt one, does not rule out the older ones of the model.
    if (!measured.delay || (measured.atLeast && !measured.hasLateArrivals) || *measured.delay <= onTimeDelay) {
        return std::max(modelled, measured.delay.value_or(modelled));
    }
    return *measured.delay;
}

} // namespace joinwatch
