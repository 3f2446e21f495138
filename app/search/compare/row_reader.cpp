#include "app/search/compare/row_reader.h"

#include "app/fanout/key_queries.h"
#include "app/mysql/comparing.h"

namespace joinwatch::compare {
namespace {

/// Text that is the same for exactly those keys that the join takes as equal, and NULL for one that joins nothing.
QByteArray matchSql(const PlannedRole &joined, const QStringList &columns)
{
    QByteArrayList parts;
    for (size_t part = 0; part < joined.keyParts.size(); ++part) {
        const QByteArray column = columnSql(columns[static_cast<qsizetype>(part)]);
        parts.append("HEX(CONCAT(" + canonicalSql(joined.keyParts[part], column) + "))");
    }
    return parts.isEmpty() ? "NULL" : "CONCAT(" + parts.join(", ',', ") + ')';
}

std::vector<int> childrenOf(const Layout &layout, int role)
{
    std::vector<int> children;
    for (int other = role + 1; other < std::ssize(layout); ++other) {
        if (layout[other].parent == role) {
            children.push_back(other);
        }
    }
    return children;
}

Key textsAt(const Selects::Texts &texts, const std::vector<int> &positions)
{
    Key key;
    for (const int position : positions) {
        key.append(texts[position].value_or(QString()));
    }
    return key;
}

/// The index finds a key only as its own column compares, and the join may take more spellings as equal.
bool indexFindsEveryMatch(const PlannedRole &joined)
{
    return std::ranges::none_of(joined.keyParts, [](const Comparing &part) {
        return part.convertsKey || (part.convertsForeignKey && part.as != Comparing::As::Text);
    });
}

} // namespace

std::vector<JoinedRow> RowReader::read(const std::vector<Request> &requests,
                                       const std::optional<std::set<ColumnId>> &columns)
{
    const Layout &layout = m_tables.layout();
    std::vector<JoinedRow> joinedRows(requests.size(), JoinedRow(layout.size()));
    std::vector<Wanted> wanted;
    wanted.reserve(requests.size());
    for (size_t request = 0; request < requests.size(); ++request) {
        wanted.push_back({request, requests[request].place});
    }
    while (!wanted.empty()) {
        const Level level = readLevel(wanted, columns);
        for (const auto &[request, place, match] : std::exchange(wanted, {})) {
            JoinedRow &rows = joinedRows[request];
            const auto matched = match ? level.byMatch.find({place.role, *match}) : level.byMatch.end();
            const auto found =
                level.byKey.find({place.role, matched == level.byMatch.end() ? place.key : matched->second});
            if (!canRead(place.role)) {
                continue;
            }
            if (found == level.byKey.end()) {
                if (!match || indexFindsEveryMatch(m_tables.plan().roles[place.role])) {
                    markAbsent(place.role, rows);
                }
                continue;
            }
            rows[place.role] = found->second.row;
            if (!requests[request].withJoinedRows) {
                continue;
            }
            for (const int child : childrenOf(layout, place.role)) {
                if (const auto join = found->second.joins.find(child); join != found->second.joins.end()) {
                    wanted.push_back({request, join->second.place, join->second.match});
                } else {
                    markAbsent(child, rows);
                }
            }
        }
    }
    return joinedRows;
}

RowReader::Level RowReader::readLevel(const std::vector<Wanted> &wanted,
                                      const std::optional<std::set<ColumnId>> &columns)
{
    constexpr int anyShard = -1;
    std::map<int, std::map<int, std::set<Key>>> keysByRoleAndShard;
    for (const Wanted &row : wanted) {
        if (canRead(row.place.role)) {
            keysByRoleAndShard[row.place.role][row.place.shard].insert(row.place.key);
        }
    }

    Level level;
    Selects selects;
    for (auto &[role, byShard] : keysByRoleAndShard) {
        const PlannedRole &planned = m_tables.plan().roles[role];
        for (int shard = 0; shard < std::ssize(planned.tables); ++shard) {
            QList<Key> keys(byShard[anyShard].begin(), byShard[anyShard].end());
            keys += QList<Key>(byShard[shard].begin(), byShard[shard].end());
            if (keys.isEmpty()) {
                continue;
            }
            const TableSchema &table = planned.tables[shard];
            selects.add(fieldsOf(role, table, columns),
                        tableByIndexSql(table, *table.indexOn(planned.key)) + " WHERE "
                            + hasKeySql(table, planned.key, keys) + filterSql(planned, "t") + " LIMIT "
                            + QByteArray::number(keys.size() + 1),
                        [this, &level, ofRole = role, shard](const Selects::Texts &texts) {
                            take(ofRole, shard, texts, level);
                        });
        }
    }
    m_tables.run(selects);
    return level;
}

/// The layout's columns, then the row's own match, then that of each foreign key.
QByteArrayList RowReader::fieldsOf(int role, const TableSchema &shard,
                                   const std::optional<std::set<ColumnId>> &columns) const
{
    const JoinPlan &plan = m_tables.plan();
    const Layout &layout = m_tables.layout();
    std::set<int> links(layout[role].key.begin(), layout[role].key.end());
    QByteArrayList matches{matchSql(plan.roles[role], plan.roles[role].key)};
    for (const int child : childrenOf(layout, role)) {
        links.insert(layout[child].foreignKey.begin(), layout[child].foreignKey.end());
        matches.append(matchSql(plan.roles[child], plan.pipeline.roles[child].foreignKey));
    }

    QByteArrayList fields;
    for (int position = 0; position < std::ssize(layout[role].columns); ++position) {
        const TableLayout::Column &column = layout[role].columns[position];
        const bool isAskedFor = column.isCompared && (!columns || columns->contains({role, position}));
        fields.append(isAskedFor || links.contains(position) ? printedSql(shard.column(column.name)) : "NULL");
    }
    return fields + matches;
}

void RowReader::take(int role, int shard, const Selects::Texts &texts, Level &level)
{
    const Layout &layout = m_tables.layout();
    const TableLayout &table = layout[role];
    Found found{.row = {.state = TableRow::State::Present, .key = textsAt(texts, table.key)}, .shard = shard};
    auto text = texts.begin();
    for (const TableLayout::Column &column : table.columns) {
        found.row.values.push_back(Scalar::ofColumn(column.kind, *text++));
    }
    if (const std::optional<QString> &match = *text++) {
        level.byMatch[{role, *match}] = found.row.key;
    }
    for (const int child : childrenOf(layout, role)) {
        if (const std::optional<QString> &match = *text++) {
            found.joins[child] = {.place = {textsAt(texts, layout[child].foreignKey), child}, .match = match};
        }
    }
    // Small tables are often copied to every shard, and there the same row twice does no harm.
    const auto [entry, isNew] = level.byKey.try_emplace({role, found.row.key}, found);
    const Found &first = entry->second;
    if (!isNew
        && (first.shard == shard
            || !std::ranges::equal(first.row.values, found.row.values, {}, &Scalar::text, &Scalar::text))) {
        m_manyRows.insert(role);
    }
}

bool RowReader::canRead(int role) const
{
    return m_tables.hasKeyIndex(role) && !hasManyRowsPerKey(role);
}

void RowReader::markAbsent(int role, JoinedRow &rows) const
{
    for (const int below : m_tables.plan().subtreeOf(role)) {
        rows[below].state = TableRow::State::Absent;
    }
}

} // namespace joinwatch::compare
