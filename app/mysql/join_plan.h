#pragma once

#include "app/mysql/catalog.h"

namespace joinwatch {

/// How MySQL compares two columns, or a column and a constant.
struct Comparing
{
    enum class As { Integer, Number, Text, Binary, DateTime, TimeOfDay };

    As as = As::Integer;
    QByteArray charset; ///< For text.
    QByteArray collation;
    bool ignoresTrailingSpaces = false;
    bool convertsForeignKey = false; ///< Then no index on the foreign key can serve the join.
    bool convertsKey = false;

    bool operator==(const Comparing &) const = default;
};

/// A filter term, checked against its column's type.
struct PlannedCondition
{
    Condition condition;
    Comparing comparing;
    QByteArray literal;                         ///< The constant as SQL.
    QByteArray constant;                        ///< The constant in the form that values read from the binlog have.
    std::vector<PlannedCondition> alternatives; ///< The rest of an IN list.
};

struct PlannedRole
{
    std::vector<TableSchema> tables; ///< Never empty; more than one for shards.
    QStringList key;
    std::vector<Comparing> keyParts; ///< One for each column of the foreign key.
    std::vector<PlannedCondition> filter;
    bool indexed = true; ///< Whether indexes lead from this table's key all the way to the primary rows.
    bool hasUniqueKey = true;
    bool hasUniqueForeignKey = false;
    bool hasIndexedKey = true;        ///< Whether an index finds the rows of a key.
    bool hasIndexedForeignKey = true; ///< Whether an index finds the rows of the parent that refer to a key.
    bool hasManyKeys = false;         ///< A join above it is one-to-many, so one document can reach several keys.
    bool hasManyPaths = false;        ///< One document can even reach one key by several paths.
    bool countsPaths = false;         ///< No query can tell those paths from documents.
    bool hasOneDocumentPerKey = true; ///< Every foreign key on the way is unique, as for a child of the primary table.

    /// A child or link table: a row of its parent can have many rows here.
    bool isOneToMany() const { return !hasUniqueKey; }
    /// Then a key is its own canonical form.
    bool hasIntegerKey() const;
    qint64 estimatedRows() const;
};

/// A table whose deletes or key updates change watched rows without a trace in the binlog.
struct CascadeSource
{
    /// A foreign key that cascades from it.
    struct Target
    {
        TableSchema table;
        QStringList columns;
        QStringList referencedColumns;
    };

    TableSchema table;
    QStringList updatedColumns; ///< Changing one of them cascades.
    bool onDelete = false;
    std::vector<Target> targets;

    /// The columns that all its targets refer to, if they are integers; else none.
    QStringList integerKey() const;
};

/// A pipeline, resolved against the server's schema.
struct JoinPlan
{
    Pipeline pipeline;
    std::vector<PlannedRole> roles; ///< By Pipeline::roles.
    std::vector<CascadeSource> cascades;
    QStringList advice; ///< Missing indexes and cascading keys, each with its remedy.
    Qt::CaseSensitivity nameCase = Qt::CaseSensitive;
    bool hasSnapshots = false; ///< The server tells which position of the log a query saw.

    /// The roles that a table plays. A table named outright is not also taken for a shard.
    std::vector<int> rolesOf(const QString &database, const QString &table) const;
    bool watchesDatabase(const QString &database) const;
    /// The roles from the primary table's child down to this one.
    std::vector<int> pathTo(int role) const;
    std::vector<int> childrenOf(int role) const;
    std::vector<int> innerChildrenOf(int role) const;
    /// The inner joins beside the path to this role, and theirs in turn: they decide which rows above it count.
    std::vector<int> innerJoinsBeside(int role) const;
    /// Whether the primary table's own rows do not settle how many documents a changed row of this join belongs to.
    bool dependsOnOtherJoins(int role) const;
    /// The role and every role joined through it.
    std::vector<int> subtreeOf(int role) const;
    /// The columns of a role that decide what is counted.
    QStringList usedColumnsOf(int role) const;
    /// How many ways there are to choose a shard of each table above the role.
    size_t shardCombinations(int role) const;
    /// The join to that source's table by its integerKey(), or -1.
    int joinTo(const CascadeSource &source) const;
    /// The documents that a row of the role belongs to, on average, from the server's row estimates.
    double estimatedRatio(int role) const;
};

/// Throws Error that names the table or column which does not fit the pipeline.
JoinPlan planJoins(Connection &connection, const Pipeline &pipeline, bool serverLogsCascades);
/// One step of that: adds the first role that the plan lacks, or throws and adds none.
void planNextRole(Connection &connection, JoinPlan &plan);

} // namespace joinwatch
