#pragma once

#include "app/binlog/batch.h"
#include "app/counting/key_table.h"

namespace joinwatch {

/// A join whose N only the primary table's rows change, so that the log names every move.
///
/// Canonical forms cost queries. So until a row of the join changes, the moves of keys that are not integers are only
/// *parked*: summed by their spelling.
class DirectJoin
{
public:
    /// Without `keepsHistory`, moves that no look-up can be near are of no use until a row has changed.
    DirectJoin(const PlannedRole &role, KeyTable &table, bool keepsHistory);

    /// Adds the parked spellings that unpark() will need.
    void addParkedSpellings(std::vector<Bytes> &spellings, PreciseTime now) const;
    /// A row of the join is about to change.
    void unpark(PreciseTime now);
    void noteChange() { m_hasChanged = true; }
    /// An empty spelling is a key that the log does not show.
    void move(Bytes spelling, qint32 documents, LogEnd end, PreciseTime visible, PreciseTime now);
    void endStretch() { m_parked->moves.endStretch(); }

    /// Whether every move is in the key table, as a pass over all keys needs them.
    bool tracksAllKeys() const { return m_hasChanged || m_hasIntegerKey; }
    size_t parkedKeys() const { return m_parked->spellings.size(); }

private:
    struct Parked
    {
        StringPool spellings;
        KeyMoves moves;
    };

    bool isOfUse(PreciseTime visible, PreciseTime now) const { return m_keepsHistory || visible >= now; }

    KeyTable &m_table;
    bool m_keepsHistory;
    bool m_hasIntegerKey;
    bool m_hasChanged;
    std::unique_ptr<Parked> m_parked = std::make_unique<Parked>();
};

} // namespace joinwatch
