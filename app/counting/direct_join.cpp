#include "app/counting/direct_join.h"

namespace joinwatch {

DirectJoin::DirectJoin(const PlannedRole &role, KeyTable &table, bool keepsHistory)
    : m_table(table)
    , m_keepsHistory(keepsHistory)
    , m_hasIntegerKey(role.hasIntegerKey())
    , m_hasChanged(!role.indexed) // A pass is under way from the start, so every move can be near it.
{}

void DirectJoin::addParkedSpellings(std::vector<Bytes> &spellings, PreciseTime now) const
{
    for (quint32 id = 0; id < m_parked->spellings.size(); ++id) {
        if (isOfUse(m_parked->moves[id].lastVisible, now)) {
            spellings.push_back(m_parked->spellings[id]);
        }
    }
}

void DirectJoin::unpark(PreciseTime now)
{
    for (quint32 id = 0; id < m_parked->spellings.size(); ++id) {
        const KeyMoves::Moved &parked = m_parked->moves[id];
        if (!isOfUse(parked.lastVisible, now)) {
            m_table.missMovesUntil(parked.lastVisible);
        } else if (const std::optional<KeyTable::Key> key = m_table.keyOf(m_parked->spellings[id])) {
            m_table.moves().add(*key, parked);
        } else {
            m_table.missMovesUntil(parked.lastVisible);
            m_table.detachHistory();
        }
    }
    m_parked = std::make_unique<Parked>();
    m_hasChanged = true;
}

void DirectJoin::move(Bytes spelling, qint32 documents, LogEnd end, PreciseTime visible, PreciseTime now)
{
    if (!spelling.empty() && !m_hasChanged && !isOfUse(visible, now)) {
        m_table.missMovesUntil(visible);
    } else if (!spelling.empty() && !tracksAllKeys()) {
        const quint32 id = m_parked->spellings.add(spelling);
        if (id == m_parked->moves.size()) {
            m_parked->moves.addKey();
        }
        m_parked->moves.move(id, end, documents, visible);
    } else if (const std::optional<KeyTable::Key> key = spelling.empty() ? std::nullopt : m_table.keyOf(spelling)) {
        m_table.moves().move(*key, end, documents, visible);
    } else {
        m_table.addDrift(end, std::max(std::abs(documents), 1), visible);
    }
}

} // namespace joinwatch
