#pragma once

#include "app/search/compare/source_tables.h"

#include <map>
#include <set>

namespace joinwatch::compare {

/// Reads rows by key, and follows their joins a level at a time: one statement for each, however many tables and
/// shards it has. Calls block, and throw Error.
class RowReader
{
public:
    struct Request
    {
        RowPlace place;
        bool withJoinedRows = true;
    };

    explicit RowReader(SourceTables &tables)
        : m_tables(tables)
    {}

    /// One for each request. Beside the keys, only `columns` are read, or all if it is unset.
    std::vector<JoinedRow> read(const std::vector<Request> &requests, const std::optional<std::set<ColumnId>> &columns);

    /// Whether one key was seen to have several rows. Such a role is no longer read.
    bool hasManyRowsPerKey(int role) const { return m_manyRows.contains(role); }

private:
    /// A row that is still to be read. `match` is its key in a form that is the same for all equal spellings.
    struct Wanted
    {
        size_t request = 0;
        RowPlace place;
        std::optional<QString> match;
    };

    struct Found
    {
        TableRow row;
        int shard = 0;
        std::map<int, Wanted> joins; ///< By role, for the foreign keys that are not NULL.
    };

    struct Level
    {
        std::map<std::pair<int, Key>, Found> byKey;
        std::map<std::pair<int, QString>, Key> byMatch;
    };

    Level readLevel(const std::vector<Wanted> &wanted, const std::optional<std::set<ColumnId>> &columns);
    QByteArrayList fieldsOf(int role, const TableSchema &shard, const std::optional<std::set<ColumnId>> &columns) const;
    void take(int role, int shard, const Selects::Texts &texts, Level &level);
    bool canRead(int role) const;
    void markAbsent(int role, JoinedRow &rows) const;

    SourceTables &m_tables;
    std::set<int> m_manyRows;
};

} // namespace joinwatch::compare
