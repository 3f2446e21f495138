#pragma once

#include "tests/lab/paced_loop.h"

#include <atomic>
#include <deque>

namespace joinwatch::lab {

class OpenSearchServer;
class Shop;

/// Per second.
struct SyncLimits
{
    double combined = 1500;
    double triggered = 1000;
    double capacity = 2500;
};

struct SyncProgress
{
    qint64 changes = 0;         ///< Source rows taken.
    qint64 triggered = 0;       ///< Documents that secondary changes joined to.
    qint64 written = 0;         ///< Documents indexed or deleted, not counting the first load.
    qint64 triggeredQueued = 0; ///< Behind the triggered limit.
    qint64 writerQueued = 0;    ///< Behind the shared capacity.
};

/// Keeps the index `items` in step with the shop, through three queues that each keep their order: source rows behind
/// the combined limit, the items that secondary changes join to behind the triggered limit, and then one writer for
/// those and for the primary changes. A document's id is its item's, and its fields are named as the columns are.
class SyncWorker
{
public:
    /// Replaces the index, loads every item into it, and follows changes until destroyed.
    SyncWorker(const Shop &shop, const OpenSearchServer &search, const SyncLimits &limits = {});

    /// While paused it takes and writes nothing: the sync has stopped.
    void setPaused(bool paused) { m_paused = paused; }

    SyncProgress progress() const;
    /// Whether every change committed so far has been written.
    bool isIdle() const;
    QString lastError() const { return m_loop->lastError(); }

private:
    void loadIndex() const;
    void step(SqlClient &sql, double seconds);
    void takeChanges(SqlClient &sql, int count);
    void write(SqlClient &sql, const QStringList &itemIds) const;

    const Shop &m_shop;
    const OpenSearchServer &m_search;
    SyncLimits m_limits;
    std::atomic<bool> m_paused = false;

    Allowance m_combined;
    Allowance m_triggered;
    Allowance m_capacity;
    std::deque<qint64> m_triggeredQueue;
    std::deque<qint64> m_writerQueue;
    SyncProgress m_progress;

    mutable std::mutex m_mutex;
    SyncProgress m_published;
    std::unique_ptr<PacedLoop> m_loop;
};

} // namespace joinwatch::lab
