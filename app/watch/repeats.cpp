#include "app/watch/repeats.h"

namespace joinwatch {

void Repeats::note(const TransactionStart &transaction)
{
    if (m_counted && m_counted->isSureOf(transaction) && m_counted->contains(transaction)) {
        const std::scoped_lock lock(m_mutex);
        m_starts.insert(transaction.position);
    }
}

void Repeats::mark(std::span<Batch> batches)
{
    const std::scoped_lock lock(m_mutex);
    if (m_starts.empty()) {
        return;
    }
    for (Batch &batch : batches) {
        for (LoggedTransaction &transaction : batch.transactions) {
            transaction.isRepeat = m_starts.contains(transaction.start);
        }
    }
    m_starts.erase(m_starts.begin(), m_starts.lower_bound(batches.front().end));
}

} // namespace joinwatch
