#pragma once

#include "app/fanout/key_queries.h"
#include "app/plan/gentle_reader.h"
#include "app/plan/row_query.h"

#include <absl/container/flat_hash_map.h>

namespace joinwatch {

/// The documents that changed rows trigger through one join.
class KeyDocuments
{
public:
    /// `place` is that of the role in MatchedRow::roles.
    KeyDocuments(GentleReader &reader, const JoinPlan &plan, int role, size_t place);

    /// Asks the server about the keys of these rows, and forgets those before.
    void count(std::span<const MatchedRow> rows);
    /// Those that the row belongs to before or after its change.
    qint64 documentsOf(const MatchedRow &row) const;

private:
    void countByIndex(std::span<const Bytes> spellings);
    void countAllKeys();
    void addCounts(const QByteArrayList &selects);

    GentleReader &m_reader;
    const JoinPlan &m_plan;
    int m_role;
    size_t m_place;
    KeyQueries m_queries;
    ChunkSize m_keysAtOnce{200, 20'000};
    absl::flat_hash_map<std::string, std::string> m_canonical; ///< By spelling.
    absl::flat_hash_map<std::string, qint64> m_documents;      ///< By canonical form.
    bool m_hasAllKeys = false;
};

} // namespace joinwatch
