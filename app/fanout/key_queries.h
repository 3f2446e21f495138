#pragma once

#include "app/binlog/value.h"
#include "app/mysql/join_plan.h"

#include <functional>
#include <span>

namespace joinwatch {

/// Above 1,000 values, MariaDB turns an IN list into a subquery.
constexpr size_t maxKeysPerQuery = 960;

/// The queries about the keys of one join.
///
/// A *spelling* is a key as some row holds it. Spellings that MySQL takes for equal, such as 'abc' and 'ABC ', share
/// one *canonical* form. For integers the two are the same.
class KeyQueries
{
public:
    using CountHandler = std::function<void(Bytes canonical, qint64 rows)>;

    KeyQueries(const JoinPlan &plan, int role);

    static bool spellingsAreCanonical(const PlannedRole &role);

    std::vector<std::string> canonicalForms(Connection &connection, std::span<const Bytes> spellings) const;
    /// Counts primary rows by index. A key comes once for each shard that refers to it, and otherwise not at all.
    void count(Connection &connection, std::span<const Bytes> spellings, const CountHandler &onCount) const;
    /// Counts the rows of one shard of the primary table, called t0, that meet a condition.
    void countRows(Connection &connection, const TableSchema &shard, const QByteArray &condition,
                   const CountHandler &onCount) const;
    /// For a deeper join: the key here that each key of the first join on its path leads to.
    void route(Connection &connection, std::span<const Bytes> firstSpellings,
               const std::function<void(Bytes firstCanonical, Bytes canonical)> &onRoute) const;

private:
    using Shards = std::vector<const TableSchema *>; ///< One for each level, from the primary table down.

    std::vector<Shards> shardCombinations(size_t firstLevel) const;
    QByteArray foreignKeySql(size_t level, size_t part) const;
    QByteArray keySql(size_t level, size_t part) const;
    QByteArray linkSql(size_t level) const;
    QByteArray countSelectSql() const;
    QByteArray countTailSql() const;
    QByteArray joinedDownwards(const Shards &shards, size_t firstLevel) const;
    void readCounts(Connection &connection, const QByteArrayList &selects, const CountHandler &onCount) const;

    const JoinPlan &m_plan;
    std::vector<int> m_roles; ///< By level: the primary table, then the path to this join.
    size_t m_depth;
};

/// " AND <term>" for each term of the role's filter, on the table with this alias.
QByteArray filterSql(const PlannedRole &role, const QByteArray &alias);

} // namespace joinwatch
