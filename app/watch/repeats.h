#pragma once

#include "app/binlog/batch.h"
#include "app/binlog/counted_transactions.h"

#include <memory>
#include <mutex>
#include <set>

namespace joinwatch {

/// Finds the transactions of a new server's log that were counted on the old one. They still move N.
class Repeats
{
public:
    /// Null if there has been no other server.
    explicit Repeats(std::shared_ptr<const CountedTransactions> counted)
        : m_counted(std::move(counted))
    {}

    /// On the thread that reads.
    void note(const TransactionStart &transaction);
    /// On the thread that counts.
    void mark(std::span<Batch> batches);

private:
    const std::shared_ptr<const CountedTransactions> m_counted;
    std::mutex m_mutex;
    std::set<LogPosition> m_starts;
};

} // namespace joinwatch
