#include "models/analysis/evidence.h"

#include "models/analysis/join_judge.h"

#include <utility>

namespace joinwatch {
namespace {

using Second = Evidence::Second;

/// Whether the sync has work is judged over this many polls, and the last poll stands for as long.
constexpr int fewSeconds = 5;

void addPolls(Evidence &evidence, const Timeline &timeline, const Asked &asked)
{
    for (const Coverage &span : timeline.deliveryCoverage().spans(asked.range)) {
        if (span.quality == Quality::Gap) {
            continue;
        }
        const std::vector<qint64> delivered = timeline.values({Metric::Delivered}, span.range);
        const std::vector<qint64> noOps = timeline.values({Metric::NoOps}, span.range);
        const auto seconds = std::span(evidence.seconds).subspan(asked.secondOf(span.range.from));
        for (std::size_t index = 0; index < delivered.size(); ++index) {
            seconds[index].written = static_cast<float>(delivered[index] + noOps[index]);
            seconds[index].isPolled = true;
        }
    }
}

/// A sync that writes more than is newly asked is working off a queue, which began where it wrote less. Otherwise it
/// may have merged or skipped whatever its counts leave over. The last seconds cannot be told yet, and count as busy.
void markBusySeconds(Evidence &evidence, const Asked &asked)
{
    constexpr int fewestPolls = 3;
    const auto isClearlyMore = [](double more, double less) {
        return more > 1.2 * less + 2;
    };
    int polls = 0;
    int ahead = 0;
    bool isBusy = false;
    for (int second = asked.length() - 1; second >= 0; --second) {
        Second &now = evidence.seconds[second];
        if (!now.isPolled) {
            polls = ahead = 0;
            isBusy = false;
            continue;
        }
        const double newlyAsked = asked.documentsBetween(second, second + 1);
        isBusy = (polls >= fewestPolls && 2 * ahead > polls) || (isBusy && isClearlyMore(newlyAsked, now.written));
        now.isCounted = isBusy || polls < fewestPolls;
        now.isAhead = isClearlyMore(now.written, newlyAsked);
        ahead += now.isAhead ? 1 : 0;
        if (++polls > fewSeconds) {
            ahead -= evidence.seconds[second + fewSeconds].isAhead ? 1 : 0;
            --polls;
        }
    }
}

/// Two silences in a row with work waiting, each longer than the writing after it, are a rhythm and no stops.
void markUsualPauses(Evidence &evidence, const Moment &moment, const Asked &asked)
{
    int waited = 0; // In the present silence.
    int writing = 0;
    int lastPause = 0;
    int pauseBefore = 0;
    for (int second = 0; second < asked.length(); ++second) {
        Second &now = evidence.seconds[second];
        if (now.isSilent()) {
            waited += waited > 0 || asked.documentsBetween(second, second + 1) > 0 ? 1 : 0;
        } else if (waited > 0) {
            pauseBefore = std::exchange(lastPause, std::exchange(waited, 0));
            writing = 1;
        } else if (++writing >= lastPause) {
            lastPause = 0;
        }
        now.usualPause = std::min({lastPause, pauseBefore, static_cast<int>(moment.limits.delayCriticalSeconds)});
    }
}

/// A sync may skip an update that changes no synced column, so not all that is asked is sure to be written.
bool wereWritesDue(const Observation &observation, TimeRange range)
{
    constexpr qint64 fewestMissingWrites = 50;
    const Timeline &timeline = observation.timeline;
    qint64 due = timeline.sum({Metric::Demand}, range) - timeline.sum({Metric::Avoidable}, range)
                 - timeline.sum({Metric::Guessed}, range);
    if (!observation.pipeline.countsAvoidablePrimaryUpdates() || observation.mysql.method == Method::Counters) {
        // A flow of updates counts. A batch can be unlike the usual ones, so it counts for little.
        for (const qint64 updates : timeline.values({Metric::Updates, Series::primaryTable}, range)) {
            due -= std::max<qint64>(updates - 2, 0);
        }
    }
    return due >= fewestMissingWrites;
}

/// Without the probe, a stop shows only as a silence that is long, unusual, and had writes due in its first half.
void markStops(Evidence &evidence, const Observation &observation, const Moment &moment, const Asked &asked)
{
    const int shortestStop = static_cast<int>(moment.limits.delayCriticalSeconds);
    for (int from = 0, to = 0; from < asked.length(); from = ++to) {
        while (to < asked.length() && evidence.seconds[to].isSilent()) {
            ++to;
        }
        if (to - from >= std::max(shortestStop, 3 * evidence.seconds[from].usualPause)
            && wereWritesDue(observation, {asked.timeOf(from), asked.timeOf(to - shortestStop / 2)})) {
            for (Second &second : std::span(evidence.seconds).subspan(from, to - from)) {
                second.isCounted = second.isCounted || !second.isProbed;
            }
        }
    }
}

/// What CloudMonitor's clock includes is not documented, so its figure raises a delay and never clears one.
void addCloudDelays(Evidence &evidence, const Timeline &timeline, const Moment &moment, const Asked &asked)
{
    for (const Side side : bothSides) {
        const std::vector<DelaySample> samples =
            timeline.delays(side, {asked.range.from - cloudFigureLife, moment.searchEnd});
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const DelaySample &sample = samples[index];
            const Time next = index + 1 < samples.size() ? samples[index + 1].time : Time::max();
            const int from = std::clamp(asked.secondOf(sample.time), 0, asked.length() - 1);
            const int to = std::min(asked.secondOf(std::min(next, sample.time + cloudFigureLife)), asked.length());
            const FractionalSeconds delay = std::clamp<FractionalSeconds>(sample.delay, Seconds(), Timeline::capacity);
            for (int second = from; second < to; ++second) {
                Second &now = evidence.seconds[second];
                now.delay[side] = std::max(now.delay[side], static_cast<float>(delay.count()));
                if (delay > moment.lateAfter) {
                    now.waitingIn[side] = std::min(now.waitingIn[side], second + 1 - static_cast<int>(delay.count()));
                }
            }
        }
    }
}

/// What is waiting now has been waiting since it was asked, and what was done stays done.
void addHindsight(Evidence &evidence)
{
    for (const Side side : bothSides) {
        int waitingIn = Evidence::never;
        float waitingShare = 1;
        int inDoubtFrom = Evidence::never;
        for (int second = std::ssize(evidence.seconds) - 1; second >= 0; --second) {
            Second &now = evidence.seconds[second];
            waitingShare = now.waitingShare[side] =
                now.waitingIn[side] < waitingIn ? now.waitingShare[side] : waitingShare;
            waitingIn = now.waitingIn[side] = std::min(waitingIn, now.waitingIn[side]);
            inDoubtFrom = std::min({inDoubtFrom, now.inDoubtFrom[side], waitingIn});
            // A queue's front can be inside the second of the last arrivals, and that second can hold a whole burst.
            const int arrivedBefore = std::max(0, now.doneBefore[side] - (waitingIn <= second ? 1 : 0));
            now.doneBefore[side] = std::min(arrivedBefore, inDoubtFrom);
            now.isCounted = now.isPolled && (now.isCounted || waitingIn <= second);
        }
        int doneBefore = 0;
        for (Second &now : evidence.seconds) {
            doneBefore = now.doneBefore[side] = std::max(doneBefore, now.doneBefore[side]);
        }
    }
}

/// The mean of the polled seconds with work, from `first` on in one direction. Unset when there are none.
std::optional<double> speedFrom(const Evidence &evidence, int first, int step, int most)
{
    double written = 0;
    int count = 0;
    for (int second = first; count < most && second >= 0 && second < std::ssize(evidence.seconds); second += step) {
        if (!evidence.seconds[second].isPolled || !evidence.seconds[second].isCounted) {
            break;
        }
        written += evidence.seconds[second].written;
        ++count;
    }
    return count > 0 ? std::optional(written / count) : std::nullopt;
}

/// The speed at which the sync worked through seconds that were not polled, going by a queue at either end of them.
std::optional<double> speedAcross(const Evidence &evidence, const Moment &moment, const Asked &asked, int from, int to)
{
    if (to == asked.length() && to - from <= fewSeconds) {
        return speedFrom(evidence, from - 1, -1, fewSeconds);
    }
    // Alibaba Cloud tells of a silence minutes late, so a stop lasts until more is heard or should have been.
    const int shortestStop = static_cast<int>(moment.limits.delayCriticalSeconds);
    if (to == asked.length() && Seconds(to - from) <= cloudFigureLife && from >= shortestStop
        && evidence.seconds[from - shortestStop].isCounted && speedFrom(evidence, from - 1, -1, shortestStop) == 0) {
        return 0;
    }
    constexpr int mostPolls = 60;
    for (const auto &[edge, step] : {std::pair(to, 1), {from - 1, -1}}) {
        if (edge < 0 || edge == asked.length() || !evidence.seconds[edge].showsAQueueAt(edge)) {
            continue;
        }
        const double speed = speedFrom(evidence, edge, step, mostPolls).value_or(0);
        // A few polls are less exact than a limit that they agree with.
        const double letThrough = moment.limits.triggeredTps + asked.documents.primary.between(edge - 5, edge + 5) / 10;
        const bool isHeldByLimits =
            moment.limits.enforced
            && (std::abs(speed - letThrough) < 0.2 * letThrough || evidence.seconds[edge].waitingIn.primary <= edge);
        if (speed > 0 && !isHeldByLimits) {
            return speed;
        }
    }
    return std::nullopt;
}

/// The first of the unpolled seconds for which `speed` can hold. A sync that is seen to have passed far more than that
/// speed allows had another before, or was bypassed by a bulk load. Then it holds only for what is still waiting.
int startOfSpeed(const Evidence &evidence, const Asked &asked, double speed, int from, int to)
{
    // One that merges changes gets further than its writes say.
    constexpr double tolerance = 1.5;
    const BySide<int> &doneBefore = evidence.seconds.back().doneBefore;
    double work = 0;
    for (const Second &second : std::span(evidence.seconds).subspan(to)) {
        work += second.isPolled ? second.written : speed;
    }
    for (int second = to - 1; second >= from && to < asked.length(); --second) {
        work += speed;
        const double passed = asked.documents.primary.between(second, doneBefore.primary)
                              + asked.documents.secondary.between(second, doneBefore.secondary);
        if (passed > tolerance * work) {
            const BySide<int> &waitingIn = evidence.seconds[to].waitingIn;
            return std::clamp(std::min(waitingIn.primary, waitingIn.secondary), from, to);
        }
    }
    return from;
}

void fillUnpolledSeconds(Evidence &evidence, const Observation &observation, const Moment &moment, const Asked &asked)
{
    for (const Coverage &span : observation.timeline.deliveryCoverage().spans(asked.range)) {
        const int from = asked.secondOf(span.range.from);
        const int to = asked.secondOf(span.range.to);
        const auto speed = span.quality == Quality::Gap ? speedAcross(evidence, moment, asked, from, to) : std::nullopt;
        for (int second = speed ? startOfSpeed(evidence, asked, *speed, from, to) : to; second < to; ++second) {
            evidence.seconds[second].written = static_cast<float>(*speed);
            evidence.seconds[second].isCounted = true;
        }
    }
}

/// A sync may take all that is pending as one batch, and write that in any order. Its front then stands still until
/// the batch is done, so behind a front that stands before a heavy batch, only the batch's end bounds the writes.
void allowForBatches(Evidence &evidence, const Moment &moment, const Asked &asked, Side side)
{
    const int ordinary = std::max(1, static_cast<int>(moment.lateAfter.count()));
    int batchEnd = 0;
    for (int from = 0, to = 0; from < asked.length(); from = to) {
        const int front = evidence.seconds[from].waitingIn[side];
        double written = 0;
        for (; to < asked.length() && evidence.seconds[to].waitingIn[side] - inFlight.count() <= front; ++to) {
            written += to >= front ? evidence.seconds[to].written : 0;
        }
        from = std::max(from, front);
        if (front >= 0 && to - from >= ordinary) {
            const int end = std::max(from, front + ordinary);
            const double usualLoad = std::min(asked.documentsBetween(front - ordinary, front) / ordinary,
                                              asked.documentsBetween(end, to) / std::max(to - end, 1));
            if (asked.documents[side].between(front, end) > written / 2 && written > 2 * usualLoad * (to - from)) {
                batchEnd = end;
            }
        }
        // The front can creep on within the batch.
        for (int second = from; second < to && front >= 0 && front < batchEnd; ++second) {
            int &waitingIn = evidence.seconds[second].waitingIn[side];
            waitingIn = std::max(waitingIn, std::min(batchEnd - 1, second));
        }
    }
}

} // namespace

JoinReading::Witnesses Evidence::Join::losses() const
{
    JoinReading::Witnesses all;
    for (const auto &[some, areLost] :
         {std::pair(reading.waiting, isDropped), {reading.passedOver, isLeaking}, {reading.lost, true}}) {
        if (areLost) {
            all = {all.count + some.count, std::max(all.age, some.age)};
        }
    }
    return all;
}

Evidence evidenceOf(const Observation &observation, const Moment &moment, const Asked &asked)
{
    Evidence evidence{.seconds = std::vector<Second>(asked.length())};
    addPolls(evidence, observation.timeline, asked);
    markBusySeconds(evidence, asked);
    markUsualPauses(evidence, moment, asked);
    addReadings(evidence, observation, moment, asked);
    markStops(evidence, observation, moment, asked);
    addCloudDelays(evidence, observation.timeline, moment, asked);
    addHindsight(evidence);
    fillUnpolledSeconds(evidence, observation, moment, asked);
    for (const Side side : bothSides) {
        allowForBatches(evidence, moment, asked, side);
    }
    return evidence;
}

} // namespace joinwatch
