#include "app/mysql/join_sql.h"

#include "app/mysql/comparing.h"
#include "app/mysql/connection.h"

namespace joinwatch {
namespace {

const char *operatorSql(Comparison comparison)
{
    constexpr const char *operators[] = {" = ", " <> ", " < ", " <= ", " > ", " >= "};
    return operators[static_cast<size_t>(comparison)];
}

QByteArray aliasOfLevel(size_t level)
{
    return 't' + QByteArray::number(static_cast<qulonglong>(level));
}

QByteArrayList sideSql(const PlannedRole &role, const QStringList &columns, const ColumnSql &sqlOf,
                       bool Comparing::*converts)
{
    QByteArrayList parts;
    for (const Comparing &comparing : role.keyParts) {
        const QByteArray column = sqlOf(columns[parts.size()]);
        parts.append(comparing.*converts ? convertedSql(comparing, column) : column);
    }
    return parts;
}

QByteArrayList parentSideSql(const JoinPlan &plan, int role, const ColumnSql &ofParent)
{
    return sideSql(plan.roles[role], plan.pipeline.roles[role].foreignKey, ofParent, &Comparing::convertsForeignKey);
}

QByteArray equalitiesSql(QByteArrayList left, const QByteArrayList &right)
{
    for (qsizetype part = 0; part < right.size(); ++part) {
        left[part] += " = " + right[part];
    }
    return left.join(" AND ");
}

/// Not EXISTS, which the optimiser may answer by reading the whole of the joined table.
QByteArray hasSyncedRowSql(const JoinPlan &plan, int role, const ColumnSql &ofParent)
{
    const QByteArray alias = 'j' + QByteArray::number(role);
    const QByteArray where =
        equalitiesSql(parentSideSql(plan, role, ofParent), keySql(plan, role, alias)) + syncedSql(plan, role, alias);
    QByteArrayList alternatives;
    for (const TableSchema &shard : plan.roles[role].tables) {
        alternatives.append("(SELECT 1 FROM " + shard.quoted() + ' ' + alias + " WHERE " + where + " LIMIT 1)");
    }
    return '(' + alternatives.join(" OR ") + ')';
}

} // namespace

ColumnSql columnsOf(const QByteArray &alias)
{
    return [alias](const QString &column) -> QByteArray {
        return alias + '.' + quoteName(column);
    };
}

QByteArray filterSql(const PlannedRole &role, const QByteArray &alias)
{
    return filterSql(role, columnsOf(alias));
}

QByteArray filterSql(const PlannedRole &role, const ColumnSql &sqlOf)
{
    QByteArray sql;
    for (const PlannedCondition &term : role.filter) {
        sql += " AND " + sqlOf(term.condition.column);
        if (!term.alternatives.empty()) {
            sql += " IN (" + term.literal;
            for (const PlannedCondition &alternative : term.alternatives) {
                sql += ", " + alternative.literal;
            }
            sql += ')';
        } else if (term.condition.value) {
            sql += operatorSql(term.condition.comparison) + term.literal;
        } else {
            sql += term.condition.comparison == Comparison::Equal ? " <=> NULL" : " IS NOT NULL";
        }
    }
    return sql;
}

QByteArray syncedSql(const JoinPlan &plan, int role, const QByteArray &alias, int joinedChild)
{
    return syncedSql(plan, role, columnsOf(alias), joinedChild);
}

QByteArray syncedSql(const JoinPlan &plan, int role, const ColumnSql &sqlOf, int joinedChild)
{
    QByteArray sql = filterSql(plan.roles[role], sqlOf);
    for (const int child : plan.innerChildrenOf(role)) {
        if (child != joinedChild) {
            sql += " AND " + hasSyncedRowSql(plan, child, sqlOf);
        }
    }
    return sql;
}

QByteArrayList foreignKeySql(const JoinPlan &plan, int role, const QByteArray &parentAlias)
{
    return parentSideSql(plan, role, columnsOf(parentAlias));
}

QByteArrayList keySql(const JoinPlan &plan, int role, const QByteArray &alias)
{
    return sideSql(plan.roles[role], plan.roles[role].key, columnsOf(alias), &Comparing::convertsKey);
}

QByteArray equationSql(const JoinPlan &plan, int role, const QByteArray &parentAlias, const QByteArray &alias)
{
    return equalitiesSql(foreignKeySql(plan, role, parentAlias), keySql(plan, role, alias));
}

JoinPath::JoinPath(const JoinPlan &plan, int role)
    : m_plan(plan)
    , m_roles(plan.pathTo(role))
{
    m_roles.insert(m_roles.begin(), 0);
}

std::vector<JoinPath::Shards> JoinPath::shardCombinations(const TableSchema *primary) const
{
    std::vector<Shards> combinations{primary ? Shards{primary} : Shards()};
    for (size_t level = combinations.front().size(); level < depth(); ++level) {
        std::vector<Shards> longer;
        for (const Shards &shorter : combinations) {
            for (const TableSchema &table : m_plan.roles[m_roles[level]].tables) {
                longer.emplace_back(shorter).push_back(&table);
            }
        }
        combinations = std::move(longer);
    }
    return combinations;
}

QByteArray JoinPath::parentAlias() const
{
    return aliasOfLevel(depth() - 1);
}

QByteArray JoinPath::equationAt(size_t level) const
{
    return equationSql(m_plan, m_roles[level], aliasOfLevel(level - 1), aliasOfLevel(level));
}

QByteArray JoinPath::seekSql(const Shards &shards, size_t level) const
{
    // The hint keeps the optimiser from scanning a table when the keys are many or the statistics stale.
    const IndexSchema *index = shards[level]->indexOn(m_plan.pipeline.roles[m_roles[level + 1]].foreignKey);
    return shards[level]->quoted() + ' ' + aliasOfLevel(level)
           + (index ? " FORCE INDEX (" + quoteName(index->name) + ')' : QByteArray());
}

QByteArray JoinPath::upwardsSql(const Shards &shards) const
{
    QByteArray sql = seekSql(shards, depth() - 1);
    for (size_t level = depth() - 1; level-- > 0;) {
        sql += " STRAIGHT_JOIN " + seekSql(shards, level) + " ON " + equationAt(level + 1);
    }
    return sql;
}

QByteArray JoinPath::downwardsSql(const Shards &shards) const
{
    QByteArray sql;
    for (size_t level = 1; level < depth(); ++level) {
        sql += " JOIN " + shards[level]->quoted() + ' ' + aliasOfLevel(level) + " ON " + equationAt(level);
    }
    return sql;
}

QByteArray JoinPath::conditionsSql() const
{
    QByteArray sql;
    for (size_t level = 0; level < depth(); ++level) {
        sql += syncedSql(m_plan, m_roles[level], aliasOfLevel(level), m_roles[level + 1]);
    }
    return sql;
}

} // namespace joinwatch
