#pragma once

#include "app/search/compare/comparer.h"
#include "app/verify/key_walk.h"
#include "app/verify/name_set.h"

#include <absl/container/flat_hash_map.h>

#include <memory_resource>

namespace joinwatch::verify {

/// Primary rows that wait for their documents in a scan.
///
/// MySQL reads a range of rows for a fifth of what it costs to look each of them up. So the table is read in key order,
/// as far as the documents ask for it, and a row is kept until its document comes. Where the index is in about that
/// order, few wait at a time. Otherwise they fill a fixed room, and the rows that have found none must be looked up.
class RowsAhead
{
public:
    /// The fields must have been learnt. Rows whose documents are in `seen` are passed over.
    RowsAhead(const compare::Comparer &comparer, KeyWalk &walk, const NameSet &seen);

    /// Unset if it must be looked up. Blocks, and throws Error.
    std::optional<compare::PackedRow> take(const compare::Name &name);
    /// The rows for which no document has come.
    void takeRest(const KeyWalk::OnKeys &onKeys);

private:
    bool readOn();

    const compare::TableLayout &m_primary;
    compare::Identity m_identity;
    QByteArrayList m_fields;
    KeyWalk &m_walk;
    const NameSet &m_seen;
    bool m_isOn;
    /// On the common heap, the holes that rows leave in any order would scatter all that is allocated after them.
    std::pmr::unsynchronized_pool_resource m_pool;
    absl::flat_hash_map<quint64, std::span<char>> m_rows; ///< Their bytes in the pool, by the hash of the name.
    size_t m_bytes = 0;
};

} // namespace joinwatch::verify
