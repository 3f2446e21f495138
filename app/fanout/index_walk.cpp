#include "app/fanout/index_walk.h"

#include "app/binlog/value.h"
#include "app/mysql/connection.h"

namespace joinwatch {

bool canBoundRanges(const TableSchema &table, const QString &column)
{
    // ENUM and SET sort by number but compare as text, and a FLOAT does not survive printing: neither can be a bound.
    const ColumnKind kind = table.positionOf(column) < 0 ? ColumnKind::Other : table.column(column).kind;
    return kind != ColumnKind::Other && kind != ColumnKind::Enum && kind != ColumnKind::Set
           && kind != ColumnKind::Float;
}

QByteArray keyColumnsSql(const TableSchema &table, const QStringList &columns, const ColumnSql &sqlOf)
{
    QByteArrayList selected;
    for (const QString &name : columns) {
        const QByteArray column = sqlOf(name);
        const ColumnKind kind = table.column(name).kind;
        selected.append(kind == ColumnKind::Integer  ? column + " + 0"
                        : kind == ColumnKind::Binary ? "UNHEX(HEX(" + column + "))"
                                                     : column);
    }
    return selected.join(", ");
}

std::string keyFromResult(const TableSchema &table, const QStringList &columns,
                          std::span<const std::string_view> fields)
{
    std::string key;
    for (qsizetype part = 0; part < columns.size(); ++part) {
        const std::string_view field = fields[part];
        if (field.data() == nullptr) {
            return {};
        }
        switch (table.column(columns[part]).kind) {
        case ColumnKind::Integer:
            appendKeyPart(key, Value::ofDigits(field));
            break;
        case ColumnKind::Decimal:
        case ColumnKind::Float:
            appendKeyPart(key, {.form = Value::Form::Number, .text = field});
            break;
        case ColumnKind::Binary:
            appendKeyPart(key, {.form = Value::Form::Binary, .text = field});
            break;
        default:
            appendKeyPart(key, {.form = Value::Form::Text, .text = field, .charset = "utf8mb4"});
        }
    }
    return key;
}

IndexWalk::IndexWalk(const TableSchema &table, const IndexSchema *index, QStringList columns, QByteArray within)
    : m_table(table)
    , m_index(index)
    , m_columns(std::move(columns))
    , m_within(std::move(within))
{
    const auto unfit =
        std::ranges::find_if(m_columns, [&](const QString &name) { return !canBoundRanges(table, name); });
    m_columns.erase(unfit, m_columns.end());
}

IndexWalk IndexWalk::ofPrimaryKey(const TableSchema &table)
{
    const auto primary = std::ranges::find(table.indexes, QStringLiteral("PRIMARY"), &IndexSchema::name);
    return {table, primary == table.indexes.end() ? nullptr : &*primary, table.primaryKey};
}

IndexWalk IndexWalk::ofIndexOn(const TableSchema &table, const QStringList &columns)
{
    const IndexSchema *index = table.indexOn(columns);
    return {table, index, index->columns.first(columns.size())};
}

QByteArray IndexWalk::tableSql() const
{
    return m_table.quoted() + ' ' + m_alias
           + (m_index ? " FORCE INDEX (" + quoteName(m_index->name) + ')' : QByteArray());
}

QByteArray keyBoundSql(const QByteArray &alias, const QStringList &columns, std::string_view bound, bool isAfter)
{
    // (a, b) > (1, 2), spelt so that every version reads it as a range: a > 1 OR (a = 1 AND b > 2).
    const std::vector<Value> values = keyParts(bound);
    QByteArray sql;
    for (qsizetype part = columns.size(); part-- > 0;) {
        const QByteArray column = alias + '.' + quoteName(columns[part]);
        const QByteArray literal = values[part].sqlLiteral();
        if (sql.isEmpty()) {
            sql = column + (isAfter ? " > " : " <= ") + literal;
        } else {
            sql = '(' + column + (isAfter ? " > " : " < ") + literal + " OR " + column + " = " + literal + " AND " + sql
                  + ')';
        }
    }
    return sql;
}

QByteArray IndexWalk::nextRange(Connection &connection, size_t rows)
{
    m_next.clear();
    if (m_columns.isEmpty()) {
        return "TRUE";
    }
    const QByteArray firstColumn = m_alias + '.' + quoteName(m_columns.front());
    const QByteArray start =
        m_last.empty() ? firstColumn + " IS NOT NULL" : keyBoundSql(m_alias, m_columns, m_last, true);
    const QByteArray sql = "SELECT " + keyColumnsSql(m_table, m_columns, columnsOf(m_alias)) + " FROM " + tableSql()
                           + " WHERE " + start + " AND " + m_within + " ORDER BY " + quoteNames(m_columns).toUtf8()
                           + " LIMIT 1 OFFSET " + QByteArray::number(static_cast<qulonglong>(rows - 1));
    connection.query(
        sql, [&](std::span<const std::string_view> fields) { m_next = keyFromResult(m_table, m_columns, fields); });
    if (m_last.empty()) {
        return m_next.empty()
                   ? "TRUE"
                   : '(' + firstColumn + " <=> NULL OR " + keyBoundSql(m_alias, m_columns, m_next, false) + ')';
    }
    return m_next.empty() ? start : start + " AND " + keyBoundSql(m_alias, m_columns, m_next, false);
}

void IndexWalk::advance()
{
    m_isDone = m_next.empty();
    m_last = m_next;
}

} // namespace joinwatch
