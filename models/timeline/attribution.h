#pragma once

#include "models/timeline/samples.h"

namespace joinwatch {

/// The documents that a transaction caused: all of them, or those through one table.
qint64 documentsOf(const Transaction &transaction);
qint64 documentsOf(const Transaction &transaction, int table);

qint64 rowsOf(const Transaction &transaction);

/// The hottest keys and largest transactions of one minute, in bounded memory.
class Attribution
{
public:
    /// Merges with the key's earlier load, whose time becomes that of the larger part.
    void add(const KeyLoad &load);
    /// Replaces an earlier report of the same transaction. Each table's largest is always kept.
    void add(const Transaction &transaction);

    const std::vector<KeyLoad> &keys() const { return m_keys; }
    const std::vector<Transaction> &transactions() const { return m_transactions; }

private:
    void pruneTransactions();

    std::vector<KeyLoad> m_keys;
    std::vector<Transaction> m_transactions; ///< Largest first.
};

} // namespace joinwatch
