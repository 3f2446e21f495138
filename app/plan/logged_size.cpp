#include "app/plan/logged_size.h"

#include "app/fanout/index_walk.h"

#include <QHash>

namespace joinwatch {
namespace {

/// Unset for the types whose values carry their length.
std::optional<int> loggedWidthOf(const ColumnSchema &column, const ColumnRules &rules)
{
    static const QHash<QByteArray, int> widths{
        {"tinyint", 1}, {"smallint", 2}, {"mediumint", 3}, {"int", 4},  {"bigint", 8},   {"year", 1},     {"float", 4},
        {"double", 8},  {"enum", 1},     {"date", 3},      {"time", 3}, {"datetime", 5}, {"timestamp", 4}};
    if (const auto width = widths.find(column.type); width != widths.end()) {
        return *width + (column.fractionDigits + 1) / 2;
    }
    if (column.type == "bit" || column.kind == ColumnKind::Set) {
        return (rules.precision + static_cast<int>(column.labels.size()) + 7) / 8;
    }
    if (column.kind == ColumnKind::Decimal) {
        return (rules.precision * 4 + 8) / 9;
    }
    return std::nullopt;
}

QByteArray imageBytesSql(const Target &target, const QStringList &columns, const ColumnSql &sqlOf)
{
    qsizetype fixed = (columns.size() + 7) / 8; // Which of them are NULL.
    QByteArray lengths;
    for (const QString &name : columns) {
        const int position = target.table.positionOf(name);
        const ColumnSchema &column = target.table.columns[position];
        if (const std::optional<int> width = loggedWidthOf(column, target.rules[position])) {
            fixed += *width;
        } else {
            lengths += " + IFNULL(OCTET_LENGTH(" + sqlOf(name) + ") + 2, 0)";
        }
    }
    return QByteArray::number(fixed) + lengths;
}

} // namespace

QByteArray loggedBytesSql(const Target &target, const NewValues *newValues, bool logsWholeRows)
{
    QStringList all;
    for (const ColumnSchema &column : target.table.columns) {
        if (!column.isUnreadable()) {
            all.append(column.name);
        }
    }
    QByteArray sql =
        imageBytesSql(target, logsWholeRows || target.key.isEmpty() ? all : target.key, columnsOf(target.qualifier));
    if (newValues != nullptr) {
        sql += " + "
               + imageBytesSql(target, logsWholeRows ? all : target.written,
                               std::bind_front(&NewValues::valueOf, newValues));
    }
    return sql;
}

} // namespace joinwatch
