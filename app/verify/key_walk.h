#pragma once

#include "app/search/compare/source_tables.h"
#include "app/verify/pace.h"

#include <QSet>

namespace joinwatch::verify {

/// Lists the keys of many rows, in ranges of an index, so that no query is long. Calls block, and throw Error.
class KeyWalk
{
public:
    using OnKeys = std::function<void(const QList<compare::Key> &keys, int shard)>;

    KeyWalk(compare::SourceTables &tables, Session &session, Pace &pace)
        : m_tables(tables)
        , m_session(session)
        , m_pace(pace)
    {}

    /// The primary rows that should have a document.
    void overDocuments(const OnKeys &onKeys);
    /// The primary rows that those of each role lead to now, whether or not they should have a document.
    QSet<compare::Key> documentsOf(std::vector<QSet<compare::Key>> keysByRole);

private:
    /// `within` is on the first columns of the index, and `also` on any.
    void walk(int role, int shard, const IndexSchema *index, const QByteArray &within, const QByteArray &also,
              const OnKeys &onKeys);

    compare::SourceTables &m_tables;
    Session &m_session;
    Pace &m_pace;
    ChunkSize m_rows{5000, 20'000};
};

} // namespace joinwatch::verify
