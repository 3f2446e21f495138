#include "app/mysql/catalog.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <QRegularExpression>

#include <map>
#include <ranges>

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

/// As SHOW CREATE TABLE escapes a label.
QString unescaped(const QString &label)
{
    QString text;
    for (qsizetype index = 0; index < label.size(); ++index) {
        const bool isEscape = label[index] == u'\\' && index + 1 < label.size();
        const QChar letter = label[isEscape ? ++index : index];
        const qsizetype control = isEscape ? QStringView(u"nr0").indexOf(letter) : -1;
        text += control < 0 ? letter : QChar(std::array{u'\n', u'\r', u'\0'}[control]);
    }
    return text;
}

void addColumn(TableSchema &table, const QByteArrayList &row)
{
    ColumnSchema column{.name = QString::fromUtf8(row[0]),
                        .type = row[1],
                        .kind = kindOfType(row[1]),
                        .charset = row[3],
                        .collation = row[4],
                        .fractionDigits = row[5].toInt(),
                        .isNullable = row[6] == "YES"};
    if (column.kind == ColumnKind::Enum || column.kind == ColumnKind::Set) {
        for (const QString &label : quotedItems(QString::fromUtf8(row[2]), u'\'')) {
            column.labels.append(unescaped(label).toUtf8());
        }
    } else {
        column.isUnsigned = row[2].contains(" unsigned");
    }
    // With SELECT granted by column, the others are left out, but they still take their places in row events.
    table.columns.resize(std::max<size_t>(table.columns.size(), std::max(row[7].toUShort(), ushort(1)) - 1));
    table.columns.push_back(std::move(column));
}

void addIndexColumn(TableSchema &table, const QByteArrayList &row)
{
    const QString name = QString::fromUtf8(row[0]);
    if (table.indexes.empty() || table.indexes.back().name != name) {
        table.indexes.push_back({.name = name, .isUnique = row[2] == "0"});
    }
    QStringList &columns = table.indexes.back().columns;
    columns.resize(std::max<qsizetype>(columns.size(), row[3].toUShort() - 1));
    columns.append(QString::fromUtf8(row[1]));
    if (name == "PRIMARY") {
        table.primaryKey = columns;
    }
}

