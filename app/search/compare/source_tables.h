#pragma once

#include "app/mysql/join_plan.h"
#include "app/search/compare/joined_row.h"
#include "app/search/compare/selects.h"

#include <atomic>

namespace joinwatch {
class Session;
}

namespace joinwatch::compare {

/// Where to find a row.
struct RowPlace
{
    Key key;
    int role = 0;
    int shard = -1; ///< Index into PlannedRole::tables. -1: any.

    bool operator<(const RowPlace &other) const
    {
        return std::tie(role, key, shard) < std::tie(other.role, other.key, other.shard);
    }
    bool operator==(const RowPlace &) const = default;
};

/// The pipeline's tables on the server, and what every kind of look-up needs to know of them.
class SourceTables
{
public:
    /// Reads the schema. Throws Error.
    SourceTables(Session &session, const Pipeline &pipeline);

    const JoinPlan &plan() const { return m_plan; }
    const Layout &layout() const { return m_layout; }
    const std::vector<TableSchema> &shardsOf(int role) const { return m_plan.roles[role].tables; }
    RowPlace placeOf(const RowChange &change) const;

    /// Whether an index in each shard leads from the role's key to its row.
    bool hasKeyIndex(int role) const;
    /// Whether one leads from the role's key to the rows of the table above.
    bool hasForeignKeyIndex(int role) const;
    /// The role's key, and last whether the row passes the filter. As a condition, a filter could make a short
    /// read of an index a long one.
    QByteArrayList keyAndFilterSql(int role, const TableSchema &shard) const;
    /// From such fields. Unset for a row that does not pass, or whose key holds a NULL.
    static std::optional<Key> keyIn(Selects::Texts texts);

    /// Blocks, and throws Error. Any thread may call.
    void run(const Selects &selects);
    qint64 selectsRun() const { return m_selectsRun; }

private:
    bool isIndexed(int role, const QStringList &columns) const;

    Session &m_session;
    JoinPlan m_plan;
    Layout m_layout;
    std::atomic<qint64> m_selectsRun = 0;
};

} // namespace joinwatch::compare
