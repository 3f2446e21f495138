#include "app/search/compare/change_log.h"

namespace joinwatch::compare {

void ChangeLog::add(const RowChange &change)
{
    constexpr size_t mostChanges = 8192;
    m_byRow.emplace(std::pair(change.role, change.key), &m_changes.emplace_back(change));
    if (m_changes.size() > mostChanges) {
        // A multimap keeps equal keys in the order of their insertion.
        m_byRow.erase(m_byRow.lower_bound({m_changes.front().role, m_changes.front().key}));
        m_changes.pop_front();
    }
}

std::vector<const RowChange *> ChangeLog::changesOf(int role, const Key &key) const
{
    std::vector<const RowChange *> changes;
    for (auto [entry, end] = m_byRow.equal_range({role, key}); entry != end; ++entry) {
        changes.push_back(entry->second);
    }
    return changes;
}

} // namespace joinwatch::compare
