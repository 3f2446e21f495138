#pragma once

#include "models/pipeline/pipeline.h"

#include <QByteArrayList>

#include <span>

namespace joinwatch {

class Connection;

/// Families of SQL types that are read and compared alike.
enum class ColumnKind { Integer, Decimal, Float, Text, Enum, Set, Binary, DateTime, Timestamp, TimeOfDay, Other };

struct ColumnSchema
{
    QString name;
    QByteArray type; ///< "bigint", "varchar"
    ColumnKind kind = ColumnKind::Other;
    bool isUnsigned = false;
    QByteArray charset;
    QByteArray collation;
    int fractionDigits = 0; ///< Of temporal types.
    QByteArrayList labels;  ///< Of ENUM and SET, in UTF-8.
    bool isNullable = true;

    /// The account may not read it, so that only its place is known.
    bool isUnreadable() const { return name.isEmpty(); }
};

struct IndexSchema
{
    QString name;
    QStringList columns;
    bool isUnique = false;
};

struct ForeignKey
{
    QString name;
    QStringList columns;
    TablePattern referenced;
    QStringList referencedColumns;
    bool cascadesDeletes = false; ///< CASCADE or SET NULL.
    bool cascadesUpdates = false;
};

struct TableSchema
{
    QString database;
    QString name;
    bool isView = false;
    bool isSystemVersioned = false;
    qint64 estimatedRows = 0;
    std::vector<ColumnSchema> columns;
    QStringList primaryKey;
    std::vector<IndexSchema> indexes;
    std::vector<ForeignKey> foreignKeys;

    QByteArray quoted() const;
    /// -1 if there is none. Column names ignore case.
    int positionOf(const QString &column) const;
    /// Throws Error if there is none.
    const ColumnSchema &column(const QString &columnName) const;
    /// An index that starts with these columns, in any order.
    const IndexSchema *indexOn(const QStringList &columnNames) const;
    /// Whether a unique index keeps two rows from agreeing in these columns.
    bool isUniqueOn(const QStringList &columnNames) const;
};

bool matchesPattern(const TablePattern &pattern, const QString &database, const QString &table,
                    Qt::CaseSensitivity sensitivity);

bool matchesWildcard(QStringView pattern, QStringView name, Qt::CaseSensitivity sensitivity);

/// Whether the server tells table names apart by case.
Qt::CaseSensitivity tableNameCase(Connection &connection);

/// The tables and views that match, by name. Throws Error past 4,096 of them.
std::vector<TableSchema> loadTables(Connection &connection, const TablePattern &pattern);
/// The same for each pattern, in as many round trips as one takes.
std::vector<std::vector<TableSchema>> loadTablesOfEach(Connection &connection, std::span<const TablePattern> patterns);

/// An SQL condition on a database column and a table column that holds for the pattern's tables.
QByteArray patternCondition(const TablePattern &pattern, const QByteArray &databaseColumn,
                            const QByteArray &tableColumn);

} // namespace joinwatch
