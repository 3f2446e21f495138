#pragma once

#include "app/binlog/batch.h"
#include "app/counting/key_table.h"

namespace joinwatch {

/// By role; the primary table's entry is unused.
using KeyTables = std::vector<std::unique_ptr<KeyTable>>;

/// A join of the primary table, and the joins below it. A document that moves between keys of the first takes along
/// one of N in each of the others, for every key that its route leads to.
///
/// Routes and canonical forms cost queries. So until a row of the family changes, its moves are only *parked*: summed
/// by the spelling of their key.
class JoinFamily
{
public:
    /// Without `keepsHistory`, moves that no look-up can be near are of no use until a row has changed.
    JoinFamily(const JoinPlan &plan, int firstRole, KeyTables &tables, bool keepsHistory);

    /// Whether prepare() needs to be given the steps.
    bool needsLookUps() const { return m_needsLookUps; }
    /// Asks what applying these steps of the family will need. It may throw and be repeated.
    void prepare(std::span<const Step> steps, const JoinPlan &plan, LookUps &lookUps);
    void noteChange() { m_hasChanged = true; }
    void move(Bytes spelling, qint32 documents, LogEnd end, PreciseTime visible, PreciseTime now);
    /// In the later log, a row above this join has changed where it leads: the one with this key, or any.
    void forgetRoutes(int role, std::optional<KeyTable::Key> firstKey, PreciseTime visible);
    void endStretch() { m_parked->moves.endStretch(); }

    /// Whether every move is in the key tables, as a pass over all keys needs them.
    bool tracksAllKeys() const { return m_hasChanged || !m_needsLookUps; }
    /// The routes are known to have been right only once the reader has got here with no drift.
    LogPosition routedUpTo() const { return m_routedUpTo; }
    size_t parkedKeys() const { return m_parked->spellings.size(); }

private:
    struct DeeperJoin
    {
        int role;
        std::vector<std::optional<Slice>> routeOf; ///< By key of the first join, into `targets`.
        std::vector<KeyTable::Key> targets;
        PreciseTime unsteadyUntil; ///< A query before then may not see the routes as the log has them.
        absl::flat_hash_map<KeyTable::Key, PreciseTime> unsteadyKeys;
    };

    struct Parked
    {
        StringPool spellings;
        KeyMoves moves;
    };

    KeyTable &table(int role) { return *m_tables[role]; }
    void learnSpellings(int role, std::vector<Bytes> spellings, const JoinPlan &plan, LookUps &lookUps);
    void learnRoutes(DeeperJoin &join, std::span<const Bytes> spellings, const JoinPlan &plan, LookUps &lookUps);
    /// Calls back with each table that a move of the spelling concerns, and its key there, unset if that is not known.
    template <typename Function>
    void forEachTarget(Bytes spelling, const Function &function);

    int m_first;
    KeyTables &m_tables;
    std::vector<DeeperJoin> m_deeper;
    bool m_keepsHistory;
    bool m_needsLookUps = false;
    bool m_hasChanged = false;
    std::unique_ptr<Parked> m_parked = std::make_unique<Parked>();
    LogPosition m_routedUpTo;
};

} // namespace joinwatch
