#pragma once

#include "app/counting/change_list.h"
#include "app/counting/schema_history.h"
#include "models/timeline/update.h"

namespace joinwatch {

class HotKeys;

/// The counted transactions of one batch, from when they are read until N of every key in them is settled.
class PendingBatch
{
public:
    struct Second
    {
        Time time;
        LogPosition start;
        qint64 bytes = 0;
        qint64 avoidablePrimaryUpdates = 0;
        std::vector<TableCounts> counts; ///< By table. The documents are those last reported.
        std::vector<qint64> unseen;      ///< By table, or empty: the most documents of changes that the log lacks.
        std::vector<std::pair<int, Cascade>> cascades; ///< With the table that each is put down to.
        Slice runs;
        bool isReported = false;
        Inexact inexact = Inexact::No;
    };

    PendingBatch(const FanoutCache &cache, const SchemaHistory &schemas, LogEnd end);

    void beginTransaction(size_t index, Time time, const Batch &batch);
    ChangeList &changes() { return m_changes; }
    void addUnseenChanges(int role, qint64 mostDocuments);
    void addCascade(int role, Cascade cascade);
    /// What follows a schema change is kept apart from what precedes it.
    void endTransaction(bool changesSchema);
    void finishReading(Batch batch);

    bool isEmpty() const { return m_seconds.empty(); }
    bool awaitsCascadeSizes() const { return m_hasCascades && !m_cache.hasCascadeSizes(); }
    const std::vector<Second> &seconds() const { return m_seconds; }
    size_t runCount() const { return m_changes.size(); }
    size_t transactionCount() const { return m_entries.size(); }

    /// Reports the counts by what is known now; a later call reports only the difference. Without a budget, a key that
    /// has not been counted yet casts no doubt.
    void report(Update &update, DriftBudget *budget);
    /// Keeps only the transactions that caused the most documents.
    void keepLeaders();
    /// After the last report(): reports the leading transactions and tallies the keys.
    void attribute(Update &update, HotKeys &hotKeys);

private:
    struct Entry
    {
        quint32 transaction;
        Slice runs;
        Time time;
    };

    struct Leader
    {
        Transaction transaction;
        LogPosition start;
        Slice runs;
    };

    std::vector<ChangeList::Misread> misreadAt(LogPosition position) const;
    std::vector<TableCounts> documentsOf(Second &second, DriftBudget *budget) const;
    void addDocuments(Slice runs, std::span<const ChangeList::Misread> misread, std::vector<double> &byTable) const;
    Leader leaderOf(const Entry &entry) const;

    const Pipeline &pipeline() const { return m_cache.plan().pipeline; }

    const FanoutCache &m_cache;
    const SchemaHistory &m_schemas;
    std::vector<int> m_tableOfRole;
    size_t m_tableCount = 0;
    Batch m_batch;
    std::vector<Second> m_seconds;
    bool m_isSecondOpen = false;
    bool m_hasCascades = false;
    ChangeList m_changes;
    std::vector<Entry> m_entries;
    std::vector<Leader> m_leaders;
};

} // namespace joinwatch
