#include "app/fanout/piecewise_count.h"

#include "app/mysql/connection.h"

namespace joinwatch {

PiecewiseCount::PiecewiseCount(std::shared_ptr<const JoinPlan> plan, std::span<const WantedKey> keys,
                               PreciseTime started)
    : m_plan(std::move(plan))
    , m_role(keys.front().role)
    , m_queries(*m_plan, m_role)
    , m_started(started)
{
    std::vector<Bytes> spellings;
    for (const WantedKey &key : keys) {
        spellings.push_back(key.spelling);
        m_documents.emplace(key.canonical, 0);
    }
    m_isOneOfKeys = m_queries.isOneOfSql(spellings);
}

std::optional<qint64> PiecewiseCount::documentsOf(Bytes canonical) const
{
    const auto found = m_documents.find(canonical);
    return found == m_documents.end() ? std::nullopt : std::optional(found->second);
}

IndexWalk PiecewiseCount::walkOf(const TableSchema &shard) const
{
    // An index of the foreign key alone ends in the primary key, so the keys' own rows can be cut into ranges.
    // Any other leaves only the whole table to walk.
    const Role &role = m_plan->pipeline.roles[m_role];
    const IndexSchema *index = role.parent == 0 ? shard.indexOn(role.foreignKey) : nullptr;
    if (!index || (index->columns.size() > role.foreignKey.size() && index->columns != shard.primaryKey)) {
        return IndexWalk::ofPrimaryKey(shard);
    }
    QStringList columns = index->columns + shard.primaryKey;
    columns.removeDuplicates();
    return {shard, index, columns, m_isOneOfKeys};
}

void PiecewiseCount::countNextPiece(Connection &connection)
{
    const TableSchema &shard = m_plan->roles.front().tables[m_shard];
    IndexWalk &walk = m_walk ? *m_walk : m_walk.emplace(walkOf(shard));
    const size_t rows = m_size.value();
    const auto started = SteadyClock::now();
    std::vector<std::pair<std::string, qint64>> counts;
    try {
        const TableRange range{&shard, walk.tableSql(), walk.nextRange(connection, rows) + " AND " + m_isOneOfKeys};
        m_queries.readCounts(connection, m_queries.selectsOfRange(range),
                             [&](Bytes canonical, qint64 documents) { counts.emplace_back(canonical, documents); });
    } catch (const MysqlError &error) {
        if (error.ranTooLong()) {
            m_isHopeless = rows == 1;
            m_size.adaptTo(rows, SteadyClock::now() - started, connection.roundTrip());
        }
        throw;
    }
    m_size.adaptTo(rows, SteadyClock::now() - started, 2 * connection.roundTrip());
    for (const auto &[canonical, documents] : counts) {
        if (const auto asked = m_documents.find(canonical); asked != m_documents.end()) {
            asked->second += documents;
        }
    }
    walk.advance();
    if (walk.isDone()) {
        m_walk.reset();
        ++m_shard;
    }
}

} // namespace joinwatch
