#pragma once

#include "app/counting/row_set.h"

#include <absl/container/inlined_vector.h>

namespace joinwatch {

/// The rows that bear on one join: those on the path from the primary table to it, those of the inner joins beside that
/// path, and its own inner joins.
struct RowGraph
{
    RowGraph(const JoinPlan &plan, int join, KeyTables &tables);

    /// Whether the role's rows can change N, and not only whether a changed row is in its documents.
    bool movesDocuments(int role) const { return nextOnPath[role] >= 0 || isBeside[role]; }

    int target;
    std::vector<int> parents;    ///< By role, as are the rest.
    std::vector<int> nextOnPath; ///< -1 off the path, and for the target itself.
    std::vector<bool> isBeside;
    std::vector<std::unique_ptr<RowSet>> rows; ///< Null where they do not bear on it. Column 0 is a join's own key.
};

/// Follows rows through a graph as it was at one point of the log, and asks for the groups that it lacks.
class PathWalk
{
public:
    using Key = RowSet::Key;
    using Row = RowSet::Row;
    using Keys = absl::InlinedVector<Key, 8>;

    enum class Mode {
        Scouting, ///< Takes every row that was ever seen to be there, so as to ask for all that any point can need.
        Exact,
    };

    struct Documents
    {
        Row row; ///< Of the primary table.
        qint32 count;

        auto operator<=>(const Documents &) const = default;
    };

    /// Groups that were looked up before the `epoch` are outdated.
    PathWalk(RowGraph &graph, LogEnd end, qint32 epoch, Mode mode, PreciseTime now);

    /// Whether the row has a row in each of its inner joins, apart from the one on the path.
    bool isComplete(int role, Row row);
    bool hasCompleteRow(int join, Key key);
    /// The primary rows that lead to this key, whether or not inner joins leave them.
    std::vector<Documents> documentsAbove(int join, Key key);
    /// The target's keys that a primary row reaches, sorted and distinct.
    Keys keysReachedBy(Row document);
    /// From now on this is the only row of its role that is followed.
    void passOnlyThrough(int role, Row row) { m_through = {role, row}; }

    /// It met a group that is yet to be looked up, so that it could not go on to those behind it.
    bool lacksQueuedGroup() const { return m_lacksQueuedGroup; }
    /// It met a group for which a better answer is to come, so that its results are of no use.
    bool isBlocked() const { return m_isBlocked; }
    /// It met a group for which there is no good answer.
    bool isDoubtful() const { return m_isDoubtful; }

private:
    bool canRead(RowSet &rows, size_t column, Key key);
    template <typename Function>
    void forEachRow(int role, int join, Key key, const Function &function);
    void addDocumentsAbove(int join, Key key, std::vector<Documents> &documents);
    void addKeysReached(int role, Row row, Keys &keys);

    RowGraph &m_graph;
    LogEnd m_end;
    qint32 m_epoch;
    Mode m_mode;
    PreciseTime m_now;
    std::pair<int, Row> m_through{-1, RowSet::noRow};
    bool m_lacksQueuedGroup = false;
    bool m_isBlocked = false;
    bool m_isDoubtful = false;
};

} // namespace joinwatch
