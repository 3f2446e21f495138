#pragma once

#include "app/binlog/value.h"
#include "app/fanout/index_walk.h"
#include "app/mysql/join_sql.h"

#include <functional>
#include <span>

namespace joinwatch {

/// Above 1,000 values, MariaDB turns an IN list into a subquery.
constexpr size_t maxKeysPerQuery = 960;

/// The queries about the keys of one join.
class KeyQueries
{
public:
    using CountHandler = std::function<void(Bytes canonical, qint64 rows)>;

    KeyQueries(const JoinPlan &plan, int role);

    std::vector<std::string> canonicalForms(Connection &connection, std::span<const Bytes> spellings) const;

    // Selects that count documents by key. A key comes once from each shard that refers to it.
    QByteArrayList selectsOfKeys(std::span<const Bytes> spellings) const;
    QByteArrayList selectsOfAllKeys() const;
    /// Of a range of the primary table, with no need of an index.
    QByteArrayList selectsOfRange(const TableRange &range) const;
    /// Runs them in as few statements as the server takes.
    void readCounts(Connection &connection, const QByteArrayList &selects, const CountHandler &onCount) const;
    /// A condition for a range: its documents are those of these keys.
    QByteArray isOneOfSql(std::span<const Bytes> spellings) const;

    /// Whether an index leads from the key of the first join on the path to its rows.
    bool canRoute() const;
    /// For a deeper join: pairs of a key of the first join on its path and a key here that it leads to, both canonical.
    std::vector<std::pair<std::string, std::string>> routes(Connection &connection,
                                                            std::span<const Bytes> firstSpellings) const;

private:
    const PlannedRole &join() const { return m_plan.roles[m_role]; }
    QByteArray countSelectSql() const;
    QByteArray countTailSql() const;
    QByteArray hasKeySql() const;
    QByteArrayList selectsByIndex(const QByteArray &condition) const;
    /// The selects give `keyColumns` columns of keys, none of them NULL, and one more.
    void runUnion(Connection &connection, const QByteArrayList &selects, size_t keyColumns,
                  const std::function<void(std::span<const std::string_view>)> &onRow) const;

    const JoinPlan &m_plan;
    int m_role;
    JoinPath m_path;
    QByteArrayList m_foreignKey;
};

} // namespace joinwatch
