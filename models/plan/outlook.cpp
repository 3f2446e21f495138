#include "models/plan/outlook.h"

#include "models/analysis/safe_pace.h"

#include <cmath>

namespace joinwatch {
namespace {

/// Second 0 holds the backlog, so that every commit is behind it.
int secondOfCommit(const Commit &commit)
{
    return 1 + static_cast<int>(std::min<FractionalSeconds>(commit.after, Outlook::longest).count());
}

} // namespace

SyncState::SyncState(const Analysis &analysis)
    : m_model{analysis.limits, analysis.capacity.high}
    , m_load(analysis.load)
{
    m_model.limits.earlier.clear();
    // Where nothing has shown the sync's speed, the limits are all there is to go by.
    m_model.limits.enforced |= analysis.capacity.origin == Capacity::Origin::Assumed;
    if (const Backlog &backlog = analysis.backlog; analysis.replay && backlog.documents) {
        const Replay::Stages &stages = analysis.replay->stages;
        m_backlog = {backlog.queued.primary, stages.rows, backlog.queued.secondary, stages.bytes};
    }
}

SyncState SyncState::withoutBacklog() const
{
    SyncState calm = *this;
    calm.m_backlog = {};
    return calm;
}

FractionalSeconds SyncState::timeFor(const Load &work) const
{
    const double pace = safePace(work, m_load, m_model.limits, m_model.capacity.value_or(0));
    return FractionalSeconds(pace > 0 ? safeShare / pace : std::numeric_limits<double>::infinity());
}

Asked SyncState::askedWith(std::span<const Commit> commits, int length) const
{
    const auto curveOf = [&](double Load::*part, qint64 leastOfCommit = 0) {
        std::vector<qint64> counts(length);
        for (int second = 0; second < length; ++second) {
            counts[second] = std::llround(m_load.*part * (second + 1)) - std::llround(m_load.*part * second);
        }
        counts.front() += std::llround(m_backlog.*part);
        for (const Commit &commit : commits) {
            if (const int second = secondOfCommit(commit); second < length) {
                counts[second] += std::max<qint64>(std::llround(commit.work.*part), leastOfCommit);
            }
        }
        return Curve(counts);
    };
    Asked asked;
    asked.range = {Time(), Time(Seconds(length))};
    // One document goes with each commit, to show the wait behind bytes that write none.
    asked.documents = {curveOf(&Load::primary, 1), curveOf(&Load::triggered)};
    asked.rows = curveOf(&Load::combined);
    asked.bytes = curveOf(&Load::bytes);
    return asked;
}

Outlook SyncState::outlookWith(std::span<const Commit> commits) const
{
    constexpr int mostSeconds = Seconds(Outlook::longest).count();
    const int last = commits.empty() ? 0 : secondOfCommit(commits.back());
    Outlook outlook;
    double earlierBacklog = std::numeric_limits<double>::infinity();
    // How far ahead the queue empties is what the replay is to tell, so it runs twice as far until it has.
    for (int length = std::min(last + 64, mostSeconds);; length = std::min(2 * length, mostSeconds)) {
        const Replay replay = replayOf(askedWith(commits, length), {}, m_model);
        outlook = {.isCutShort = true};
        for (int second = 0; second < length && !outlook.clearsIn; ++second) {
            const BacklogPoint &point = replay.points[second];
            // What is queued at the end of one second is done within the next.
            const FractionalSeconds delay(point.delay.max() + 1);
            outlook.backlog.push_back(static_cast<float>(point.documents.sum()));
            outlook.lateFor += Seconds(delay.count() > m_model.limits.delayWarningSeconds ? 1 : 0);
            const int oldestWaiting = second + 1 - static_cast<int>(point.delay.max());
            outlook.isCutShort = outlook.isCutShort && oldestWaiting <= last;
            if (outlook.isCutShort) {
                outlook.delay = std::max(outlook.delay, delay);
            }
            if (second >= last && point.isIdle) {
                outlook.clearsIn = Seconds(second);
            }
        }
        const bool neverClears = !outlook.isCutShort && outlook.backlog.back() >= earlierBacklog;
        if (outlook.clearsIn || neverClears || length == mostSeconds) {
            return outlook;
        }
        earlierBacklog = outlook.backlog.back();
    }
}

} // namespace joinwatch
