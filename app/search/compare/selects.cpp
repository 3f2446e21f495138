#include "app/search/compare/selects.h"

#include "app/mysql/comparing.h"
#include "app/mysql/connection.h"
#include "app/search/compare/scalar.h"

#include <QRegularExpression>

namespace joinwatch::compare {

void Selects::add(QByteArrayList fields, QByteArray rest, OnRow onRow)
{
    m_selects.push_back({std::move(fields), std::move(rest), std::move(onRow)});
}

void Selects::run(Connection &connection) const
{
    constexpr size_t selectsPerStatement = 256;
    for (size_t first = 0; first < m_selects.size(); first += selectsPerStatement) {
        const auto part = std::span(m_selects).subspan(first, std::min(selectsPerStatement, m_selects.size() - first));
        qsizetype width = 0;
        for (const Select &select : part) {
            width = std::max(width, select.fields.size());
        }
        QByteArray sql = "SELECT -1, @@server_id" + QByteArray(", NULL").repeated(width - 1);
        for (size_t number = 0; number < part.size(); ++number) {
            sql += " UNION ALL (SELECT " + QByteArray::number(static_cast<qulonglong>(number));
            for (const QByteArray &field : part[number].fields) {
                sql += ", CAST(" + field + " AS CHAR)";
            }
            sql +=
                QByteArray(", NULL").repeated(width - part[number].fields.size()) + " FROM " + part[number].rest + ')';
        }
        for (const QByteArrayList &row : connection.rows(sql)) {
            const auto number = static_cast<size_t>(row.value(0).toLongLong());
            if (number >= part.size()) {
                connection.requireOwnAnswer(row.value(1).toUInt());
                continue;
            }
            Texts texts;
            for (qsizetype field = 1; field <= part[number].fields.size(); ++field) {
                const QByteArray text = row.value(field);
                texts.push_back(text.isNull() ? std::nullopt : std::optional(QString::fromUtf8(text)));
            }
            part[number].onRow(std::move(texts));
        }
    }
}

QByteArray tableByIndexSql(const TableSchema &table, const IndexSchema &index)
{
    return table.quoted() + " t FORCE INDEX (" + quoteName(index.name) + ')';
}

QByteArray columnSql(const QString &name)
{
    return "t." + quoteName(name);
}

QByteArray printedSql(const ColumnSchema &column)
{
    const QByteArray value = columnSql(column.name);
    switch (column.kind) {
    case ColumnKind::Integer:
    case ColumnKind::Decimal:
        return value + " + 0"; // BIT and ZEROFILL columns print otherwise.
    case ColumnKind::Float:
        return value + " + 0e0"; // A FLOAT prints only six digits.
    case ColumnKind::Text:
        return "LEFT(" + value + ", " + QByteArray::number(longestComparedText) + ')';
    case ColumnKind::Binary:
        return "LOWER(HEX(" + value + "))";
    case ColumnKind::Timestamp:
        return "TIMESTAMP'1970-01-01 00:00:00' + INTERVAL NULLIF(UNIX_TIMESTAMP(" + value + "), 0) SECOND";
    default:
        return value;
    }
}

std::optional<QByteArray> literalOf(const ColumnSchema &column, const QString &printed)
{
    static const QRegularExpression number(R"(\A-?[0-9]{1,65}(\.[0-9]{1,30})?\z)");
    static const QRegularExpression bytes(R"(\A([0-9a-f]{2})*\z)");
    static const QRegularExpression time(R"(\A([0-9]{4}-[01][0-9]-[0-3][0-9])? ?([0-9]{2}:[0-9:.]{5,12})?\z)");
    const auto ifItMatches = [&printed](const QRegularExpression &form, const QByteArray &literal) {
        return form.match(printed).hasMatch() ? std::optional(literal) : std::nullopt;
    };
    switch (column.kind) {
    case ColumnKind::Integer:
    case ColumnKind::Decimal:
    case ColumnKind::Float:
        return ifItMatches(number, printed.toLatin1());
    case ColumnKind::Binary:
        return ifItMatches(bytes, "_binary x'" + printed.toLatin1() + '\'');
    case ColumnKind::Timestamp:
        return ifItMatches(time, "CONVERT_TZ(" + quoteText(printed) + ", '+00:00', @@time_zone)");
    case ColumnKind::DateTime:
    case ColumnKind::TimeOfDay:
        return ifItMatches(time, quoteText(printed));
    case ColumnKind::Other:
        return std::nullopt;
    default:
        return convertedSql({.as = Comparing::As::Text, .charset = column.charset, .collation = column.collation},
                            quoteText(printed));
    }
}

QByteArray hasKeySql(const TableSchema &table, const QStringList &columns, const QList<QStringList> &keys)
{
    // Row constructors in an IN list do not use an index on every version; equalities do.
    const bool isSingle = columns.size() == 1;
    QByteArrayList alternatives;
    for (const QStringList &key : keys) {
        QByteArrayList parts;
        for (qsizetype part = 0; part < std::min(columns.size(), key.size()); ++part) {
            if (const std::optional<QByteArray> literal = literalOf(table.column(columns[part]), key[part])) {
                parts.append(isSingle ? *literal : columnSql(columns[part]) + " = " + *literal);
            }
        }
        if (parts.size() == columns.size()) {
            alternatives.append(parts.join(" AND "));
        }
    }
    if (alternatives.isEmpty()) {
        return "FALSE";
    }
    return isSingle ? columnSql(columns[0]) + " IN (" + alternatives.join(',') + ')'
                    : '(' + alternatives.join(" OR ") + ')';
}

} // namespace joinwatch::compare
