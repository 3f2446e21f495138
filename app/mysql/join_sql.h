#pragma once

#include "app/mysql/join_plan.h"

#include <functional>

namespace joinwatch {

// The SQL of a pipeline's joins. A row is *synced* if it passes its filter and has a synced row in each of its inner
// joins. The synced rows of the primary table are the documents. Subqueries call their tables j1, j2 and so on.

/// Gives the SQL for the value of a column.
using ColumnSql = std::function<QByteArray(const QString &column)>;
ColumnSql columnsOf(const QByteArray &alias);

/// " AND <term>" for each term of the role's filter, on the table with this alias.
QByteArray filterSql(const PlannedRole &role, const QByteArray &alias);
QByteArray filterSql(const PlannedRole &role, const ColumnSql &sqlOf);
/// " AND <term>" for all that a row of the role needs to be synced. `joinedChild` is left to the caller.
QByteArray syncedSql(const JoinPlan &plan, int role, const QByteArray &alias, int joinedChild = -1);
QByteArray syncedSql(const JoinPlan &plan, int role, const ColumnSql &sqlOf, int joinedChild = -1);

// The two sides of a join's equation, one for each column, converted as the server's own join would.
QByteArrayList foreignKeySql(const JoinPlan &plan, int role, const QByteArray &parentAlias);
QByteArrayList keySql(const JoinPlan &plan, int role, const QByteArray &alias);
/// What follows ON.
QByteArray equationSql(const JoinPlan &plan, int role, const QByteArray &parentAlias, const QByteArray &alias);

/// The tables between a join and the documents: the primary table, called t0, down to the join's parent.
class JoinPath
{
public:
    /// One of each table, from the primary table down.
    using Shards = std::vector<const TableSchema *>;

    /// The plan must outlive it, and the role must not be the primary table.
    JoinPath(const JoinPlan &plan, int role);

    /// Every way to choose a shard of each table, or only those with this shard of the primary table.
    std::vector<Shards> shardCombinations(const TableSchema *primary = nullptr) const;
    QByteArray parentAlias() const;

    /// For after FROM: the join's parent, then each table above it, by index if the role is `indexed`.
    QByteArray upwardsSql(const Shards &shards) const;
    /// For after "FROM <primary table> t0": the tables below it.
    QByteArray downwardsSql(const Shards &shards) const;
    /// For after WHERE: " AND <term>" for all that these rows need to hold a row of the join in a document.
    QByteArray conditionsSql() const;

private:
    size_t depth() const { return m_roles.size() - 1; }
    QByteArray equationAt(size_t level) const;
    QByteArray seekSql(const Shards &shards, size_t level) const;

    const JoinPlan &m_plan;
    std::vector<int> m_roles; ///< By level: the primary table, then the path down to the join itself.
};

} // namespace joinwatch
