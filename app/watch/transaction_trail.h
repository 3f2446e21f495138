#pragma once

#include "app/binlog/counted_transactions.h"

#include <deque>
#include <mutex>

namespace joinwatch {

/// Says which transactions lie before a recent place of the live stream, so that the place can be found on another
/// server. The thread that reads is ahead of the count, and the count is ahead of its checkpoints.
class TransactionTrail
{
public:
    explicit TransactionTrail(CountedTransactions beforeStart)
        : m_old(std::move(beforeStart))
    {}

    /// On the thread that reads.
    void note(TransactionStart transaction);
    /// A stream starts there, and will bring these again.
    void rewindTo(LogPosition position);

    CountedTransactions before(LogPosition position) const;
    /// No earlier place will be asked for.
    void moveOnTo(LogPosition position);

private:
    mutable std::mutex m_mutex;
    CountedTransactions m_old;
    std::deque<TransactionStart> m_recent;
};

} // namespace joinwatch
