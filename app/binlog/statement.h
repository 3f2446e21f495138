#pragma once

#include "app/binlog/byte_reader.h"
#include "models/pipeline/pipeline.h"

#include <string>

namespace joinwatch {

/// What a statement that the binlog holds as text means for the counts.
struct Statement
{
    enum class Kind {
        Other,
        Commit,
        Rollback,
        Savepoint,
        RollbackToSavepoint,
        XaStart,
        XaEnd,
        XaCommit,
        XaRollback,
        ChangesRows,    ///< DML in statement format. With no tables, it is a call to a stored function.
        EmptiesTables,  ///< TRUNCATE, or DDL that drops or swaps partitions.
        ReshapesTables, ///< DDL after which rows or column places may differ.
        ExtendsTables,  ///< DDL that keeps rows and column places: a new table, index or last column.
        DropsDatabase,
    };

    /// What a statement of the kind ReshapesTables does.
    struct Reshaping
    {
        bool replacesTable = false; ///< Its rows and columns may be any now.
        bool shiftsColumns = false; ///< It drops one, or adds one before the last.
        bool reordersColumns = false;
        bool convertsText = false;
        QStringList retyped;
        QStringList renamed; ///< Old names and new, and those dropped: each may mean another column now.

        bool operator==(const Reshaping &) const = default;
    };

    Kind kind = Kind::Other;
    QString verb;                     ///< "ALTER TABLE"
    std::vector<TablePattern> tables; ///< That it writes to. May hold other names too, but misses none.
    std::string name;                 ///< Of the savepoint or the XA transaction.
    Reshaping reshaping;
};

Statement classifyStatement(Bytes sql, Bytes defaultDatabase);

} // namespace joinwatch
