#pragma once

#include "app/binlog/gtid_set.h"
#include "app/binlog/transaction_start.h"
#include "models/timeline/update.h"

namespace joinwatch {

/// Which transactions lie behind a reader, in terms that still hold in another server's log.
class CountedTransactions
{
public:
    /// All that the server had executed at that time.
    CountedTransactions(GtidSet executed, Microtime time);
    /// Unset for a checkpoint that does not say.
    static std::optional<CountedTransactions> before(const Checkpoint &checkpoint);
    void storeIn(Checkpoint &checkpoint) const;

    void add(const TransactionStart &transaction);
    void add(const GtidSet &executed) { m_ids.add(executed); }
    /// For a log whose ids mean something else: after a reset, or on a server that was not replicated with GTIDs.
    void forgetIds() { m_ids = {}; }
    const GtidSet &ids() const { return m_ids; }

    bool contains(const TransactionStart &transaction) const;
    /// Without GTIDs or commit times, contains() only tells at about which second the rest begins.
    bool isSureOf(const TransactionStart &transaction) const;

private:
    bool goesById(const TransactionStart &transaction) const;

    GtidSet m_ids;
    Microtime m_latest;
    bool m_hasReadAny = false;
};

} // namespace joinwatch
