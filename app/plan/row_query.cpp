#include "app/plan/row_query.h"

#include "app/fanout/key_queries.h"
#include "app/plan/logged_size.h"

namespace joinwatch {
namespace {

QByteArray holdsSql(const QByteArray &terms)
{
    return "((TRUE" + terms + ") IS TRUE)";
}

/// Whether the statement takes its rows in no stated order, or in that of the key.
bool isOrderOfKey(const std::vector<sql::Ordering> &orderBy, const Target &target)
{
    qsizetype part = 0;
    return std::ranges::all_of(orderBy, [&](const sql::Ordering &ordering) {
        return !ordering.descending && target.couldOwn(ordering.value)
               && ordering.value.text.compare(target.key.value(part++), Qt::CaseInsensitive) == 0;
    });
}

} // namespace

RowQuery::RowQuery(const ResolvedStatement &resolved, const Target &target, const JoinPlan &plan,
                   const UpdateSettings &settings)
    : m_resolved(resolved)
    , m_target(target)
    , m_plan(plan)
    , m_roles(plan.rolesOf(target.table.database, target.table.name))
    , m_followsKey(!target.key.isEmpty()
                   && (!resolved.change().limit || isOrderOfKey(resolved.change().orderBy, target)))
{
    const sql::Change &change = resolved.change();
    const NewValues values(resolved.statement, target, settings.assignsInOrder);
    const ColumnSql before = [&](const QString &column) {
        return passedOn(columnsOf(target.qualifier)(column));
    };
    const ColumnSql after = [&](const QString &column) {
        return passedOn(values.valueOf(column));
    };
    const bool isLogged = plan.watchesDatabase(target.table.database);

    m_outer << (change.deletes ? "1" : passedOn(values.changesSql()))
            << (isLogged ? passedOn(loggedBytesSql(target, change.deletes ? nullptr : &values, settings.logsWholeRows))
                         : "0")
            << (change.joins() && !change.deletes ? passedOn(values.checksumSql()) : "0")
            << keyColumnsSql(target.table, target.key, before);
    for (const int role : m_roles) {
        const PlannedRole &planned = plan.roles[role];
        m_outer.append(holdsSql(filterSql(planned, before)) + " OR " + holdsSql(filterSql(planned, after)));
        if (role > 0) {
            for (const ColumnSql &image : {before, after}) {
                m_outer << holdsSql(syncedSql(plan, role, image)) << keyColumnsSql(target.table, planned.key, image);
            }
        }
    }
    m_outer.removeAll(QByteArray());
    std::ranges::transform(target.key, std::back_inserter(m_outerKey), before);
}

QStringList RowQuery::rangeColumns() const
{
    const std::vector<IndexSchema> &indexes = m_target.table.indexes;
    if (m_target.key.isEmpty() && !indexes.empty() && !m_resolved.change().limit) {
        return indexes.front().columns.first(1);
    }
    return m_followsKey ? m_target.key : QStringList();
}

QByteArray RowQuery::passedOn(const QByteArray &sql)
{
    if (!m_inner.contains(sql)) {
        m_inner.append(sql);
    }
    return "matched.joinwatch_" + QByteArray::number(m_inner.indexOf(sql));
}

MatchedRow RowQuery::rowFrom(std::span<const std::string_view> fields) const
{
    const auto take = [&fields](qsizetype count = 1) {
        return std::exchange(fields, fields.subspan(count));
    };
    const auto takeFlag = [&take] {
        return take().front() == "1";
    };
    const auto takeKey = [&](const QStringList &columns, bool isWanted) {
        const std::span parts = take(columns.size());
        return isWanted ? keyFromResult(m_target.table, columns, parts) : std::string();
    };

    MatchedRow row;
    row.changes = takeFlag();
    row.bytes = static_cast<double>(Value::ofDigits(take().front()).integer);
    row.checksum = take().front();
    row.key = takeKey(m_target.key, true);
    for (const int role : m_roles) {
        MatchedRow::InRole &place = row.roles.emplace_back();
        place.passesFilter = takeFlag();
        if (role > 0) {
            place.oldKey = takeKey(m_plan.roles[role].key, takeFlag());
            place.newKey = takeKey(m_plan.roles[role].key, takeFlag() && !m_resolved.change().deletes);
        }
    }
    return row;
}

QByteArray RowQuery::matchesSql(const QByteArray &range, std::optional<qint64> limit) const
{
    const VettedStatement &statement = m_resolved.statement;
    const sql::Change &change = statement.change();
    QByteArray sql = "SELECT 1";
    for (qsizetype index = 0; index < m_inner.size(); ++index) {
        sql += ", " + m_inner[index] + " AS joinwatch_" + QByteArray::number(index);
    }
    sql += " FROM " + statement.sqlOf(change.tablesSpan) + " WHERE (" + range + ')';
    if (change.where) {
        sql += " AND (" + statement.sqlOf(change.where->span) + ')';
    }
    QByteArrayList key;
    std::ranges::transform(m_target.key, std::back_inserter(key), columnsOf(m_target.qualifier));
    if (change.joins() && !key.isEmpty()) { // An outer join can give a match with no row of this table.
        sql += " AND " + key.front() + " IS NOT NULL";
    }
    if (change.limit) {
        sql += m_followsKey ? QByteArray(" ORDER BY " + key.join(", "))
                            : QByteArray(' ' + statement.sqlOf(change.orderSpan));
    }
    return limit ? QByteArray(sql + " LIMIT " + QByteArray::number(*limit)) : sql;
}

QByteArray RowQuery::selectSql(const QByteArray &range, std::optional<qint64> limit, const QByteArray &hint) const
{
    return m_resolved.statement.sqlOf(m_resolved.change().withSpan) + " SELECT " + hint + m_outer.join(", ") + " FROM ("
           + matchesSql(range, limit) + ") matched"
           + (m_outerKey.isEmpty() ? QByteArray() : " ORDER BY " + m_outerKey.join(", "));
}

} // namespace joinwatch
