#include "app/counting/path_walk.h"

#include "app/counting/distinct.h"

namespace joinwatch {
namespace {

constexpr Seconds patienceForQuiet{3};

} // namespace

RowGraph::RowGraph(const JoinPlan &plan, int join, KeyTables &tables)
    : target(join)
    , nextOnPath(plan.roles.size(), -1)
    , isBeside(plan.roles.size())
    , rows(plan.roles.size())
{
    std::ranges::transform(plan.pipeline.roles, std::back_inserter(parents), &Role::parent);
    for (const int step : plan.pathTo(join)) {
        nextOnPath[parents[step]] = step;
    }
    for (const int inner : plan.innerJoinsBeside(join)) {
        isBeside[inner] = true;
    }
    for (int role = 0; role < std::ssize(rows); ++role) {
        const bool isInnerJoinOfKnownRows = role > 0 && plan.pipeline.roles[role].inner && rows[parents[role]];
        if (role != join && nextOnPath[role] < 0 && !isInnerJoinOfKnownRows) {
            continue;
        }
        std::vector<int> joins = role == 0 ? std::vector<int>() : std::vector{role};
        std::ranges::copy_if(plan.childrenOf(role), std::back_inserter(joins),
                             [&](int child) { return child == nextOnPath[role] || plan.pipeline.roles[child].inner; });
        rows[role] = std::make_unique<RowSet>(role, std::move(joins), tables);
    }
}

PathWalk::PathWalk(RowGraph &graph, LogEnd end, qint32 epoch, Mode mode, PreciseTime now)
    : m_graph(graph)
    , m_end(end)
    , m_epoch(epoch)
    , m_mode(mode)
    , m_now(now)
{}

bool PathWalk::canRead(RowSet &rows, size_t column, Key key)
{
    using enum RowSet::Trust;
    const RowSet::Group &group = rows.group(column, key);
    const bool isKnown = group.trust != None && group.epoch >= m_epoch;
    // Every change in history precedes the unseen changes that shook a group, and so is in doubt by them already.
    const bool isUnsettled = group.trust == Unsettled || (group.trust == Shaken && m_end == LogEnd::Later);
    if (!isKnown) {
        rows.ask(column, key);
    }
    const bool maySettle =
        group.isQueued || group.isAnswered || m_now < Time(Seconds(group.unsettledSince)) + patienceForQuiet;
    m_lacksQueuedGroup |= !isKnown && group.isQueued;
    m_isBlocked |= !isKnown || (isUnsettled && maySettle);
    m_isDoubtful |= isUnsettled || group.trust == Unreadable;
    return m_mode == Mode::Scouting || (isKnown && group.trust != Unreadable);
}

template <typename Function>
void PathWalk::forEachRow(int role, int join, Key key, const Function &function)
{
    RowSet &rows = *m_graph.rows[role];
    const size_t column = rows.columnOf(join);
    if (!canRead(rows, column, key)) {
        return;
    }
    for (Row row = rows.group(column, key).first; row != RowSet::noRow; row = rows.nextInGroup(row, column)) {
        if (const qint32 count = m_mode == Mode::Scouting ? 1 : rows.countOf(row, column, m_end); count > 0) {
            function(row, count);
        }
    }
}

bool PathWalk::hasCompleteRow(int join, Key key)
{
    bool hasOne = false;
    forEachRow(join, join, key, [&](Row row, qint32) { hasOne |= isComplete(join, row); });
    return hasOne || m_mode == Mode::Scouting;
}

bool PathWalk::isComplete(int role, Row row)
{
    const RowSet &rows = *m_graph.rows[role];
    return std::ranges::all_of(rows.joins(), [&](int join) {
        return join == role || join == m_graph.nextOnPath[role]
               || hasCompleteRow(join, rows.keyOf(row, rows.columnOf(join)));
    });
}

void PathWalk::addDocumentsAbove(int join, Key key, std::vector<Documents> &documents)
{
    const int parent = m_graph.parents[join];
    forEachRow(parent, join, key, [&](Row row, qint32 count) {
        if (parent == 0) {
            documents.push_back({row, count});
        } else {
            addDocumentsAbove(parent, m_graph.rows[parent]->keyOf(row, 0), documents);
        }
    });
}

std::vector<PathWalk::Documents> PathWalk::documentsAbove(int join, Key key)
{
    std::vector<Documents> documents;
    addDocumentsAbove(join, key, documents);
    makeDistinct(documents);
    return documents;
}

void PathWalk::addKeysReached(int role, Row row, Keys &keys)
{
    const int next = m_graph.nextOnPath[role];
    const Key key = m_graph.rows[role]->keyOf(row, m_graph.rows[role]->columnOf(next));
    if (!isComplete(role, row)) {
        return;
    }
    if (next == m_graph.target) {
        keys.push_back(key);
    } else if (next == m_through.first) {
        addKeysReached(next, m_through.second, keys);
    } else {
        forEachRow(next, next, key, [&](Row below, qint32) { addKeysReached(next, below, keys); });
    }
}

PathWalk::Keys PathWalk::keysReachedBy(Row document)
{
    Keys keys;
    addKeysReached(0, document, keys);
    makeDistinct(keys);
    return keys;
}

} // namespace joinwatch
