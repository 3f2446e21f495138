#include "app/search/compare/selects.h"

#include "app/binlog/value.h"
#include "app/mysql/comparing.h"
#include "app/mysql/connection.h"

#include <QRegularExpression>

namespace joinwatch::compare {
namespace {

/// A server reads a run of consecutive integers several times as fast as it looks each of them up.
/// Unset if some key is no such integer.
std::optional<QByteArray> hasIntegerSql(const QString &column, const QList<QStringList> &keys)
{
    std::vector<qint64> numbers;
    numbers.reserve(keys.size());
    for (const QStringList &key : keys) {
        bool isNumber = false;
        numbers.push_back(key.isEmpty() ? 0 : key.first().toLongLong(&isNumber));
        if (!isNumber) {
            return std::nullopt;
        }
    }
    std::ranges::sort(numbers);
    constexpr size_t shortestRun = 4;
    QByteArrayList alternatives;
    std::string singles;
    for (size_t first = 0, end = 1; first < numbers.size(); first = end++) {
        while (end < numbers.size() && numbers[end - 1] < numbers[end] && numbers[end - 1] + 1 == numbers[end]) {
            ++end;
        }
        if (end - first >= shortestRun) {
            alternatives.append(columnSql(column) + " BETWEEN " + QByteArray::number(numbers[first]) + " AND "
                                + QByteArray::number(numbers[end - 1]));
            continue;
        }
        for (size_t single = first; single < end; ++single) {
            singles += std::to_string(numbers[single]) + ',';
        }
    }
    if (!singles.empty()) {
        alternatives.append(columnSql(column) + " IN (" + QByteArray::fromStdString(singles).chopped(1) + ')');
    }
    return alternatives.isEmpty() ? "FALSE" : '(' + alternatives.join(" OR ") + ')';
}

} // namespace

void Selects::add(QByteArrayList fields, QByteArray rest, OnRow onRow)
{
    m_selects.push_back({std::move(fields), std::move(rest), std::move(onRow)});
}

void Selects::run(Connection &connection) const
{
    constexpr size_t selectsPerStatement = 256;
    constexpr qsizetype bytesPerStatement = 1'000'000;
    for (std::span rest = m_selects; !rest.empty();) {
        size_t count = 0;
        for (qsizetype bytes = 0; count < std::min(rest.size(), selectsPerStatement) && bytes < bytesPerStatement;) {
            bytes += rest[count++].rest.size();
        }
        runTogether(connection, rest.first(count));
        rest = rest.subspan(count);
    }
}

void Selects::runTogether(Connection &connection, std::span<const Select> selects)
{
    qsizetype width = 0;
    for (const Select &select : selects) {
        width = std::max(width, select.fields.size());
    }
    QByteArray sql = "SELECT -1, @@server_id" + QByteArray(", NULL").repeated(width - 1);
    for (size_t number = 0; number < selects.size(); ++number) {
        const Select &select = selects[number];
        sql += " UNION ALL (SELECT " + QByteArray::number(static_cast<qulonglong>(number));
        for (const QByteArray &field : select.fields) {
            sql += ", CAST(" + field + " AS CHAR)";
        }
        sql += QByteArray(", NULL").repeated(width - select.fields.size()) + " FROM " + select.rest + ')';
    }
    connection.query(sql, [&](std::span<const std::string_view> row) {
        const auto number = static_cast<size_t>(Value::ofDigits(row[0]).integer);
        if (number >= selects.size()) {
            connection.requireOwnAnswer(static_cast<quint32>(Value::ofDigits(row[1]).integer));
            return;
        }
        selects[number].onRow(row.subspan(1, selects[number].fields.size()));
    });
}

QByteArray tableByIndexSql(const TableSchema &table, const IndexSchema &index)
{
    return table.quoted() + " t0 FORCE INDEX (" + quoteName(index.name) + ')';
}

QByteArray columnSql(const QString &name)
{
    return "t0." + quoteName(name);
}

QByteArray printedSql(const ColumnSchema &column, qsizetype longestText)
{
    const QByteArray value = columnSql(column.name);
    switch (column.kind) {
    case ColumnKind::Integer:
    case ColumnKind::Decimal:
        return value + " + 0"; // BIT and ZEROFILL columns print otherwise.
    case ColumnKind::Float:
        return value + " + 0e0"; // A FLOAT prints only six digits.
    case ColumnKind::Text:
        return "LEFT(" + value + ", " + QByteArray::number(longestText) + ')';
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
    if (isSingle && table.column(columns[0]).kind == ColumnKind::Integer) {
        if (const std::optional<QByteArray> sql = hasIntegerSql(columns[0], keys)) {
            return *sql;
        }
    }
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
