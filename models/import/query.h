#pragma once

#include "models/import/sync_config.h"
#include "models/pipeline/pipeline.h"

#include <set>
#include <variant>

namespace joinwatch::importing {

/// A table or view as the server has it.
struct KnownTable
{
    QString database;
    QString name;
    QStringList columns;
    QStringList primaryKey;
    QList<QStringList> uniqueKeys; ///< The primary key among them.
    QString viewDefinition;        ///< Empty for a table.

    bool isUniqueOn(const QStringList &columnNames) const;
    QString fullName() const { return database + u'.' + name; }
};

/// Unset if there is no such table. May throw Error.
using Catalog = std::function<std::optional<KnownTable>(const QString &database, const QString &name)>;

struct ColumnRef
{
    int table = 0;    ///< In Query::tables.
    int position = 0; ///< In that table's columns.

    auto operator<=>(const ColumnRef &) const = default;
};

/// Constants and columns, one after another.
using Concatenation = std::vector<std::variant<QString, ColumnRef>>;

/// What an expression is made of, in terms of real tables.
struct Value
{
    std::set<ColumnRef> inputs;
    std::optional<ColumnRef> column; ///< It is just this column.
    std::optional<ColumnRef> held;   ///< It is this column, or a list of its values.
    std::optional<QString> constant;
    std::optional<Concatenation> text;
    bool hasParameter = false;
    bool readsClock = false;
};

/// A column of a SELECT's result.
struct Output
{
    QString name;
    Value value;
};

/// A piece of the SQL, to be quoted in a note.
struct Excerpt
{
    int line = 1;
    QString view; ///< If it is part of a definition that the server gave.
    QString text;

    /// "Line 3: <remark>: <text>"
    QString note(const QString &remark) const;
};

/// One of the conditions that AND joins in a WHERE, ON or HAVING.
struct Term
{
    int block = 0;
    Excerpt source;
    std::set<ColumnRef> inputs;
    std::optional<std::pair<ColumnRef, ColumnRef>> equality; ///< Between two tables.
    std::vector<Condition> filter; ///< The same as a filter on the inputs' table, if it is one.
    std::set<int> neededTables;    ///< It cannot hold without a row of each.
    bool readsClock = false;
};

/// A SELECT with its views, derived tables and subqueries dissolved into real tables and conditions on them.
///
/// Tables that must all have a row form a block. Block 0 decides whether the SELECT has a row at all; each outer join
/// or subquery opens another, which may be empty:
///
///     items i JOIN sellers s ON a LEFT JOIN (item_tags JOIN tags ON b) ON c WHERE d
///     block 0: i, s, a, d         block 1: item_tags, tags, b, c
struct Query
{
    struct Table
    {
        KnownTable known;
        QString alias;
        Excerpt source;
        int block = 0;
        bool isFolded = false; ///< Grouped, or in a subquery: its rows do not multiply those of the result.
    };

    /// The conditions by which a polling sync asks for what is new.
    struct Cursor
    {
        std::vector<Excerpt> sources;
        std::set<ColumnRef> columns;
        std::set<QString> subqueryTables; ///< By full name: those that it reads in subqueries of its own.
    };

    QString database; ///< Of tables that are written without one.
    std::vector<Table> tables;
    std::vector<Term> terms;
    std::vector<Output> outputs;
    std::set<ColumnRef> grouping; ///< What GROUP BY or DISTINCT tells the result's rows apart by.
    Cursor cursor;
    QStringList notes;

    QString nameOf(ColumnRef column) const { return tables[column.table].known.columns[column.position]; }
};

/// Parses the configuration's SELECT or CREATE VIEW. Throws Error for bad SQL, and for a name that the catalog lacks.
Query readQuery(const SyncConfig &config, const QString &database, const Catalog &catalog);

} // namespace joinwatch::importing
