#include "app/plan/splitting.h"

#include "app/fanout/index_walk.h"
#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <deque>

namespace joinwatch {
namespace {

/// Chunks are ranges of a key that the statement leaves alone, so each row is changed once, and its own columns may
/// be both read and written. They give the statement's result unless one chunk can see what another did, or the
/// server is free to choose.
class SplitCheck
{
public:
    SplitCheck(Connection &connection, const ResolvedStatement &resolved, const MatchFacts &facts)
        : m_connection(connection)
        , m_resolved(resolved)
        , m_change(resolved.change())
        , m_target(resolved.targets.front())
        , m_facts(facts)
    {}

    QString run() const
    {
        for (const auto check : {&SplitCheck::keys, &SplitCheck::chance, &SplitCheck::limits, &SplitCheck::joins,
                                 &SplitCheck::secondReading, &SplitCheck::foreignKeys, &SplitCheck::triggers}) {
            if (QString reason = (this->*check)(); !reason.isEmpty()) {
                return reason;
            }
        }
        return {};
    }

private:
    QString keys() const
    {
        const TableSchema &table = m_target.table;
        if (m_resolved.targets.size() > 1) {
            return Text::tr("It changes several tables, so one chunk could change what the next one joins. Write a "
                            "statement for each.");
        }
        if (m_target.key.isEmpty()
            || !std::ranges::all_of(m_target.key, std::bind_front(canBoundRanges, std::cref(table)))) {
            return Text::tr("%1 has no primary key that can be cut into ranges.").arg(table.name);
        }
        if (m_target.writesAnyOf(m_target.key)) {
            return Text::tr("It changes the key of %1, so a row could move into a later chunk.").arg(table.name);
        }
        // The catalogue leaves out indexes that no query can use, and those are unique all the same.
        for (const QByteArrayList &part :
             m_connection.rows("SELECT INDEX_NAME, COLUMN_NAME FROM information_schema.STATISTICS"
                               " WHERE NON_UNIQUE = 0 AND "
                               + isTableSql(table))) {
            const bool isExpression = part[1].isNull();
            if (!m_change.deletes && (isExpression || m_target.writesAnyOf({QString::fromUtf8(part[1])}))) {
                return Text::tr("It can change the unique key %1, where a duplicate depends on the order of the rows "
                                "and would stop the script half-way.")
                    .arg(QString::fromUtf8(part[0]));
            }
        }
        return {};
    }

    QString chance() const
    {
        QString function = m_resolved.statement.varyingFunction();
        for (const sql::Assignment *assignment : m_target.assignments) {
            if (assignment->value.isCall("DEFAULT")
                && m_target.rules[m_target.table.positionOf(assignment->column.text)].hasVaryingDefault) {
                function = "DEFAULT";
            }
        }
        return function.isEmpty()
                   ? QString()
                   : Text::tr("%1 can give each chunk another value. Write a literal in its place.").arg(function);
    }

    QString limits() const
    {
        if (m_facts.reachesLimit && !ordersTotally(m_change.orderBy, m_target.table, m_target.label)) {
            return Text::tr("Its LIMIT leaves the choice of rows to the server. End its ORDER BY with %1.")
                .arg(m_target.key.join(", "));
        }
        for (const sql::Select *select : sql::selectsIn(m_change)) {
            if (leavesChoice(*select)) {
                return Text::tr("A subquery leaves the choice of rows to the server, which may choose anew for each "
                                "chunk. With LIMIT, order one table by a unique key; with GROUP BY, select only "
                                "grouped columns and aggregates.");
            }
        }
        return {};
    }

    bool selectsAnyRowOfGroup(const sql::Select &select) const
    {
        static const QStringList aggregates{"AVG", "BIT_AND", "BIT_OR", "BIT_XOR", "COUNT",   "MAX",
                                            "MIN", "STD",     "STDDEV", "SUM",     "VARIANCE"};
        QByteArrayList groups;
        for (const sql::Ordering &group : select.groupBy) {
            groups.append(m_resolved.statement.sqlOf(group.value.span));
        }
        bool isGrouped = !groups.isEmpty();
        bool hasLooseColumn = false;
        const auto visit = [&](const sql::Expression &part) {
            const bool isAggregate = part.kind == sql::Expression::Kind::Call && aggregates.contains(part.text);
            isGrouped |= isAggregate;
            if (isAggregate || part.select || groups.contains(m_resolved.statement.sqlOf(part.span))) {
                return false;
            }
            hasLooseColumn |= part.kind == sql::Expression::Kind::Column || part.kind == sql::Expression::Kind::Star;
            return true;
        };
        qsizetype position = 0;
        for (const sql::SelectItem &item : select.items) {
            if (!groups.contains(QByteArray::number(++position)) && !groups.contains(item.alias.toUtf8())) {
                sql::walk(item.value, visit);
            }
        }
        return isGrouped && hasLooseColumn;
    }

    bool leavesChoice(const sql::Select &select) const
    {
        if (selectsAnyRowOfGroup(select)) {
            return true;
        }
        const bool isPlain = select.from.size() == 1 && select.others.empty() && select.groupBy.empty();
        const TableSchema *table = isPlain ? m_resolved.find(select.from.front()) : nullptr;
        return select.limit
               && (table == nullptr || !ordersTotally(select.orderBy, *table, select.from.front().label()));
    }

