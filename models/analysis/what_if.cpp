#include "models/analysis/what_if.h"

#include "models/analysis/delay_model.h"

#include <cmath>
#include <set>

namespace joinwatch {
namespace {

/// The analysed range since the limits last changed, with the queues as they were at its start.
class RangeReplay
{
public:
    RangeReplay(const Observation &observation, const Analysis &analysis)
        : m_analysis(analysis)
        , m_range(analysis.range)
        , m_start(analysis.limits, analysis.capacity.high)
    {
        if (!analysis.limits.earlier.empty()) {
            m_range.from = std::clamp(analysis.limits.earlier.back().until, m_range.from, m_range.to);
        }
        if (analysis.hasData) {
            m_arrivals = arrivalsIn(observation.timeline, m_range);
        }
        if (analysis.hasData && analysis.limits.enforced) {
            m_start.replay(observation.timeline, {analysis.backlog.since, m_range.from});
        }
    }

    WhatIf at(double triggeredTps) const
    {
        const Capacity &capacity = m_analysis.capacity;
        const Outcome atLow = run(triggeredTps, capacity.low);
        // More capacity changes nothing where the writer never held anything up.
        const bool differs = atLow.filledTheWriter && capacity.low < capacity.high;
        return {triggeredTps, atLow.worst, differs ? run(triggeredTps, capacity.high).worst : atLow.worst};
    }

private:
    struct Outcome
    {
        WorstDelays worst;
        bool filledTheWriter = false;
    };

    Outcome run(double triggeredTps, double capacity) const
    {
        DelayModel model = m_start;
        model.setRates({m_analysis.limits.combinedTps, std::max(triggeredTps, 1.0), capacity});
        WorstDelays worst;
        bool filledTheWriter = model.isWriterFull();
        Time time = m_range.from;
        for (const Load &arrivals : m_arrivals) {
            model.step(time, arrivals);
            time += Seconds(1);
            worst.primary = std::max(worst.primary, model.ageOfOldest(Side::Primary));
            worst.secondary = std::max(worst.secondary, model.ageOfOldest(Side::Secondary));
            filledTheWriter = filledTheWriter || model.isWriterFull();
        }
        // What is left keeps flowing into the writer, where primary changes made later queue behind it.
        const Load &load = m_analysis.load;
        const double flooding = (load.primary + triggeredTps - capacity) / capacity;
        const DelayModel::StageTimes times = model.stageTimes();
        if (load.primary > 0) {
            worst.primary = std::max(worst.primary, times.writer + times.trigger * flooding);
        }
        worst.primary = std::max(worst.primary, model.longestDelayAhead(Side::Primary, load));
        worst.secondary = std::max(worst.secondary, model.longestDelayAhead(Side::Secondary, load));
        return {worst, filledTheWriter || (flooding > 0 && !model.isIdle()) || times.source.count() > 0};
    }

    const Analysis &m_analysis;
    TimeRange m_range;
    DelayModel m_start;
    std::vector<Load> m_arrivals;
};

} // namespace

WhatIf whatIf(const Observation &observation, const Analysis &analysis, double triggeredTps)
{
    return RangeReplay(observation, analysis).at(triggeredTps);
}

std::vector<WhatIf> whatIfCurve(const Observation &observation, const Analysis &analysis)
{
    if (!analysis.hasData) {
        return {};
    }
    constexpr int evenPoints = 12;
    const double inForce = analysis.limits.triggeredTps;
    const double highest = 1.2 * std::max(analysis.capacity.high, inForce);
    std::set<double> limits{inForce, std::ceil(inForce / 10)};
    for (int point = 1; point <= evenPoints; ++point) {
        limits.insert(std::ceil(highest * point / evenPoints));
    }
    // The primary's curves bend where the writer becomes full.
    for (const double capacity : {analysis.capacity.low, analysis.capacity.high}) {
        limits.insert(std::max(*limits.begin(), std::floor(capacity - analysis.load.primary)));
    }

    const RangeReplay replay(observation, analysis);
    std::vector<WhatIf> curve;
    curve.reserve(limits.size());
    for (const double limit : limits) {
        curve.push_back(replay.at(limit));
    }
    return curve;
}

} // namespace joinwatch
