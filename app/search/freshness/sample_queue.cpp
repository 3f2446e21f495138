#include "app/search/freshness/sample_queue.h"

namespace joinwatch {
namespace {

/// Each sample of a row keeps that row's later values, so a hot row must not have many.
constexpr size_t mostSamplesOfRow = 4;

} // namespace

void SampleQueue::add(const RowChange &change)
{
    const Row row{change.role, change.key};
    const auto known = m_rows.find(row);
    const std::vector<Id> siblings = known == m_rows.end() ? std::vector<Id>() : known->second;
    const bool isDeletion = change.isFollowUp && change.columns.empty();

    // Where a few hot rows take all the writes, their follow-ups are the only samples there are.
    std::optional<SampledChange> sample;
    if (!change.isFollowUp || (siblings.size() < mostSamplesOfRow && !hasSampleNear(change.committed))) {
        sample.emplace(change);
    }

    for (const Id &id : siblings) {
        SampledChange &sibling = m_changes.at(id);
        if (sibling.committed > change.committed) {
            if (sample) {
                sample->addLater(sibling);
            }
        } else if (isDeletion) {
            remove(id);
        } else {
            if (sample) {
                sample->addEarlier(sibling);
            }
            sibling.addLater(change);
        }
    }

    if (sample && !sample->columns.empty()) {
        const Id id{change.committed, m_arrivals++};
        m_changes.emplace(id, std::move(*sample));
        m_rows[row].push_back(id);
        thinOut();
    }
}

void SampleQueue::remove(const Id &id)
{
    if (const auto removed = m_changes.extract(id)) {
        const auto row = m_rows.find({removed.mapped().role, removed.mapped().key});
        std::erase(row->second, id);
        if (row->second.empty()) {
            m_rows.erase(row);
        }
    }
}

SampledChange *SampleQueue::find(const Id &id)
{
    const auto found = m_changes.find(id);
    return found == m_changes.end() ? nullptr : &found->second;
}

std::vector<SampleQueue::Id> SampleQueue::select(const std::function<bool(const SampledChange &)> &isWanted) const
{
    std::vector<Id> ids;
    for (const auto &[id, change] : m_changes) {
        if (isWanted(change)) {
            ids.push_back(id);
        }
    }
    return ids;
}

bool SampleQueue::hasSampleNear(PreciseTime time) const
{
    const auto next = m_changes.lower_bound({time - Milliseconds(999), 0});
    return next != m_changes.end() && next->second.committed < time + Seconds(1);
}

void SampleQueue::thinOut()
{
    if (m_changes.size() <= capacity) {
        return;
    }
    // Samples go where they are denser than twice the mean, so that a long backlog stays evenly covered.
    const Milliseconds span = m_changes.rbegin()->second.committed - m_changes.begin()->second.committed;
    const Milliseconds spacing = 2 * span / static_cast<qint64>(capacity) + Milliseconds(1);
    std::optional<PreciseTime> lastKept;
    bool keptWaiting = false;
    const auto isSurplus = [&](const SampledChange &change) {
        const bool isOldestWaiting = !keptWaiting && change.state == SampledChange::State::Waiting;
        if (lastKept && change.committed - *lastKept < spacing && !isOldestWaiting) {
            return true;
        }
        keptWaiting = keptWaiting || isOldestWaiting;
        lastKept = change.committed;
        return false;
    };
    for (const Id &id : select(isSurplus)) {
        remove(id);
    }
}

} // namespace joinwatch
