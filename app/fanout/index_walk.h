#pragma once

#include "app/mysql/join_sql.h"

#include <span>
#include <string>

namespace joinwatch {

/// Some rows of one table, which is called t0.
struct TableRange
{
    const TableSchema *table;
    QByteArray tableSql;
    QByteArray condition;
};

/// Cuts a table into ranges of an index, so that no query on it is long and none holds a snapshot for long.
class IndexWalk
{
public:
    /// The table is called t0 in all SQL. Its rows must have no NULL in the columns, unless there is only one.
    /// With a condition on the index's first columns, a range holds so many rows that meet it.
    IndexWalk(const TableSchema &table, const IndexSchema *index, QStringList columns, QByteArray within = "TRUE");

    /// Walks the primary key; a table without one is a single range.
    static IndexWalk ofPrimaryKey(const TableSchema &table);
    /// Walks the keys in these columns, which an index must start with.
    static IndexWalk ofIndexOn(const TableSchema &table, const QStringList &columns);

    /// A large table without a usable key cannot be read in pieces.
    bool isOneLargeRange() const { return m_columns.isEmpty() && m_table.estimatedRows > 200'000; }
    const TableSchema &table() const { return m_table; }
    /// For a statement in which the table has another name than t0.
    void setAlias(QByteArray alias) { m_alias = std::move(alias); }
    bool isDone() const { return m_isDone; }
    /// "`db`.`table` t0", with an index hint.
    QByteArray tableSql() const;
    /// The condition for about so many rows. Asking again before advance() gives the same start.
    QByteArray nextRange(Connection &connection, size_t rows);
    void advance();

private:
    const TableSchema &m_table;
    const IndexSchema *m_index;
    QStringList m_columns;
    QByteArray m_within;
    QByteArray m_alias = "t0";
    std::string m_last;
    std::string m_next;
    bool m_isDone = false;
};

/// Whether rows can be cut into ranges of that column.
bool canBoundRanges(const TableSchema &table, const QString &column);
/// The condition for the rows after a key, or else for those up to and including it.
QByteArray keyBoundSql(const QByteArray &alias, const QStringList &columns, std::string_view bound, bool isAfter);
/// The select list for columns whose values are to come back as keys.
QByteArray keyColumnsSql(const TableSchema &table, const QStringList &columns,
                         const ColumnSql &sqlOf = columnsOf("t0"));
/// The key in a row of such a result; empty if it has a NULL.
std::string keyFromResult(const TableSchema &table, const QStringList &columns,
                          std::span<const std::string_view> fields);

} // namespace joinwatch
