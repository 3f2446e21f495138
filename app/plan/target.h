#pragma once

#include "app/mysql/catalog.h"
#include "models/plan/vetted_statement.h"

namespace joinwatch {

/// What the catalogue says of a column beyond its ColumnSchema.
struct ColumnRules
{
    int precision = 0;
    int scale = 0;
    bool isStamped = false;         ///< ON UPDATE CURRENT_TIMESTAMP
    bool hasVaryingDefault = false; ///< An expression, which may read the clock.
    QString generatedFrom;
};

/// A table whose rows the statement changes.
struct Target
{
    TableSchema table;
    std::vector<ColumnRules> rules; ///< By position.
    QByteArray qualifier;           ///< What its columns are qualified with in the statement.
    QString label;
    QStringList key; ///< Tells its rows apart. Empty if nothing does.
    std::vector<const sql::Assignment *> assignments;
    QStringList assigned;
    QStringList written; ///< Also the columns that the server stamps, or generates from written ones.

    bool writesAnyOf(const QStringList &columns) const;
    /// Whether a column in the statement's own clauses can be one of this table's.
    bool couldOwn(const sql::Expression &column) const;
};

/// The tables of a statement, as the server has them.
struct ResolvedStatement
{
    const VettedStatement &statement;
    std::vector<TableSchema> tables; ///< One for each mention, those in subqueries included.
    std::vector<Target> targets;
    QString database; ///< Of the tables that are written without one.

    const sql::Change &change() const { return statement.change(); }
    TablePattern nameOf(const sql::TableReference &reference) const;
    /// Null for a derived table, or one of a WITH clause.
    const TableSchema *find(const sql::TableReference &reference) const;
};

bool isSameTable(const TableSchema &first, const TableSchema &second);
/// For information_schema's COLUMNS and STATISTICS.
QByteArray isTableSql(const TableSchema &table);

/// Throws Error for a view, and for a table or column that is not there.
ResolvedStatement resolve(Connection &connection, const VettedStatement &statement, const QString &database);

} // namespace joinwatch
