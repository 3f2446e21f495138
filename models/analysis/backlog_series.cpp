#include "models/analysis/backlog_series.h"

#include "models/analysis/delay_model.h"

namespace joinwatch {

std::vector<BacklogPoint> backlogSeries(const Observation &observation, const Capacity &capacity, TimeRange range,
                                        Seconds step)
{
    const TimeRange history = observation.timeline.extentUntil(range.to);
    const TimeRange shown = overlap(range, history);
    if (!observation.pipeline.limits.enforced || shown.isEmpty()) {
        return {};
    }
    const Time firstStep = range.from + (shown.from - range.from) / step * step;
    std::vector<BacklogPoint> points;
    for (Time from = firstStep; from < shown.to; from += step) {
        points.push_back({.time = std::max(from, shown.from)});
    }

    DelayModel model(observation.pipeline.limits, capacity.high);
    model.replay(observation.timeline, {history.from, shown.from});
    model.replay(observation.timeline, shown, [&] {
        const BacklogPoint state = model.state();
        BacklogPoint &point = points[(state.time - firstStep) / step];
        if (state.primaryDocuments + state.secondaryDocuments > point.primaryDocuments + point.secondaryDocuments) {
            point = state;
        }
    });
    return points;
}

} // namespace joinwatch
