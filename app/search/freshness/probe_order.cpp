#include "app/search/freshness/probe_order.h"

#include <algorithm>

namespace joinwatch {

ProbeOrder::ProbeOrder(const SampleQueue &queue)
    : m_queue(queue)
{}

std::optional<SampleQueue::Id> ProbeOrder::next(PreciseTime now) const
{
    // The oldest change that is known to wait is the delay.
    const std::optional<Id> waiting = oldestWaiting();
    if (waiting && !isProbedThisRound(*waiting)) {
        return waiting;
    }

    // A sync works roughly in order, so its front lies between the last change found and that one.
    if (const std::vector<Id> front = unprobedAtFront(); !front.empty()) {
        const size_t furthest = waiting ? front.size() / 2 : front.size() - 1;
        return front[std::min(m_stride - 1, furthest)];
    }

    // Only roughly, though. Once a round, see whether much later changes are passing it.
    const std::vector<Id> unprobed = inState(State::Unprobed);
    const bool hasLookedAhead = waiting && m_probedThisRound.back() > *waiting;
    if (waiting && now - waiting->first >= skippedAge && !hasLookedAhead) {
        const auto witness = std::ranges::upper_bound(unprobed, Id{waiting->first + skippedAge / 2, 0});
        if (witness != unprobed.end() && now - witness->first >= skippedAge / 4) {
            return *witness;
        }
    }

    // An unclear change that turns up later still gives a delay. Only the oldest is worth a long watch.
    const std::vector<Id> unclear = inState(State::Unclear);
    for (const Id &id : unclear) {
        const bool isWatched = id == unclear.front() || m_queue.at(id).unclearProbes < patienceWithUnclear;
        if (isWatched && !isProbedThisRound(id)) {
            return id;
        }
    }

    // Last, those that the search for the front stepped over.
    const auto steppedOver = waiting ? std::ranges::lower_bound(unprobed, *waiting) : unprobed.end();
    return steppedOver == unprobed.begin() ? std::nullopt : std::optional(*std::prev(steppedOver));
}

std::vector<SampleQueue::Id> ProbeOrder::inState(State state) const
{
    return m_queue.select(
        [&](const auto &change) { return change.state == state && change.committed >= m_heldBefore; });
}

std::optional<SampleQueue::Id> ProbeOrder::oldestWaiting() const
{
    const std::vector<Id> waiting = inState(State::Waiting);
    return waiting.empty() ? std::nullopt : std::optional(waiting.front());
}

std::vector<SampleQueue::Id> ProbeOrder::unprobedAtFront() const
{
    const Id end = oldestWaiting().value_or(Id{PreciseTime::max(), 0});
    PreciseTime begin;
    for (const PreciseTime shown : m_shown) {
        if (shown <= end.first) {
            begin = std::max(begin, shown);
        }
    }
    std::vector<Id> ids = inState(State::Unprobed);
    std::erase_if(ids, [&](const Id &id) { return id.first < begin || id > end; });
    return ids;
}

bool ProbeOrder::isProbedThisRound(const Id &id) const
{
    return std::ranges::find(m_probedThisRound, id) != m_probedThisRound.end();
}

void ProbeOrder::noteShown(PreciseTime committed, bool isAtFront)
{
    constexpr size_t remembered = 64;
    m_stride = isAtFront ? 1 : std::min(m_stride * 2, bisecting);
    m_shown.push_back(committed);
    if (m_shown.size() > remembered) {
        m_shown.pop_front();
    }
}

bool ProbeOrder::hasShownAfter(PreciseTime time) const
{
    return std::ranges::any_of(m_shown, [time](PreciseTime shown) { return shown > time; });
}

} // namespace joinwatch
