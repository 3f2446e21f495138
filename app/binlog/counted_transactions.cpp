#include "app/binlog/counted_transactions.h"

namespace joinwatch {
namespace {

/// A replica's log can hold transactions of its own, whose ids nobody else has seen. Those this old are not news.
constexpr std::chrono::hours longestWayToReplica{1};

} // namespace

CountedTransactions::CountedTransactions(GtidSet executed, Microtime time)
    : m_ids(std::move(executed))
    , m_latest(time)
{}

std::optional<CountedTransactions> CountedTransactions::before(const Checkpoint &checkpoint)
{
    if (checkpoint.lastCommitMicroseconds <= 0) {
        return std::nullopt;
    }
    return CountedTransactions(GtidSet::parse(checkpoint.gtids.toUtf8()),
                               Microtime(std::chrono::microseconds(checkpoint.lastCommitMicroseconds)));
}

void CountedTransactions::storeIn(Checkpoint &checkpoint) const
{
    checkpoint.gtids = QString::fromUtf8(m_ids.text());
    checkpoint.lastCommitMicroseconds = m_latest.time_since_epoch().count();
}

void CountedTransactions::add(const TransactionStart &transaction)
{
    m_ids.add(transaction.gtid, transaction.tag);
    // The first replaces the guess, which is too late for a server that was itself behind.
    m_latest =
        std::exchange(m_hasReadAny, true) ? std::max(m_latest, transaction.originalTime) : transaction.originalTime;
}

bool CountedTransactions::goesById(const TransactionStart &transaction) const
{
    return transaction.gtid.kind != Gtid::Kind::None && !m_ids.isEmpty();
}

bool CountedTransactions::contains(const TransactionStart &transaction) const
{
    if (goesById(transaction)) {
        return m_ids.contains(transaction.gtid, transaction.tag)
               || transaction.originalTime < m_latest - longestWayToReplica;
    }
    return transaction.originalTime <= m_latest;
}

bool CountedTransactions::isSureOf(const TransactionStart &transaction) const
{
    return goesById(transaction) || transaction.hasCommitTime;
}

} // namespace joinwatch
