#include "app/verify/key_walk.h"

#include "app/fanout/key_queries.h"
#include "app/mysql/join_sql.h"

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

void KeyWalk::overDocuments(const OnKeys &onKeys)
{
    const PlannedRole &primary = m_tables.plan().roles.front();
    for (int shard = 0; shard < std::ssize(primary.tables); ++shard) {
        walk(0, shard, nullptr, "TRUE", syncedSql(m_tables.plan(), 0, "t0"), onKeys);
    }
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
                walk(joined.parent, shard, index, index ? refers : "TRUE", index ? "" : " AND " + refers, addParents);
            }
        }
    }
    return std::move(keysByRole.front());
}

void KeyWalk::walk(int role, int shard, const IndexSchema *index, const QByteArray &within, const QByteArray &also,
                   const OnKeys &onKeys)
{
    const TableSchema &table = m_tables.shardsOf(role)[shard];
    const QStringList &key = m_tables.plan().roles[role].key;
    index = index ? index : table.indexOn(table.primaryKey.isEmpty() ? key : table.primaryKey);
    QByteArrayList fields;
    for (const QString &column : key) {
        fields.append(compare::printedSql(table.column(column)));
    }

    for (IndexWalk ranges(table, index, boundingColumns(table, index, within == "TRUE" ? 0 : 1), within);
         !ranges.isDone(); ranges.advance()) {
        QList<Key> keys;
        m_pace.persistSized(m_rows, [&](size_t rows) {
            keys.clear();
            const QByteArray range =
                m_session.read([&](Connection &connection) { return ranges.nextRange(connection, rows); });
            compare::Selects select;
            select.add(fields, ranges.tableSql() + " WHERE " + range + " AND " + within + also,
                       [&keys](const compare::Selects::Texts &texts) {
                           if (std::optional<Key> whole = compare::SourceTables::wholeKeyIn(texts)) {
                               keys.append(std::move(*whole));
                           }
                       });
            m_tables.run(select);
            return rows;
        });
        onKeys(keys, shard);
        m_pace.rest();
    }
}

} // namespace joinwatch::verify
