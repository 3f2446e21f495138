#include "tests/app/counting/model_tables.h"

#include <bit>

namespace joinwatch::test {

ModelLayout shopLayout()
{
    ModelLayout layout;
    layout[Sellers] = {.parent = Items};
    layout[Cities] = {.parent = Sellers};
    layout[Links] = {.parent = Items, .isOneToMany = true, .refersToParentsId = true};
    layout[Tags] = {.parent = Links};
    layout[Brands] = {.parent = Items, .hasTextKey = true};
    return layout;
}

ModelLayout randomLayout(QRandomGenerator &random)
{
    ModelLayout layout;
    for (int role = 1; role < ModelRoleCount; ++role) {
        ModelJoin &join = layout[role];
        join.parent = random.bounded(2) == 0 ? role - 1 : random.bounded(role);
        join.isInner = random.bounded(3) == 0;
        join.isOneToMany = random.bounded(2) == 0;
        join.refersToParentsId = join.isOneToMany && random.bounded(3) > 0;
        join.hasUniquePairs = join.isOneToMany && random.bounded(2) == 0;
        join.hasTextKey = random.bounded(4) == 0;
    }
    return layout;
}

std::shared_ptr<const JoinPlan> planOf(const ModelLayout &layout)
{
    auto plan = std::make_shared<JoinPlan>();
    for (const ModelJoin &join : layout) {
        plan->pipeline.roles.push_back(
            {.table = QString("t%1").arg(plan->roles.size()), .parent = join.parent, .inner = join.isInner});
        PlannedRole role{.keyParts = {{.as = join.hasTextKey ? Comparing::As::Text : Comparing::As::Integer}},
                         .hasUniqueKey = !join.isOneToMany};
        if (join.parent >= 0) {
            const PlannedRole &parent = plan->roles[join.parent];
            role.hasManyKeys = parent.hasManyKeys || parent.isOneToMany();
            role.hasManyPaths = parent.hasManyKeys || (parent.isOneToMany() && !layout[join.parent].hasUniquePairs);
            role.hasOneDocumentPerKey = parent.hasOneDocumentPerKey && join.refersToParentsId;
        }
        plan->roles.push_back(role);
    }
    return plan;
}

ModelTables::ModelTables(const ModelLayout &layout, QRandomGenerator &random)
    : m_layout(&layout)
{
    for (int role = 0; role < ModelRoleCount; ++role) {
        for (int id = 0; id < idCount(role); ++id) {
            if (random.bounded(5) > 0) {
                set(role, id, randomRow(role, id, random));
            }
        }
    }
}

int ModelTables::idCount(int role) const
{
    constexpr int rowsOfChildTable = 30;
    return role == 0 ? itemIds : (*m_layout)[role].isOneToMany ? rowsOfChildTable : keyCount(role);
}

int ModelTables::keyCount(int join) const
{
    constexpr int sharedKeys = 5;
    return (*m_layout)[join].refersToParentsId ? idCount((*m_layout)[join].parent) : sharedKeys;
}

std::optional<ModelRow> ModelTables::find(int role, int id) const
{
    const auto found = m_rows[role].find(id);
    return found == m_rows[role].end() ? std::nullopt : std::optional(found->second);
}

void ModelTables::set(int role, int id, const std::optional<ModelRow> &row)
{
    m_rows[role].erase(id);
    if (row) {
        m_rows[role].emplace(id, *row);
    }
}

std::optional<ModelRow> ModelTables::randomRow(int role, int id, QRandomGenerator &random) const
{
    const ModelJoin &own = (*m_layout)[role];
    ModelRow row{.passes = random.bounded(10) > 0};
    row.keys[role] = own.isOneToMany ? random.bounded(keyCount(role)) : id;
    for (int child = role + 1; child < ModelRoleCount; ++child) {
        const ModelJoin &join = (*m_layout)[child];
        if (join.parent != role) {
            continue;
        }
        const int shared = random.bounded(12) == 0 ? ModelRow::null : random.bounded(keyCount(child));
        row.keys[child] = join.refersToParentsId ? id : shared;
        const auto isSamePair = [&](const std::pair<const int, ModelRow> &other) {
            return other.first != id && other.second.keys[role] == row.keys[role]
                   && other.second.keys[child] == row.keys[child];
        };
        if (own.hasUniquePairs && std::ranges::any_of(m_rows[role], isSamePair)) {
            return std::nullopt;
        }
    }
    return row;
}

ModelTables::Outcome ModelTables::join(int role, int id, const Sought &sought) const
{
    const ModelRow &row = m_rows[role].at(id);
    if (!row.passes) {
        return Outcome::Dropped;
    }
    Outcome outcome = role == sought.role && id == sought.id ? Outcome::With : Outcome::Without;
    for (int child = role + 1; child < ModelRoleCount; ++child) {
        if ((*m_layout)[child].parent != role) {
            continue;
        }
        const int key = row.keys[child];
        Outcome best = child == sought.role && key == sought.key && key >= 0 ? Outcome::With : Outcome::Dropped;
        for (const auto &[childId, childRow] : m_rows[child]) {
            if (childRow.keys[child] == key) {
                best = std::max(best, join(child, childId, sought));
            }
        }
        if (best == Outcome::Dropped && (*m_layout)[child].isInner) {
            return Outcome::Dropped;
        }
        outcome = std::max(outcome, best);
    }
    return outcome;
}

quint32 ModelTables::documentsHolding(const Sought &sought) const
{
    quint32 documents = 0;
    for (const auto &[id, row] : m_rows[0]) {
        documents |= join(0, id, sought) == Outcome::With ? 1U << id : 0;
    }
    return documents;
}

quint32 ModelTables::documentsHolding(int role, int id) const
{
    return documentsHolding({.role = role, .id = id});
}

int ModelTables::fanout(int join, int key) const
{
    return std::popcount(documentsHolding({.role = join, .key = key}));
}

} // namespace joinwatch::test
