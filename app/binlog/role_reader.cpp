#include "app/binlog/role_reader.h"

#include "models/causes/counting_cause.h"

namespace joinwatch {

RoleReader::RoleReader(const JoinPlan &plan, int role, const TableSchema &schema, const ColumnBinding &binding,
                       const TextComparer &compareOnServer)
    : m_role(role)
    , m_placement(binding.placementOf(plan.usedColumnsOf(role)))
    , m_countsAvoidableUpdates(role == 0 && plan.pipeline.countsAvoidablePrimaryUpdates())
    , m_filter(plan.roles[role].filter, binding, compareOnServer)
    , m_key(binding.decodersOf(plan.roles[role].key))
    , m_syncedColumns(binding.positionsOf(plan.pipeline.roles[role].columns))
    , m_describer(plan, role, schema, binding)
    , m_hasInnerJoins(role > 0 && !plan.innerChildrenOf(role).empty())
    , m_keyMissing(CountingCause::KeyNotLogged, {schema.name})
    , m_filterMissing(CountingCause::FilterNotLogged, {schema.name})
{
    for (const int child : plan.childrenOf(role)) {
        m_children.push_back(
            {child, binding.decodersOf(plan.pipeline.roles[child].foreignKey), !plan.dependsOnOtherJoins(child)});
    }
    for (int join = 1; join < std::ssize(plan.roles); ++join) {
        m_isTraced |= plan.dependsOnOtherJoins(join);
    }
    m_isTraced &= !m_children.empty() || plan.pipeline.roles[role].inner;
}

RoleReader::KeyState RoleReader::packKey(std::vector<ColumnDecoder> &columns, const RowImage &image)
{
    m_packedKey.clear();
    for (ColumnDecoder &column : columns) {
        const Cell &cell = image[column.position()];
        if (cell.state != Cell::State::Present) {
            return cell.state == Cell::State::Null ? KeyState::Null : KeyState::Absent;
        }
        appendKeyPart(m_packedKey, column.decode(cell.bytes()));
    }
    return m_packedKey.size() <= Step::maxKeySize ? KeyState::Known : KeyState::Absent;
}

bool RoleReader::read(const ChangedRow &row, OpenWork &work)
{
    const bool keepsFilter = row.isUpdate() && !m_filter.readsChangedColumn(*row.before, *row.after);
    m_passesBefore = row.before ? m_filter.passes(*row.before) : Passes::No;
    m_passesAfter = keepsFilter ? m_passesBefore : row.after ? m_filter.passes(*row.after) : Passes::No;
    if (m_passesBefore == Passes::No && m_passesAfter == Passes::No) {
        return false;
    }
    if (m_passesBefore != Passes::Yes && m_passesAfter != Passes::Yes) [[unlikely]] {
        work.addDoubt(Quality::Estimated, m_filterMissing);
    }

    const bool staysIn = keepsFilter || (m_passesBefore == Passes::Yes && m_passesAfter == Passes::Yes);
    const bool changesKey = m_role > 0 && row.isUpdate() && row.changesAnyOf(m_key);
    bool changesPaths = !staysIn;
    for (Child &child : m_children) {
        if (staysIn && !changesKey && !row.changesAnyOf(child.foreignKey)) {
            continue;
        }
        changesPaths = true;
        if (child.isDirect) {
            addMove(-1, child, row.before, m_passesBefore, work);
            addMove(1, child, row.after, m_passesAfter, work);
        }
    }
    if (m_isTraced && (changesPaths || changesKey || m_hasInnerJoins)) {
        addRow(row, staysIn, work);
    }
    if (m_role > 0) {
        addChanges(row, changesKey, changesPaths, work);
    } else if (m_countsAvoidableUpdates && !changesPaths && !row.changesAnyOf(m_key) && changesNoSyncedColumn(row)) {
        ++work.rowsOf(0).avoidableUpdates;
    }
    return true;
}

bool RoleReader::changesNoSyncedColumn(const ChangedRow &row) const
{
    return !m_syncedColumns.empty() && std::ranges::none_of(m_syncedColumns, [&](int position) {
        return position < 0 || row.changes(position);
    });
}

void RoleReader::addMove(int rows, Child &child, const RowImage *image, Passes passes, OpenWork &work)
{
    if (passes == Passes::No) {
        return;
    }
    const KeyState key = packKey(child.foreignKey, *image);
    if (key == KeyState::Null) {
        return;
    }
    const bool isKnown = key == KeyState::Known && passes == Passes::Yes;
    work.addStep({Step::Kind::Move, static_cast<quint8>(child.role), isKnown ? Bytes(m_packedKey) : Bytes(), rows});
}

void RoleReader::packImage(const RowImage *image, Passes passes)
{
    m_relinking.beginImage(passes, passes == Passes::No ? 0 : m_children.size() + 1);
    if (passes == Passes::No) {
        return;
    }
    const auto addKey = [&](std::vector<ColumnDecoder> &columns) {
        const KeyState state = packKey(columns, *image);
        const Bytes key = state == KeyState::Null ? Bytes() : Bytes(m_packedKey);
        m_relinking.addKey(state == KeyState::Absent ? RowKeys::Key() : key);
    };
    m_role == 0 ? m_relinking.addKey(Bytes()) : addKey(m_key);
    for (Child &child : m_children) {
        addKey(child.foreignKey);
    }
}

void RoleReader::addRow(const ChangedRow &row, bool staysIn, OpenWork &work)
{
    m_relinking.begin(staysIn);
    packImage(row.before, m_passesBefore);
    packImage(row.after, m_passesAfter);
    if (m_relinking.packed().size() <= Step::maxKeySize) {
        work.addStep({Step::Kind::Row, static_cast<quint8>(m_role), m_relinking.packed()});
    } else {
        work.addUnseenMoves(0, m_role == 0 ? 1 : Step::anyNumber);
    }
}

void RoleReader::addChanges(const ChangedRow &row, bool changesKey, bool changesPaths, OpenWork &work)
{
    const bool wasIn = m_passesBefore != Passes::No;
    if (changesKey && wasIn && m_passesAfter != Passes::No) {
        addChange(Step::Kind::Change, *row.before, work);
        const bool hadKey = packKey(m_key, *row.before) == KeyState::Known;
        addChange(hadKey ? Step::Kind::ChangeOfNewKey : Step::Kind::Change, *row.after, work);
        return;
    }
    const bool isAvoidable = !changesPaths && changesNoSyncedColumn(row);
    addChange(isAvoidable ? Step::Kind::AvoidableChange : Step::Kind::Change, wasIn ? *row.before : *row.after, work);
}

void RoleReader::addChange(Step::Kind kind, const RowImage &image, OpenWork &work)
{
    switch (packKey(m_key, image)) {
    case KeyState::Known:
        work.addStep({kind, static_cast<quint8>(m_role), m_packedKey});
        break;
    case KeyState::Absent:
        work.addUnknownChange(m_role);
        work.addDoubt(Quality::Estimated, m_keyMissing);
        break;
    case KeyState::Null:
        break;
    }
}

void RoleReader::sample(const ChangedRow &row, RowSampler &sampler)
{
    m_describer.offer(synced(row), sampler);
}

ChangedRow RoleReader::synced(const ChangedRow &row) const
{
    return {m_passesBefore == Passes::No ? nullptr : row.before, m_passesAfter == Passes::No ? nullptr : row.after};
}

} // namespace joinwatch
