#pragma once

#include "models/timeline/samples.h"

namespace joinwatch {

/// The documents that a transaction caused: all of them, or those through one table.
qint64 documentsOf(const Transaction &transaction);
qint64 documentsOf(const Transaction &transaction, int table);

qint64 rowsOf(const Transaction &transaction);
/// Those that its updates changed in one table.
QStringList columnsOf(const Transaction &transaction, int table);

/// The server variable that has Transaction::statement logged.
QString statementSettingOf(bool isMariaDb);

/// A transaction that caused fewer is not listed, and its author is not looked for.
constexpr qint64 fewestDocumentsOfNote = 100;

/// The hottest keys and largest transactions of one minute, in bounded memory.
class Attribution
{
public:
    /// Merges with the key's earlier load, whose time becomes that of the larger part.
    void add(const KeyLoad &load);
    /// Replaces an earlier report of the same transaction, but keeps its author. Each table's largest is always kept.
    void add(const Transaction &transaction);

    /// Adding these, in this order, to an empty Attribution makes it equal to this one.
    std::vector<KeyLoad> keys() const;
    const std::vector<Transaction> &transactions() const { return m_transactions; }

    // Each ranks what several minutes hold of the range, most documents first.
    using Minutes = std::vector<const Attribution *>;
    static std::vector<KeyLoad> hotKeys(const Minutes &minutes, TimeRange range, int count);
    static std::vector<Transaction> largestTransactions(const Minutes &minutes, TimeRange range, int count);
    static std::vector<std::optional<Transaction>> largestByTable(const Minutes &minutes, TimeRange range,
                                                                  int tableCount);

private:
    /// Keys are told apart by a hash of table and value, so that ranking a day of them reads no text.
    struct Key
    {
        std::size_t hash = 0;
        KeyLoad load;
    };

    void pruneTransactions();

    std::vector<Key> m_keys;
    std::vector<Transaction> m_transactions; ///< Largest first.
};

} // namespace joinwatch
