#pragma once

#include "models/analysis/analysis.h"

#include <string>

namespace joinwatch {

inline Load &operator+=(Load &sum, const Load &more)
{
    return sum = {sum.primary + more.primary, sum.combined + more.combined, sum.triggered + more.triggered,
                  sum.bytes + more.bytes};
}

inline double documentsOf(const Load &work)
{
    return work.primary + work.triggered;
}

/// Changed rows that follow each other, and stay in one chunk. It is one row, except in a very large statement.
struct RowRun
{
    qint64 rows = 0;
    Load work;
    std::string lastKey; ///< Packed.
};

/// One row, and what changing it alone asks of the sync.
struct HeavyKey
{
    QString table;
    QString key;
    Load work;
};

/// What a script needs to run the statement on some of its rows. The byte arrays are SQL.
struct Splitting
{
    QString database;           ///< The default one. Can be empty.
    QByteArray head;            ///< The statement up to its WHERE.
    QByteArray condition;       ///< In parentheses. Empty if it has none.
    QByteArray qualifier;       ///< Of the changed table's columns.
    QStringList key;            ///< Unique, and left alone by the statement.
    bool listsKeys = false;     ///< LIMIT chose the rows, so ranges of the key would take in others.
    QByteArray triggers;        ///< A SELECT that counts those that the statement would fire.
    QStringList stampedColumns; ///< ON UPDATE CURRENT_TIMESTAMP
};

/// What a statement would ask of the sync, as the tables are now.
struct Price
{
    static constexpr size_t mostHeavyKeys = 10;

    QStringList tables;
    qint64 matchedRows = 0;
    qint64 rows = 0;               ///< That really change. The binlog holds no others.
    Load work;                     ///< In all, where a Load is otherwise for each second.
    Basis basis = Basis::Measured; ///< Of the rows and documents. Bytes are always estimated.
    bool setsNoSyncedColumn = false;
    QStringList notes;
    std::vector<HeavyKey> heaviest; ///< Most documents first. Only those with more than one.

    QString whyNotSplit; ///< As a sentence. Empty if chunks leave the tables as the statement would.
    Splitting splitting;
    std::vector<RowRun> runs;

    void addRow(const Load &rowWork, std::string key);
    /// Whether a row would be among the heaviest so far.
    bool isHeavy(const Load &rowWork) const;
    void addHeavyKey(HeavyKey key);
};

} // namespace joinwatch
