#pragma once

#include "app/fanout/fanout_cache.h"
#include "app/fanout/inexact.h"

namespace joinwatch {

class HotKeys;

/// The counted transactions of one batch, from when they are read until N of every key in them is settled.
class Account
{
public:
    struct Second
    {
        Time time;
        qint64 bytes = 0;
        qint64 avoidablePrimaryUpdates = 0;
        std::vector<TableCounts> counts; ///< By table. Triggered writes are those last reported.
        quint32 changesEnd = 0;
        bool isReported = false;
        Inexact inexact = Inexact::No;
    };

    Account(const Pipeline &pipeline, const FanoutCache &cache);

    void beginTransaction(size_t index, Time time, const Batch &batch);
    void addChange(int role, KeyTable::Key key, bool isAvoidable);
    void addKeylessChanges(int role, qint64 count);
    void endTransaction();
    void close(Batch batch);

    bool isEmpty() const { return m_seconds.empty(); }
    const std::vector<Second> &seconds() const { return m_seconds; }
    size_t changeCount() const { return m_changes.size(); }
    size_t transactionCount() const { return m_entries.size(); }
    /// Whether no later answer can make it more exact.
    bool isResolved();

    /// Reports the counts by what is known now; a second call reports only the difference.
    void price(Update &update);
    /// Keeps only the transactions that caused the most documents.
    void keepLeaders();
    /// After the last price(): reports the leading transactions and tallies the keys.
    void attribute(Update &update, HotKeys &hotKeys);

private:
    /// A run of changes to consecutive keys, as a batch job makes them.
    struct Changes
    {
        KeyTable::Key firstKey;
        qint32 value; ///< N if known; for keyless changes their number; otherwise the key's moves until then.
        quint16 count;
        quint8 role;
        bool isAvoidable : 1;
        bool isKnown : 1;
        bool isKeyless : 1;
    };

    struct Entry
    {
        quint32 transaction;
        Slice changes;
        Time time;
    };

    struct Leader
    {
        Transaction transaction;
        Slice changes;
    };

    struct Price
    {
        double documents;
        Inexact inexact;
    };

    bool precedesBreak(size_t index) const { return index < m_brokenBefore[m_changes[index].role]; }
    Price priceOf(size_t index, KeyTable::Key key) const;
    /// Calls back with the run, the key and the price of each change.
    template <typename Function>
    void forEachChange(Slice changes, const Function &function) const;
    void addDocuments(Slice changes, std::vector<double> &byTable) const;
    Leader leaderOf(const Entry &entry) const;

    const FanoutCache &m_cache;
    std::vector<int> m_tableOfRole;
    size_t m_tableCount;
    Batch m_batch;
    std::vector<Second> m_seconds;
    std::vector<Changes> m_changes;
    std::vector<Entry> m_entries;
    std::vector<Leader> m_leaders;
    std::vector<quint32> m_epochs;      ///< By role, of its last change.
    std::vector<size_t> m_brokenBefore; ///< By role: changes before this one are of an earlier epoch.
    size_t m_resolvedChanges = 0;
};

} // namespace joinwatch