    QString joins() const
    {
        if (m_facts.hasRivalValues) {
            return Text::tr("Its join gives one row several new values, and the server may take any of them.");
        }
        bool readsOther = false;
        for (const sql::Assignment *assignment : m_target.assignments) {
            QStringList others = m_target.written;
            others.removeOne(m_target.table.column(assignment->column.text).name);
            sql::walk(assignment->value, [&](const sql::Expression &column) {
                readsOther |= m_target.couldOwn(column) && others.contains(column.text, Qt::CaseInsensitive);
                return true;
            });
        }
        // The server may turn a subquery into a join.
        return readsOther && m_resolved.tables.size() > 1
                   ? Text::tr(
                         "One assignment reads what another writes, and with a join or subquery the server may make "
                         "them in any order.")
                   : QString();
    }

    /// Whether a written column could be read anywhere, by its name or without it.
    bool readsWrittenColumn() const
    {
        bool reads = false;
        sql::walk(m_change, [&](const sql::Expression &expression) {
            reads |= expression.kind == sql::Expression::Kind::Star
                     || (expression.kind == sql::Expression::Kind::Column && m_target.writesAnyOf({expression.text}));
            const bool countsRows = expression.isCall("COUNT") && !expression.operands.empty()
                                    && expression.operands.front().kind == sql::Expression::Kind::Star;
            return !countsRows;
        });
        std::vector<const sql::TableReference *> joined = sql::flattened(m_change.tables);
        for (const sql::Select *select : sql::selectsIn(m_change)) {
            std::ranges::copy(sql::flattened(select->from), std::back_inserter(joined));
        }
        return reads || std::ranges::any_of(joined, [this](const sql::TableReference *table) {
                   return table->natural || m_target.writesAnyOf(table->usingColumns);
               });
    }

    QString secondReading() const
    {
        const bool isReadAgain =
            std::ranges::count_if(m_resolved.tables, std::bind_front(isSameTable, std::cref(m_target.table))) > 1;
        return isReadAgain && (m_change.deletes || readsWrittenColumn())
                   ? Text::tr("A join or subquery reads what it writes to %1, so each chunk would see those before it.")
                         .arg(m_target.table.name)
                   : QString();
    }

    /// Follows foreign keys upwards from each table that is read, since a cascade can come from several tables away.
    QString foreignKeys() const
    {
        std::deque<TableSchema> reached(m_resolved.tables.begin(), m_resolved.tables.end());
        for (size_t next = 0; next < reached.size(); ++next) {
            const TableSchema &table = reached[next];
            for (const ForeignKey &key : table.foreignKeys) {
                const auto isReferenced = [&key](const TableSchema &other) {
                    return matchesPattern(key.referenced, other.database, other.name, Qt::CaseInsensitive);
                };
                const bool cascades = key.cascadesDeletes || key.cascadesUpdates;
                const bool fires = m_change.deletes || m_target.writesAnyOf(key.referencedColumns);
                if (isReferenced(m_target.table) && fires && (cascades || isReferenced(table))) {
                    return Text::tr("Through the foreign key %1, one chunk changes or constrains rows that the next "
                                    "one reads.")
                        .arg(key.name);
                }
                if (cascades && std::ranges::none_of(reached, isReferenced)) {
                    std::ranges::move(loadTables(m_connection, key.referenced), std::back_inserter(reached));
                }
            }
        }
        return {};
    }

    QString triggers() const
    {
        return m_connection.value(countTriggersSql(m_resolved, m_target)) == "0"
                   ? QString()
                   : Text::tr("%1 has a trigger, whose effect can depend on the order and the time of the changes.")
                         .arg(m_target.table.name);
    }

    Connection &m_connection;
    const ResolvedStatement &m_resolved;
    const sql::Change &m_change;
    const Target &m_target;
    const MatchFacts &m_facts;
};

} // namespace

bool ordersTotally(const std::vector<sql::Ordering> &orderBy, const TableSchema &table, const QString &label)
{
    // A unique index lets any number of rows hold NULL.
    QStringList columns;
    for (const auto &[value, descending] : orderBy) {
        if (value.kind == sql::Expression::Kind::Column && (value.table.isEmpty() || value.table == label)
            && table.positionOf(value.text) >= 0 && !table.column(value.text).isNullable) {
            columns.append(value.text);
        }
    }
    return table.isUniqueOn(columns);
}

QString whyNotSplit(Connection &connection, const ResolvedStatement &resolved, const MatchFacts &facts)
{
    return SplitCheck(connection, resolved, facts).run();
}

QByteArray countTriggersSql(const ResolvedStatement &resolved, const Target &target)
{
    return "SELECT COUNT(*) FROM information_schema.TRIGGERS WHERE "
           + patternCondition({target.table.database, target.table.name}, "EVENT_OBJECT_SCHEMA", "EVENT_OBJECT_TABLE")
           + " AND EVENT_MANIPULATION LIKE " + (resolved.change().deletes ? "'%DELETE%'" : "'%UPDATE%'");
}

Splitting splittingOf(const ResolvedStatement &resolved)
{
    const sql::Change &change = resolved.change();
    const Target &target = resolved.targets.front();
    Splitting splitting{.database = resolved.database,
                        .head = resolved.statement.sqlOf(change.headSpan),
                        .qualifier = target.qualifier,
                        .key = target.key,
                        .listsKeys = change.limit.has_value(),
                        .triggers = countTriggersSql(resolved, target)};
    if (change.where) {
        splitting.condition = '(' + resolved.statement.sqlOf(change.where->span) + ')';
    }
    for (const QString &column : target.written) {
        if (target.rules[target.table.positionOf(column)].isStamped && !target.assigned.contains(column)) {
            splitting.stampedColumns.append(column);
        }
    }
    return splitting;
}

} // namespace joinwatch
