#include "app/search/compare/source_tables.h"

#include "app/binlog/byte_reader.h"
#include "app/fanout/key_queries.h"
#include "app/mysql/session.h"

namespace joinwatch::compare {
namespace {

std::optional<ValueKind> comparedKindOf(ColumnKind kind)
{
    switch (kind) {
    case ColumnKind::Integer:
    case ColumnKind::Decimal:
    case ColumnKind::Float:
        return ValueKind::Number;
    case ColumnKind::Text:
    case ColumnKind::Enum:
    case ColumnKind::Set:
        return ValueKind::Text;
    case ColumnKind::DateTime:
    case ColumnKind::Timestamp:
    case ColumnKind::TimeOfDay:
        return ValueKind::Temporal;
    default:
        return std::nullopt;
    }
}

std::vector<int> positionsIn(const TableLayout &table, const QStringList &names)
{
    std::vector<int> positions;
    for (const QString &name : names) {
        positions.push_back(table.positionOf(name));
    }
    return positions;
}

TableLayout layoutOf(const JoinPlan &plan, int index)
{
    const Role &role = plan.pipeline.roles[index];
    const PlannedRole &planned = plan.roles[index];
    QStringList links = planned.key;
    for (const Role &other : plan.pipeline.roles) {
        links += other.parent == index ? other.foreignKey : QStringList();
    }

    TableLayout table{
        .names = QStringList{plan.pipeline.patternOf(index).table, role.alias} + role.foreignKey,
        .parent = role.parent,
        .isInner = role.inner,
        .decidesExistence = plan.pipeline.decidesExistence(index),
        .isChild = index > 0 && planned.isOneToMany(),
        .isSet = std::ranges::any_of(plan.pathTo(index), [&plan](int step) { return plan.roles[step].isOneToMany(); }),
        .children = plan.childrenOf(index),
        .idPrefix = role.idPrefix,
        .idSeparator = role.idSeparator};
    for (const ColumnSchema &column : planned.tables.front().columns) {
        const auto isAmong = [&column](const QStringList &names) {
            return names.contains(column.name, Qt::CaseInsensitive);
        };
        const bool isInEachShard = std::ranges::all_of(
            planned.tables, [&](const TableSchema &shard) { return shard.positionOf(column.name) >= 0; });
        const bool isSynced = role.columns.isEmpty() || isAmong(role.columns) || isAmong(role.fields.keys());
        if (column.isUnreadable() || !isInEachShard || !(isSynced || isAmong(links))) {
            continue;
        }
        // A secondary row's key is its parent's foreign key, which has the first claim to the field.
        const std::optional<ValueKind> kind = comparedKindOf(column.kind);
        const bool isCompared = kind && !isAmong(role.notCompared) && (index == 0 || !isAmong(planned.key));
        table.columns.push_back({column.name, kind.value_or(ValueKind::Text), isCompared,
                                 role.fields.value(column.name), column.kind == ColumnKind::Binary, isAmong(links)});
    }
    table.key = positionsIn(table, planned.key);
    return table;
}

} // namespace

SourceTables::SourceTables(Session &session, const Pipeline &pipeline)
    : m_session(session)
    , m_plan(session.read(planJoins, pipeline, true))
{
    for (int role = 0; role < std::ssize(m_plan.roles); ++role) {
        TableLayout &table = m_layout.emplace_back(layoutOf(m_plan, role));
        if (role > 0) {
            table.foreignKey = positionsIn(m_layout[table.parent], pipeline.roles[role].foreignKey);
        }
    }
}

RowPlace SourceTables::placeOf(const RowChange &change) const
{
    const std::vector<TableSchema> &shards = shardsOf(change.role);
    const auto shard = std::ranges::find_if(shards, [&change](const TableSchema &table) {
        return table.name == change.table && table.database == change.database;
    });
    return {change.key, change.role, shard == shards.end() ? -1 : static_cast<int>(shard - shards.begin())};
}

bool SourceTables::isIndexed(int role, const QStringList &columns) const
{
    return !columns.isEmpty() && std::ranges::all_of(shardsOf(role), [&](const TableSchema &shard) {
        return shard.indexOn(columns) != nullptr;
    });
}

bool SourceTables::hasKeyIndex(int role) const
{
    return isIndexed(role, m_plan.roles[role].key);
}

bool SourceTables::hasForeignKeyIndex(int role) const
{
    return isIndexed(m_layout[role].parent, m_plan.pipeline.roles[role].foreignKey);
}

QByteArrayList SourceTables::keyAndFilterSql(int role, const TableSchema &shard) const
{
    QByteArrayList fields;
    for (const QString &column : m_plan.roles[role].key) {
        fields.append(printedSql(shard.column(column)));
    }
    return fields << "(TRUE" + filterSql(m_plan.roles[role], "t0") + ')';
}

std::optional<Key> SourceTables::keyIn(Selects::Texts texts)
{
    if (texts.back() != "1") {
        return std::nullopt;
    }
    Key key;
    for (const std::string_view text : texts.first(texts.size() - 1)) {
        if (text.data() == nullptr) {
            return std::nullopt;
        }
        key.append(fromUtf8(text));
    }
    return key;
}

void SourceTables::run(const Selects &selects)
{
    m_selectsRun += selects.count();
    if (selects.count() > 0) {
        m_session.use([&selects](Connection &connection) { selects.run(connection); });
    }
}

} // namespace joinwatch::compare
