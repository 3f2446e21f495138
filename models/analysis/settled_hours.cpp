#include "models/analysis/settled_hours.h"

#include "models/analysis/backlog_reader.h"

namespace joinwatch {
namespace {

bool isStillTrue(const SettledHours &settled, const Observation &observation, const Moment &moment, const Model &model)
{
    // The capacity follows the size of a document, which wavers with every poll.
    const double capacity = model.capacity.value_or(0);
    return settled.revision == observation.timeline.revisionBefore(settled.replay.range.to)
           && settled.model.limits == model.limits && settled.refreshInterval == moment.refreshInterval
           && std::abs(settled.model.capacity.value_or(0) - capacity) <= 0.05 * capacity;
}

std::shared_ptr<const SettledHours> settle(const Observation &observation, const Moment &moment, const Model &model,
                                           TimeRange needed)
{
    std::shared_ptr<const SettledHours> &kept = observation.settledHours;
    if (!kept || overlap(kept->replay.range, needed) != needed || !isStillTrue(*kept, observation, moment, model)) {
        // Up to a day more than is needed now, so that panning and zooming find it ready.
        const Time latest = hourOf(observation.timeline.extent().to - std::chrono::minutes(10));
        const TimeRange range{std::max(moment.historyStart, needed.from - std::chrono::hours(24)),
                              std::clamp(needed.to + std::chrono::hours(24), needed.to, std::max(needed.to, latest))};
        const Moment then = momentOf(observation, range, longAfter(range));
        const Asked asked(observation.timeline, range);
        const Evidence evidence = evidenceOf(observation, then, asked);
        SettledHours settled{observation.timeline.revisionBefore(range.to), model, moment.refreshInterval,
                             replayOf(asked, evidence, model, moment.refreshInterval)};
        settled.lastSpeed = BacklogReader(then, asked, evidence, settled.replay).lastMeasuredSpeed();
        kept = std::make_shared<const SettledHours>(std::move(settled));
    }
    return kept;
}

} // namespace

ReplayInput replayInputOf(const Observation &observation, const Moment &moment, const Model &model)
{
    const auto replaying = [&](TimeRange range, std::shared_ptr<const SettledHours> settled) {
        ReplayInput input{Asked(observation.timeline, range), {}, std::move(settled)};
        input.evidence = evidenceOf(observation, moment, input.asked);
        return input;
    };
    // A backlog at the start of the range comes from the time before it.
    constexpr std::chrono::hours leadIn{24};
    const TimeRange all{std::max(moment.historyStart, moment.counted.from - leadIn), moment.counted.to};
    const TimeRange older{all.from, hourOf(all.to - neededHistory)};
    // Only the low end of the doubt is settled, so a high end that could take long to drain is replayed.
    const double largestDoubt = observation.timeline.peak({Metric::AtMostMore}, older).value
                                + observation.timeline.peak({Metric::Guessed}, older).value;
    if (older.length() > neededHistory && largestDoubt < 600 * moment.limits.triggeredTps) {
        std::shared_ptr<const SettledHours> settled = settle(observation, moment, model, older);
        Time from = std::min(all.to - neededHistory, settled->replay.range.to);
        while (from > all.from && !settled->replay.at(from - Seconds(1))->isIdle) {
            from -= Seconds(1);
        }
        ReplayInput input = replaying({from, all.to}, std::move(settled));
        // The probe may since have found a change from before then to be waiting still.
        if (from == all.from || !input.evidence.seconds.front().showsAQueueAt(-1)) {
            return input;
        }
    }
    return replaying(all, nullptr);
}

} // namespace joinwatch
