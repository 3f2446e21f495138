#pragma once

#include "app/search/compare/joined_row.h"

#include <deque>
#include <map>

namespace joinwatch::compare {

/// The latest sampled changes, by row. They tell an old value in a document from one that its row never had.
class ChangeLog
{
public:
    void add(const RowChange &change);
    /// In no order.
    std::vector<const RowChange *> changesOf(int role, const Key &key) const;
    /// In the order in which they were added.
    const std::deque<RowChange> &changes() const { return m_changes; }

private:
    std::deque<RowChange> m_changes;
    std::multimap<std::pair<int, Key>, const RowChange *> m_byRow;
};

} // namespace joinwatch::compare
