#pragma once

#include "app/search/freshness/sample_queue.h"

#include <deque>

namespace joinwatch {

/// Chooses the change to search for next, so that a few searches find the front of a backlog and then keep up with it.
class ProbeOrder
{
public:
    using Id = SampleQueue::Id;

    /// From this age on, a waiting change is checked for having been skipped by the sync rather than delayed.
    static constexpr Seconds skippedAge{120};
    static constexpr int patienceWithUnclear = 2;

    /// `queue` must outlive it.
    explicit ProbeOrder(const SampleQueue &queue);
    Q_DISABLE_COPY_MOVE(ProbeOrder)

    void holdBefore(PreciseTime time) { m_heldBefore = time; }
    std::optional<Id> next(PreciseTime now) const;

    void noteProbed(const Id &id) { m_probedThisRound.push_back(id); }
    /// `isAtFront`: it has only just shown, so the next change is probably still waiting.
    void noteShown(PreciseTime committed, bool isAtFront);
    void noteWaiting() { m_stride = bisecting; }
    void endRound() { m_probedThisRound.clear(); }

    Id lastProbed() const { return m_probedThisRound.back(); }
    bool isProbedThisRound(const Id &id) const;
    std::optional<Id> oldestWaiting() const;
    bool isFrontFound() const { return unprobedAtFront().empty(); }
    bool hasShownAfter(PreciseTime time) const;

private:
    using State = SampledChange::State;

    static constexpr size_t bisecting = SampleQueue::capacity;

    std::vector<Id> inState(State state) const;
    std::vector<Id> unprobedAtFront() const;

    const SampleQueue &m_queue;
    PreciseTime m_heldBefore;
    std::vector<Id> m_probedThisRound;
    std::deque<PreciseTime> m_shown; ///< Commit times of the changes found last.
    size_t m_stride = bisecting;     ///< How far past the last of them to look next.
};

} // namespace joinwatch
