#include "app/setup/join_sample.h"

#include "app/mysql/connection.h"
#include "app/mysql/join_sql.h"

#include <algorithm>

namespace joinwatch {
namespace {

constexpr size_t mostSampledShards = 16;

/// The distinct values at both ends of the table, without those that usually mean "none".
QByteArray valuesAtEndsSql(const TableSchema &table, const QStringList &columns)
{
    const QByteArray names = quoteNames(columns).toUtf8();
    const auto endSql = [&](const QByteArray &direction) {
        QByteArrayList order;
        for (const QString &column : table.primaryKey) {
            order.append(quoteName(column) + direction);
        }
        return "(SELECT " + names + " FROM " + table.quoted() + (order.isEmpty() ? "" : " ORDER BY " + order.join(','))
               + " LIMIT 100)";
    };
    return "SELECT * FROM (" + endSql(" ASC") + " UNION " + endSql(" DESC") + ") ends WHERE CAST(CONCAT(" + names
           + ") AS BINARY) NOT IN ('', '0', '-1')";
}

JoinSample sampleOneWay(Connection &connection, const JoinPlan &plan, int role, bool refersToParent)
{
    const QStringList &foreignKey = plan.pipeline.roles[role].foreignKey;
    const PlannedRole &joined = plan.roles[role];
    const PlannedRole &parent = plan.roles[plan.pipeline.roles[role].parent];
    const std::vector<TableSchema> &targets = (refersToParent ? parent : joined).tables;
    const auto isIndexed = [&](const TableSchema &table) {
        return table.indexOn(refersToParent ? foreignKey : joined.key) != nullptr;
    };
    if (targets.size() > mostSampledShards || !std::ranges::all_of(targets, isIndexed)
        || std::ranges::any_of(joined.keyParts,
                               refersToParent ? &Comparing::convertsForeignKey : &Comparing::convertsKey)) {
        return {};
    }

    // Unlike EXISTS, a subquery with LIMIT is never turned into a pass over its table.
    const QByteArray equation =
        refersToParent ? equationSql(plan, role, "target", "sample") : equationSql(plan, role, "sample", "target");
    QByteArrayList lookUps;
    for (const TableSchema &target : targets) {
        lookUps.append("(SELECT 1 FROM " + target.quoted() + " target WHERE " + equation + " LIMIT 1)");
    }
    const QByteArray values = refersToParent ? valuesAtEndsSql(joined.tables.front(), joined.key)
                                             : valuesAtEndsSql(parent.tables.front(), foreignKey);
    const QByteArray select = connection.version().isMariaDb ? "SET STATEMENT max_statement_time = 0.5 FOR SELECT"
                                                             : "SELECT /*+ MAX_EXECUTION_TIME(500) */";
    try {
        const QByteArrayList counts = connection.row(select + " COUNT(*), COUNT(COALESCE(" + lookUps.join(", ")
                                                     + ", NULL)) FROM (" + values + ") sample");
        return {counts[0].toInt(), counts[1].toInt()};
    } catch (const MysqlError &error) {
        if (!error.isTimeLimit() && !error.isPermissionDenied()) {
            throw;
        }
        return {};
    }
}

} // namespace

JoinSample sampleJoin(Connection &connection, const JoinPlan &plan, int role)
{
    // Every line has its order, but an order need not have lines. Between two unique keys, either may be the one that
    // refers.
    const Role &join = plan.pipeline.roles[role];
    const bool isParentUnique = plan.roles[join.parent].tables.front().isUniqueOn(join.foreignKey);
    const bool isUnique = plan.roles[role].tables.front().isUniqueOn(plan.roles[role].key);
    const JoinSample sample = sampleOneWay(connection, plan, role, isParentUnique && !isUnique);
    if (!isParentUnique || !isUnique || sample.confirms()) {
        return sample;
    }
    const JoinSample reverse = sampleOneWay(connection, plan, role, true);
    // A side with no values may be the one that refers, and then there is nothing to judge by.
    return reverse.values == 0 || reverse.found * sample.values > sample.found * reverse.values || reverse.confirms()
               ? reverse
               : sample;
}

} // namespace joinwatch
