#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/replay.h"

namespace joinwatch {

/// Reads the figures of a backlog off a replay.
class BacklogReader
{
public:
    BacklogReader(const Moment &moment, const Asked &asked, const Evidence &evidence, const Replay &replay);

    /// All that needs no forecast.
    Backlog present() const;
    /// The speed of the sync the last time that it was seen to work as fast as it could.
    std::optional<std::pair<Time, double>> lastMeasuredSpeed() const;
    /// A delay that hovers at a threshold must not make the status flap, so it eases late unless the queue has gone.
    FractionalSeconds recentDelay() const;
    /// The longest that a queued write will have waited when it is done, if a new one waits for `wait`.
    FractionalSeconds longestWait(const BySide<FractionalSeconds> &wait) const;
    /// The mean of the last polls. It is the sync's speed only if the sync had work throughout.
    double lateWrites() const;

private:
    float delayAt(int second) const;
    FractionalSeconds ordinaryDelayAt(int second) const;
    int startOfDelayAt(int second, int earliest = 0) const;
    int startOfQueueAt(int second, int earliest = 0) const;
    std::optional<double> meanWrites(int from, int to) const;
    std::optional<double> meanOfWholeSteps(int from, int to) const;
    int startOfLateWork(int last) const;
    std::optional<double> speedWhileAhead(int last, int fewest) const;
    std::optional<double> speedAt(int last) const;
    double doneAt(int second) const;
    double doubtAt(int second) const;
    bool isStop(int from, int to) const;
    std::optional<TimeRange> lastEndedStop(int earliest) const;
    Basis basisOf(int began) const;

    const Moment &m_moment;
    const Asked &m_asked;
    const std::vector<Evidence::Second> &m_seconds;
    const Replay &m_replay;
    int m_last;
};

} // namespace joinwatch
