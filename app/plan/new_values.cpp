#include "app/plan/new_values.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

namespace joinwatch {

NewValues::NewValues(const VettedStatement &statement, const Target &target, bool inOrder)
    : m_target(target)
{
    for (const sql::Assignment *assignment : target.assignments) {
        const sql::Expression &value = assignment->value;
        QByteArray sql = inOrder ? withEarlierValues(statement, value) : statement.sqlOf(value.span);
        if (value.isCall("DEFAULT") && value.operands.empty()) {
            sql = "DEFAULT(" + oldValueOf(assignment->column.text) + ')';
        }
        const int position = target.table.positionOf(assignment->column.text);
        m_values[position] = asStored(position, value, '(' + sql + ')');
    }
}

QByteArray NewValues::withEarlierValues(const VettedStatement &statement, const sql::Expression &value) const
{
    std::map<qsizetype, const sql::Expression *> earlier; // By place in the text.
    const auto collect = [&](bool isInSubquery, const sql::Expression &column) {
        // In a subquery, a bare name is taken for one of the subquery's own.
        if (m_target.couldOwn(column) && (!isInSubquery || !column.table.isEmpty())
            && m_values.contains(m_target.table.positionOf(column.text))) {
            earlier.emplace(column.span.begin, &column);
        }
        return !column.isCall("DEFAULT") && (isInSubquery || !column.select);
    };
    sql::walk(value, std::bind_front(collect, false));
    sql::walk(value, std::bind_front(collect, true));

    QByteArray sql;
    qsizetype from = value.span.begin;
    for (const auto &[begin, column] : earlier) {
        sql += statement.sqlOf({from, begin}) + " (" + valueOf(column->text) + ") ";
        from = column->span.end;
        if (sql.size() > 2 * sql::maxLength) {
            throw Error(Text::tr("The assignments build on each other too often to be priced."));
        }
    }
    return sql + statement.sqlOf({from, value.span.end});
}

QByteArray NewValues::asStored(int position, const sql::Expression &value, const QByteArray &sql) const
{
    const ColumnSchema &column = m_target.table.columns[position];
    const auto cast = [&sql](const QByteArray &type, int digits) -> QByteArray {
        return "CAST(" + sql + " AS " + type + QByteArray::number(digits) + "))";
    };
    const auto asText = [&column](const QByteArray &text) -> QByteArray {
        return "(CONVERT(" + text + " USING " + column.charset + ") COLLATE " + column.collation + ')';
    };
    switch (column.kind) {
    case ColumnKind::Integer:
    case ColumnKind::Decimal:
        return cast("DECIMAL(65, ", m_target.rules[position].scale);
    case ColumnKind::Text:
        return asText(column.type == "char" ? QByteArray("RTRIM" + sql) : sql);
    case ColumnKind::Enum:
    case ColumnKind::Set: {
        if (value.kind != sql::Expression::Kind::Number) {
            return asText(sql);
        }
        QByteArrayList arguments{sql};
        for (const QByteArray &label : column.labels) {
            arguments.append(quoteText(QString::fromUtf8(label)));
        }
        return asText((column.kind == ColumnKind::Enum ? "ELT(" : "MAKE_SET(") + arguments.join(", ") + ')');
    }
    case ColumnKind::DateTime:
    case ColumnKind::Timestamp:
        return column.type == "date" ? QByteArray("DATE" + sql) : cast("DATETIME(", column.fractionDigits);
    case ColumnKind::TimeOfDay:
        return cast("TIME(", column.fractionDigits);
    default:
        return column.type == "json" ? QByteArray("CAST(" + sql + " AS JSON)") : sql;
    }
}

QByteArray NewValues::oldValueOf(const QString &column) const
{
    return m_target.qualifier + '.' + quoteName(column);
}

QByteArray NewValues::valueOf(const QString &column) const
{
    const auto assigned = m_values.find(m_target.table.positionOf(column));
    return assigned == m_values.end() ? oldValueOf(column) : assigned->second;
}

QByteArray NewValues::changesSql() const
{
    QByteArrayList sameness;
    for (const auto &[position, value] : m_values) {
        const ColumnSchema &column = m_target.table.columns[position];
        const QByteArray old = oldValueOf(column.name);
        // A change of case is a change, whatever the collation says.
        sameness.append(column.kind == ColumnKind::Text
                            ? QByteArray("CAST(" + old + " AS BINARY) <=> CAST(" + value + " AS BINARY)")
                            : QByteArray(old + " <=> " + value));
    }
    return "NOT (" + sameness.join(" AND ") + ')';
}

QByteArray NewValues::checksumSql() const
{
    QByteArray sql = "CONCAT_WS(','";
    for (const auto &[position, value] : m_values) {
        sql += ", IFNULL(CRC32(" + value + "), '')";
    }
    return sql + ')';
}

} // namespace joinwatch
