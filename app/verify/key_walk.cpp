#include "app/verify/key_walk.h"

#include "app/fanout/key_queries.h"
#include "app/mysql/join_sql.h"

#include <numeric>

namespace joinwatch::verify {
namespace {

using compare::Key;

/// InnoDB ends every index with the primary key. A range cannot end at a NULL, which only the first column may hold.
QStringList boundingColumns(const TableSchema &table, const IndexSchema *index, qsizetype withoutNulls)
{
    QStringList columns = (index ? index->columns : QStringList()) + table.primaryKey;
    columns.removeDuplicates();
    for (qsizetype column = withoutNulls; column < columns.size(); ++column) {
        if (table.positionOf(columns[column]) < 0 || table.column(columns[column]).isNullable) {
            return columns.first(std::max<qsizetype>(column, 1));
        }
    }
    return columns;
}

} // namespace

std::optional<std::vector<compare::PackedRow>> KeyWalk::nextRows(const QByteArrayList &fields)
{
    Walk &walk = walkOfDocuments(0);
    if (walk.ranges.isDone()) {
        return std::nullopt;
    }
    m_pace.rest();
    return readRange(walk, fields, m_rows);
}

void KeyWalk::overDocuments(const OnKeys &onKeys)
{
    for (int shard = 0; shard < std::ssize(m_tables.shardsOf(0)); ++shard) {
        finish(walkOfDocuments(shard), onKeys);
    }
}

KeyWalk::Walk &KeyWalk::walkOfDocuments(int shard)
{
    if (!m_documents || m_documents->shard != shard) {
        m_documents.emplace(begin(0, shard, nullptr, "TRUE", syncedSql(m_tables.plan(), 0, "t0")));
    }
    return *m_documents;
}

QSet<Key> KeyWalk::documentsOf(std::vector<QSet<Key>> keysByRole)
{
    const Pipeline &pipeline = m_tables.plan().pipeline;
    for (int role = static_cast<int>(keysByRole.size()) - 1; role > 0; --role) {
        const Role &joined = pipeline.roles[role];
        const QList<Key> keys = std::exchange(keysByRole[role], {}).values();
        const auto addParents = [&](const QList<Key> &parents, int /*shard*/) {
            for (const Key &parent : parents) {
                keysByRole[joined.parent].insert(parent);
            }
        };
        for (qsizetype first = 0; first < keys.size(); first += maxKeysPerQuery) {
            for (int shard = 0; shard < std::ssize(m_tables.shardsOf(joined.parent)); ++shard) {
                const TableSchema &table = m_tables.shardsOf(joined.parent)[shard];
                const IndexSchema *index = table.indexOn(joined.foreignKey);
                const QByteArray refers =
                    compare::hasKeySql(table, joined.foreignKey, keys.mid(first, maxKeysPerQuery));
                Walk walk = begin(joined.parent, shard, index, index ? refers : "TRUE", index ? "" : " AND " + refers);
                finish(walk, addParents);
            }
        }
    }
    return std::move(keysByRole.front());
}

KeyWalk::Walk KeyWalk::begin(int role, int shard, const IndexSchema *index, const QByteArray &within,
                             const QByteArray &also) const
{
    const TableSchema &table = m_tables.shardsOf(role)[shard];
    index =
        index ? index : table.indexOn(table.primaryKey.isEmpty() ? m_tables.plan().roles[role].key : table.primaryKey);
    return {role, shard, IndexWalk(table, index, boundingColumns(table, index, within == "TRUE" ? 0 : 1), within),
            within + also};
}

std::vector<compare::PackedRow> KeyWalk::readRange(Walk &walk, const QByteArrayList &fields, ChunkSize &size)
{
    std::vector<compare::PackedRow> found;
    m_pace.persistSized(size, [&](size_t rows) {
        found.clear();
        const QByteArray range =
            m_session.read([&](Connection &connection) { return walk.ranges.nextRange(connection, rows); });
        compare::Selects select;
        select.add(fields, walk.ranges.tableSql() + " WHERE " + range + " AND " + walk.condition,
                   [&found](compare::Selects::Texts texts) { found.emplace_back(texts); });
        m_tables.run(select);
        return rows;
    });
    walk.ranges.advance();
    return found;
}

void KeyWalk::finish(Walk &walk, const OnKeys &onKeys)
{
    QByteArrayList fields;
    for (const QString &column : m_tables.plan().roles[walk.role].key) {
        fields.append(compare::printedSql(walk.ranges.table().column(column)));
    }
    std::vector<int> positions(fields.size());
    std::iota(positions.begin(), positions.end(), 0);
    while (!walk.ranges.isDone()) {
        QList<Key> keys;
        for (const compare::PackedRow &row : readRange(walk, fields, m_keys)) {
            if (Key key = row.keyAt(positions); !key.isEmpty()) {
                keys.append(std::move(key));
            }
        }
        onKeys(keys, walk.shard);
        m_pace.rest();
    }
}

} // namespace joinwatch::verify