/// MariaDB hides information_schema's referential rules from an account with SELECT alone, but shows the DDL.
std::vector<ForeignKey> loadForeignKeys(Connection &connection, const TableSchema &table)
{
    static const QRegularExpression constraint(
        R"(^\s*CONSTRAINT (`.*`) FOREIGN KEY \((`.*`)\) REFERENCES (`.*`) \((`.*`)\)(.*)$)",
        QRegularExpression::MultilineOption);
    QString definition;
    try {
        definition = QString::fromUtf8(connection.row("SHOW CREATE TABLE " + table.quoted()).value(1));
    } catch (const MysqlError &error) {
        // It takes SELECT on the whole table. A cascade is then noticed as a write that left no trace in the log.
        if (!error.isPermissionDenied()) {
            throw;
        }
    }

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

QByteArray matchesSql(const QByteArray &column, QString pattern)
{
    if (!pattern.contains(u'*')) {
        return column + " = " + quoteText(pattern);
    }
    pattern.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_").replace("*", "%");
    return column + " LIKE " + quoteText(pattern);
}

/// Asks a table of information_schema about several patterns in one statement.
struct CatalogQuery
{
    QByteArray columns;
    QByteArray view;
    QByteArray condition = "TRUE";
    QByteArray order = "1";

    /// Each row begins with the pattern's index, the database and the table.
    QList<QByteArrayList> run(Connection &connection, std::span<const TablePattern> patterns) const
    {
        // With OR in place of UNION, MariaDB and MySQL 5.7 would open every table of the server.
        QByteArrayList selects;
        for (const TablePattern &pattern : patterns) {
            selects.append("SELECT " + QByteArray::number(selects.size()) + ", TABLE_SCHEMA, TABLE_NAME, " + columns
                           + " FROM information_schema." + view + " WHERE "
                           + patternCondition(pattern, "TABLE_SCHEMA", "TABLE_NAME") + " AND " + condition);
        }
        return connection.rows(selects.join(" UNION ALL ") + " ORDER BY " + order);
    }
};

CatalogQuery indexQuery(const ServerVersion &version)
{
    // Each engine has its own name for an ordered index, so those that are not are listed instead.
    const QByteArray ordered =
        "(INDEX_NAME = 'PRIMARY' OR INDEX_TYPE NOT IN ('HASH', 'FULLTEXT', 'SPATIAL', 'VECTOR'))";
    const QByteArray visible = version.isMariaDb ? (version.number >= 100600 ? " AND IGNORED = 'NO'" : "")
                                                 : (version.number >= 80000 ? " AND IS_VISIBLE = 'YES'" : "");
    return {.columns = "INDEX_NAME, COLUMN_NAME, NON_UNIQUE, SEQ_IN_INDEX",
            .view = "STATISTICS",
            .condition = ordered + visible,
            .order = "INDEX_NAME, SEQ_IN_INDEX"};
}

/// By database and name.
using TablesByName = std::map<std::pair<QByteArray, QByteArray>, TableSchema>;

std::vector<TablesByName> listTables(Connection &connection, std::span<const TablePattern> patterns)
{
    std::vector<TablesByName> listed(patterns.size());
    const CatalogQuery query{.columns = "TABLE_TYPE, TABLE_ROWS", .view = "TABLES"};
    for (const QByteArrayList &row : query.run(connection, patterns)) {
        TablesByName &tables = listed.at(row[0].toUInt());
        const TablePattern &pattern = patterns[row[0].toUInt()];
        TableSchema table{.database = QString::fromUtf8(row[1]),
                          .name = QString::fromUtf8(row[2]),
                          .isView = row[3] == "VIEW",
                          .isSystemVersioned = row[3] == "SYSTEM VERSIONED",
                          .estimatedRows = row[4].toLongLong()};
        if (matchesPattern(pattern, table.database, table.name, tableNameCase(connection))) {
            tables.emplace(std::pair(row[1], row[2]), std::move(table));
        }
        if (tables.size() > maxTablesPerPattern) {
            throw Error(Text::tr("%1.%2 matches more than %3 tables.")
                            .arg(pattern.database, pattern.table, QString::number(maxTablesPerPattern)));
        }
    }
    return listed;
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

bool TableSchema::isUniqueOn(const QStringList &columnNames) const
{
    return std::ranges::any_of(indexes, [&](const IndexSchema &index) {
        return index.isUnique && std::ranges::all_of(index.columns, [&](const QString &part) {
                   return columnNames.contains(part, Qt::CaseInsensitive);
               });
    });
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

bool matchesPattern(const TablePattern &pattern, const QString &database, const QString &table,
                    Qt::CaseSensitivity sensitivity)
{
    return matchesWildcard(pattern.database, database, sensitivity)
           && matchesWildcard(pattern.table, table, sensitivity);
}

Qt::CaseSensitivity tableNameCase(Connection &connection)
{
    return connection.ignoresCaseOfTables() ? Qt::CaseInsensitive : Qt::CaseSensitive;
}

QByteArray patternCondition(const TablePattern &pattern, const QByteArray &databaseColumn,
                            const QByteArray &tableColumn)
{
    return matchesSql(databaseColumn, pattern.database) + " AND " + matchesSql(tableColumn, pattern.table);
}

std::vector<TableSchema> loadTables(Connection &connection, const TablePattern &pattern)
{
    return std::move(loadTablesOfEach(connection, {&pattern, 1}).front());
}

std::vector<std::vector<TableSchema>> loadTablesOfEach(Connection &connection, std::span<const TablePattern> patterns)
{
    std::vector<TablesByName> listed = listTables(connection, patterns);
    std::vector<std::vector<TableSchema>> loaded(patterns.size());
    if (std::ranges::all_of(listed, &TablesByName::empty)) {
        return loaded;
    }
    const auto forEachRow = [&](const CatalogQuery &query, const auto &use) {
        for (const QByteArrayList &row : query.run(connection, patterns)) {
            TablesByName &tables = listed.at(row[0].toUInt());
            if (const auto table = tables.find({row[1], row[2]}); table != tables.end()) {
                use(table->second, row.sliced(3));
            }
        }
    };

    forEachRow({.columns = "COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, CHARACTER_SET_NAME, COLLATION_NAME,"
                           " DATETIME_PRECISION, IS_NULLABLE, ORDINAL_POSITION",
                .view = "COLUMNS",
                .order = "ORDINAL_POSITION"},
               addColumn);
    forEachRow(indexQuery(connection.version()), addIndexColumn);
    forEachRow(
        {.columns = "CONSTRAINT_NAME", .view = "KEY_COLUMN_USAGE", .condition = "REFERENCED_TABLE_NAME IS NOT NULL"},
        [&](TableSchema &table, const QByteArrayList &) {
            if (table.foreignKeys.empty()) {
                table.foreignKeys = loadForeignKeys(connection, table);
            }
        });

    for (size_t index = 0; index < listed.size(); ++index) {
        std::ranges::move(listed[index] | std::views::values, std::back_inserter(loaded[index]));
    }
    return loaded;
}

} // namespace joinwatch
