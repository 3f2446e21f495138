#include "app/mysql/catalog.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <QRegularExpression>

#include <map>

namespace joinwatch {
namespace {

constexpr size_t maxTablesPerPattern = 4096;

ColumnKind kindOfType(const QByteArray &type)
{
    static const std::pair<ColumnKind, QByteArrayList> families[] = {
        {ColumnKind::Integer, {"tinyint", "smallint", "mediumint", "int", "bigint", "bit", "year"}},
        {ColumnKind::Decimal, {"decimal"}},
        {ColumnKind::Float, {"float", "double"}},
        {ColumnKind::Text, {"char", "varchar", "tinytext", "text", "mediumtext", "longtext"}},
        {ColumnKind::Enum, {"enum"}},
        {ColumnKind::Set, {"set"}},
        {ColumnKind::Binary,
         {"binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "uuid", "inet4", "inet6"}},
        {ColumnKind::DateTime, {"date", "datetime"}},
        {ColumnKind::Timestamp, {"timestamp"}},
        {ColumnKind::TimeOfDay, {"time"}},
    };
    for (const auto &[kind, types] : families) {
        if (types.contains(type)) {
            return kind;
        }
    }
    return ColumnKind::Other;
}

/// The texts between quotes, in which a doubled quote stands for itself.
QStringList quotedItems(const QString &text, QChar quote)
{
    const QRegularExpression item(QStringLiteral("%1((?:[^%1]|%1%1)*)%1").arg(quote));
    QStringList items;
    for (const QRegularExpressionMatch &match : item.globalMatch(text)) {
        items.append(match.captured(1).replace(QString(2, quote), quote));
    }
    return items;
}

ColumnSchema columnFrom(const QByteArrayList &row)
{
    ColumnSchema column{.name = QString::fromUtf8(row[1]),
                        .type = row[2],
                        .kind = kindOfType(row[2]),
                        .isUnsigned = row[3].contains(" unsigned"),
                        .charset = row[4],
                        .collation = row[5],
                        .fractionDigits = row[6].toInt()};
    if (column.kind == ColumnKind::Enum || column.kind == ColumnKind::Set) {
        for (QString label : quotedItems(QString::fromUtf8(row[3]), u'\'')) {
            column.labels.append(label.replace("\\\\", "\\").toUtf8());
        }
    }
    return column;
}

/// MariaDB hides information_schema's referential rules from an account with SELECT alone, but shows the DDL.
std::vector<ForeignKey> loadForeignKeys(Connection &connection, const TableSchema &table)
{
    static const QRegularExpression constraint(
        R"(^\s*CONSTRAINT (`.*`) FOREIGN KEY \((`.*`)\) REFERENCES (`.*`) \((`.*`)\)(.*)$)",
        QRegularExpression::MultilineOption);
    connection.execute("SET SESSION sql_quote_show_create = 1");
    const QString definition = QString::fromUtf8(connection.rows("SHOW CREATE TABLE " + table.quoted()).at(0).at(1));

    std::vector<ForeignKey> keys;
    for (const QRegularExpressionMatch &match : constraint.globalMatch(definition)) {
        const QStringList target = quotedItems(match.captured(3), u'`');
        const QString rules = match.captured(5).replace("SET NULL", "CASCADE");
        keys.push_back({.name = quotedItems(match.captured(1), u'`').first(),
                        .columns = quotedItems(match.captured(2), u'`'),
                        .referenced = {target.size() > 1 ? target.first() : table.database, target.last()},
                        .referencedColumns = quotedItems(match.captured(4), u'`'),
                        .cascadesDeletes = rules.contains("ON DELETE CASCADE"),
                        .cascadesUpdates = rules.contains("ON UPDATE CASCADE")});
    }
    return keys;
}

bool matchesWildcard(QStringView pattern, QStringView name, Qt::CaseSensitivity sensitivity)
{
    const QList<QStringView> pieces = pattern.split(u'*');
    if (pieces.size() == 1) {
        return name.compare(pattern, sensitivity) == 0;
    }
    if (!name.startsWith(pieces.first(), sensitivity)) {
        return false;
    }
    qsizetype position = pieces.first().size();
    for (const QStringView piece : pieces.sliced(1, pieces.size() - 2)) {
        position = name.indexOf(piece, position, sensitivity);
        if (position < 0) {
            return false;
        }
        position += piece.size();
    }
    return name.sliced(position).endsWith(pieces.last(), sensitivity);
}

} // namespace

QByteArray TableSchema::quoted() const
{
    return quoteName(database) + '.' + quoteName(name);
}

int TableSchema::positionOf(const QString &column) const
{
    const auto found = std::ranges::find_if(
        columns, [&](const ColumnSchema &other) { return other.name.compare(column, Qt::CaseInsensitive) == 0; });
    return found == columns.end() ? -1 : static_cast<int>(found - columns.begin());
}

const ColumnSchema &TableSchema::column(const QString &columnName) const
{
    const int position = positionOf(columnName);
    if (position < 0) {
        throw Error(Text::tr("The table %1.%2 has no column \"%3\".").arg(database, name, columnName));
    }
    return columns[position];
}

const IndexSchema *TableSchema::indexOn(const QStringList &columnNames) const
{
    const auto found = std::ranges::find_if(indexes, [&](const IndexSchema &index) {
        const QStringList leading = index.columns.mid(0, columnNames.size());
        return std::ranges::all_of(
            columnNames, [&](const QString &wanted) { return leading.contains(wanted, Qt::CaseInsensitive); });
    });
    return found == indexes.end() ? nullptr : &*found;
}

bool matchesPattern(const TablePattern &pattern, const QString &database, const QString &table,
                    Qt::CaseSensitivity sensitivity)
{
    return database.compare(pattern.database, sensitivity) == 0 && matchesWildcard(pattern.table, table, sensitivity);
}

Qt::CaseSensitivity tableNameCase(Connection &connection)
{
    return connection.rows("SELECT @@lower_case_table_names").at(0).at(0) == "0" ? Qt::CaseSensitive
                                                                                 : Qt::CaseInsensitive;
}

QByteArray patternCondition(const TablePattern &pattern, const QByteArray &databaseColumn,
                            const QByteArray &tableColumn)
{
    const QByteArray inDatabase = databaseColumn + " = " + quoteText(pattern.database) + " AND " + tableColumn;
    if (!pattern.table.contains(u'*')) {
        return inDatabase + " = " + quoteText(pattern.table);
    }
    QString like = pattern.table;
    like.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_").replace("*", "%");
    return inDatabase + " LIKE " + quoteText(like);
}

void useFreshTableStatistics(Connection &connection)
{
    if (!connection.version().isMariaDb && connection.version().number >= 80003) {
        connection.execute("SET SESSION information_schema_stats_expiry = 0");
    }
}

std::vector<TableSchema> loadTables(Connection &connection, const TablePattern &pattern)
{
    const ServerVersion version = connection.version();
    const Qt::CaseSensitivity sensitivity = tableNameCase(connection);
    useFreshTableStatistics(connection);
    if (!version.isMariaDb && version.number >= 80030) {
        // A generated primary key is the first column of every row event, even where the server hides it.
        connection.execute("SET SESSION show_gipk_in_create_table_and_information_schema = ON");
    }
    const QByteArray where = " WHERE " + patternCondition(pattern, "TABLE_SCHEMA", "TABLE_NAME");

    std::map<QByteArray, TableSchema> byName;
    for (const QByteArrayList &row : connection.rows(
             "SELECT TABLE_NAME, TABLE_SCHEMA, TABLE_TYPE, TABLE_ROWS FROM information_schema.TABLES" + where)) {
        TableSchema table{.database = QString::fromUtf8(row[1]),
                          .name = QString::fromUtf8(row[0]),
                          .isView = row[2] == "VIEW",
                          .isSystemVersioned = row[2] == "SYSTEM VERSIONED",
                          .estimatedRows = row[3].toLongLong()};
        if (matchesPattern(pattern, table.database, table.name, sensitivity)) {
            byName.emplace(row[0], std::move(table));
        }
    }
    if (byName.size() > maxTablesPerPattern) {
        throw Error(Text::tr("%1.%2 matches more than %3 tables.")
                        .arg(pattern.database, pattern.table, QString::number(maxTablesPerPattern)));
    }
    const auto forEachRow = [&](const QByteArray &sql, const auto &use) {
        for (const QByteArrayList &row : connection.rows(sql)) {
            if (const auto table = byName.find(row[0]); table != byName.end()) {
                use(table->second, row);
            }
        }
    };

    forEachRow("SELECT TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, CHARACTER_SET_NAME, COLLATION_NAME,"
               " DATETIME_PRECISION FROM information_schema.COLUMNS"
                   + where + " ORDER BY ORDINAL_POSITION",
               [](TableSchema &table, const QByteArrayList &row) { table.columns.push_back(columnFrom(row)); });

    const QByteArray visible = version.isMariaDb ? (version.number >= 100600 ? " AND IGNORED = 'NO'" : "")
                                                 : (version.number >= 80000 ? " AND IS_VISIBLE = 'YES'" : "");
    forEachRow("SELECT TABLE_NAME, INDEX_NAME, COLUMN_NAME, NON_UNIQUE FROM information_schema.STATISTICS" + where
                   + " AND INDEX_TYPE = 'BTREE'" + visible + " ORDER BY INDEX_NAME, SEQ_IN_INDEX",
               [](TableSchema &table, const QByteArrayList &row) {
                   const QString index = QString::fromUtf8(row[1]);
                   if (table.indexes.empty() || table.indexes.back().name != index) {
                       table.indexes.push_back({.name = index});
                   }
                   table.indexes.back().columns.append(QString::fromUtf8(row[2]));
                   table.hasSecondUniqueKey |= index != "PRIMARY" && row[3] == "0";
                   if (index == "PRIMARY") {
                       table.primaryKey = table.indexes.back().columns;
                   }
               });

    forEachRow(
        "SELECT DISTINCT TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE" + where
            + " AND REFERENCED_TABLE_NAME IS NOT NULL",
        [&](TableSchema &table, const QByteArrayList &) { table.foreignKeys = loadForeignKeys(connection, table); });

    std::vector<TableSchema> tables;
    tables.reserve(byName.size());
    for (auto &[name, table] : byName) {
        tables.push_back(std::move(table));
    }
    return tables;
}

} // namespace joinwatch
