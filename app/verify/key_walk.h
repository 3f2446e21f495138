#pragma once

#include "app/fanout/index_walk.h"
#include "app/search/compare/packed_row.h"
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

    /// The next few primary rows that should have a document, in the first shard. Unset after the last.
    std::optional<std::vector<compare::PackedRow>> nextRows(const QByteArrayList &fields);
    /// The keys of those that nextRows() has not given, in every shard.
    void overDocuments(const OnKeys &onKeys);
    /// The primary rows that those of each role lead to now, whether or not they should have a document.
    QSet<compare::Key> documentsOf(std::vector<QSet<compare::Key>> keysByRole);

private:
    struct Walk
    {
        int role = 0;
        int shard = 0;
        IndexWalk ranges;
        QByteArray condition;
    };

    /// `within` is on the first columns of the index, and `also` on any.
    Walk begin(int role, int shard, const IndexSchema *index, const QByteArray &within, const QByteArray &also) const;
    Walk &walkOfDocuments(int shard);
    std::vector<compare::PackedRow> readRange(Walk &walk, const QByteArrayList &fields, ChunkSize &size);
    void finish(Walk &walk, const OnKeys &onKeys);

    compare::SourceTables &m_tables;
    Session &m_session;
    Pace &m_pace;
    ChunkSize m_keys{5000, 20'000};
    ChunkSize m_rows{250, 4000};
    std::optional<Walk> m_documents;
};

} // namespace joinwatch::verify
