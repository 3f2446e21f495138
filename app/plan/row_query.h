#pragma once

#include "app/mysql/join_plan.h"
#include "app/plan/target.h"

#include <span>

namespace joinwatch {

/// A row that the statement matches. Keys are packed.
struct MatchedRow
{
    /// Its place in one role of its table.
    struct InRole
    {
        bool passesFilter = false; ///< Before or after.
        std::string oldKey;        ///< Empty where it joins nothing, and for the primary table.
        std::string newKey;
    };

    std::string key;
    bool changes = false;
    double bytes = 0;
    std::string checksum; ///< Of its new values, in a statement with a join.
    std::vector<InRole> roles;
};

/// The server's settings that decide what a statement logs.
struct UpdateSettings
{
    bool assignsInOrder = true;
    bool logsWholeRows = true;
};

/// The SELECT that stands in for the statement, for one of the tables that it changes. An inner query holds all of
/// the user's SQL, and an outer one all of the pipeline's, so that no name of one can be taken for the other's.
class RowQuery
{
public:
    RowQuery(const ResolvedStatement &resolved, const Target &target, const JoinPlan &plan,
             const UpdateSettings &settings);

    /// Gives the rows in the order of the key.
    QByteArray selectSql(const QByteArray &range, std::optional<qint64> limit, const QByteArray &hint = {}) const;
    MatchedRow rowFrom(std::span<const std::string_view> fields) const;
    /// Those by whose ranges it can be run. None if LIMIT follows another order, which needs the whole table at once.
    QStringList rangeColumns() const;
    const std::vector<int> &roles() const { return m_roles; }

private:
    /// Selects an expression in the inner query, and gives its name in the outer one.
    QByteArray passedOn(const QByteArray &sql);
    QByteArray matchesSql(const QByteArray &range, std::optional<qint64> limit) const;

    const ResolvedStatement &m_resolved;
    const Target &m_target;
    const JoinPlan &m_plan;
    std::vector<int> m_roles;
    bool m_followsKey;
    QByteArrayList m_inner;
    QByteArrayList m_outer;
    QByteArrayList m_outerKey;
};

} // namespace joinwatch
