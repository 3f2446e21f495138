#include "app/watch/transaction_trail.h"

namespace joinwatch {

void TransactionTrail::note(TransactionStart transaction)
{
    const std::scoped_lock lock(m_mutex);
    m_recent.push_back(std::move(transaction));
}

void TransactionTrail::rewindTo(LogPosition position)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_recent, [position](const TransactionStart &recent) { return recent.position >= position; });
}

CountedTransactions TransactionTrail::before(LogPosition position) const
{
    const std::scoped_lock lock(m_mutex);
    CountedTransactions counted = m_old;
    for (auto recent = m_recent.begin(); recent != m_recent.end() && recent->position < position; ++recent) {
        counted.add(*recent);
    }
    return counted;
}

void TransactionTrail::moveOnTo(LogPosition position)
{
    const std::scoped_lock lock(m_mutex);
    for (; !m_recent.empty() && m_recent.front().position < position; m_recent.pop_front()) {
        m_old.add(m_recent.front());
    }
}

} // namespace joinwatch
