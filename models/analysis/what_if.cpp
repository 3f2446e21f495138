#include "models/analysis/what_if.h"

#include "models/analysis/backlog.h"

#include <cmath>
#include <set>

namespace joinwatch {
namespace {

/// The range, from the start of a backlog that reaches into it.
TimeRange rangeToReplay(const Analysis &analysis)
{
    TimeRange range = analysis.range;
    for (const BacklogPoint *before = nullptr; analysis.replay
                                               && (before = analysis.replay->at(range.from - Seconds(1))) != nullptr
                                               && before->delay.max() > inFlight.count();) {
        range.from -= Seconds(static_cast<int>(before->delay.max()));
    }
    return range;
}

class RangeReplay
{
public:
    RangeReplay(const Observation &observation, const Analysis &analysis)
        : m_analysis(analysis)
        , m_asked(observation.timeline, analysis.hasData ? rangeToReplay(analysis) : TimeRange())
        , m_from(std::max(analysis.range.from,
                          analysis.limits.earlier.empty() ? Time() : analysis.limits.earlier.back().until))
    {}

    WhatIf at(double triggeredTps) const
    {
        // The other limit holds from the start of the range, or from when the limits last changed.
        Limits limits = m_analysis.limits;
        limits.earlier.push_back({m_from, limits.combinedTps, limits.triggeredTps});
        limits.triggeredTps = std::max(triggeredTps, 1.0);
        limits.enforced = true;
        const Capacity &capacity = m_analysis.capacity;
        const Replay atLow = replayOf(m_asked, {}, {limits, capacity.low});
        // More capacity changes nothing in the range where the writer never held anything up.
        const bool differs = atLow.filledTheWriter && capacity.low < capacity.high;
        const Replay atHigh = differs ? replayOf(m_asked, {}, {limits, capacity.high}) : Replay();
        return {triggeredTps, worstOf(atLow, limits, capacity.low),
                worstOf(differs ? atHigh : atLow, limits, capacity.high)};
    }

private:
    WorstDelays worstOf(const Replay &replay, const Limits &limits, double capacity) const
    {
        if (replay.points.empty()) {
            return {};
        }
        const Load &load = m_analysis.load;
        const BySide<FractionalSeconds> wait = modelledWait(replay.stages, limits, capacity, load);
        const BacklogPoint &last = replay.points.back();
        const int end = m_asked.length();
        WorstDelays worst;
        for (const Side side : bothSides) {
            float longest = 0;
            for (int second = std::min(m_asked.secondOf(m_from), end); second < end; ++second) {
                longest = std::max(longest, replay.points[second].delay[side]);
            }
            worst[side] = FractionalSeconds(longest);
            // What is still queued counts with the wait ahead of it.
            for (int second = end - static_cast<int>(last.delay[side]); second < end; ++second) {
                const double shareBehind = m_asked.documents[side].between(second + 1, end) / last.documents[side];
                if (m_asked.documents[side].in(second) > 0) {
                    worst[side] = std::max(worst[side], Seconds(end - second) + wait[side] * (1 - shareBehind));
                }
            }
        }
        // What is left keeps flowing into the writer, where primary changes made later queue behind it.
        if (load.primary > 0) {
            const double flooding = (load.primary + limits.triggeredTps - capacity) / capacity;
            worst.primary =
                std::max(worst.primary, FractionalSeconds(replay.stages.atTheWriter / capacity
                                                          + replay.stages.unreleased / limits.triggeredTps * flooding));
        }
        return worst;
    }

    const Analysis &m_analysis;
    Asked m_asked;
    Time m_from;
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
