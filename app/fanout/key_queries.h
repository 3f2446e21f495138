#pragma once

#include "app/binlog/value.h"
#include "app/fanout/index_walk.h"
#include "app/mysql/join_sql.h"

#include <functional>
#include <span>

namespace joinwatch {

/// Above 1,000 values, MariaDB turns an IN list into a subquery.
constexpr size_t maxKeysPerQuery = 960;

/// Conditions that the columns hold one of the keys, each for so many of them.
QByteArrayList areOneOfSql(const QByteArrayList &columns, std::span<const Comparing> parts,
                           std::span<const Bytes> spellings, size_t keysEach = maxKeysPerQuery);
/// From the first fields of a row, as canonicalSql() selects them. Unset for a key with a NULL, which joins nothing.
std::optional<std::string> canonicalFrom(const PlannedRole &role, std::span<const std::string_view> fields);
/// Runs the selects in as few statements as the server takes. Their first column is never NULL.
void runUnion(Connection &connection, const QByteArrayList &selects, size_t furtherColumns,
              const std::function<void(std::span<const std::string_view>)> &onRow);

/// The queries about the keys of one join.
class KeyQueries
{
public:
    using CountHandler = std::function<void(Bytes canonical, qint64 rows)>;

    KeyQueries(const JoinPlan &plan, int role);

    std::vector<std::string> canonicalForms(Connection &connection, std::span<const Bytes> spellings) const;

    // Selects that count documents by key. A key can come several times, for different documents.
    QByteArrayList selectsOfKeys(std::span<const Bytes> spellings) const;
    QByteArrayList selectsOfAllKeys() const;
    /// Of a range of the primary table, with no need of an index.
    QByteArrayList selectsOfRange(const TableRange &range) const;
    /// Runs them in as few statements as the server takes.
    void readCounts(Connection &connection, const QByteArrayList &selects, const CountHandler &onCount) const;
    /// A condition for a range: its documents are those of these keys.
    QByteArray isOneOfSql(std::span<const Bytes> spellings) const;

private:
    const PlannedRole &join() const { return m_plan.roles[m_role]; }
    /// For one shard of the primary table, from the rest of a select after FROM for each choice of the other shards.
    QByteArrayList countingSelects(const QByteArrayList &sources) const;
    QByteArray hasKeySql() const;
    QByteArrayList selectsByIndex(const QByteArray &condition) const;

    const JoinPlan &m_plan;
    int m_role;
    JoinPath m_path;
    QByteArrayList m_foreignKey;
    QByteArrayList m_document; ///< The columns that tell documents apart, where paths need to be.
};

} // namespace joinwatch
