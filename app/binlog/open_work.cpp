#include "app/binlog/open_work.h"

#include "models/causes/counting_cause.h"

namespace joinwatch {
namespace {

constexpr size_t maxDoubtsPerTransaction = 8;

template <typename Buffer, typename Items>
Slice appendTo(Buffer &buffer, const Items &items)
{
    const Slice slice{static_cast<quint32>(buffer.size()), static_cast<quint32>(items.size())};
    if constexpr (std::is_same_v<Buffer, std::string>) {
        buffer.append(items);
    } else {
        buffer.insert(buffer.end(), items.begin(), items.end());
    }
    return slice;
}

} // namespace

void OpenWork::addSurplusStep(const Step &step)
{
    if (step.isChange()) {
        addUnknownChange(step.role);
        return;
    }
    // Only primary rows can be summed, since their order does not matter.
    if (step.kind == Step::Kind::Move ? step.key.empty() : step.role > 0) {
        m_droppedMoves = true;
        return;
    }
    if (!m_surplusKeys) {
        m_surplusKeys = std::make_unique<StringPool>();
    }
    m_droppedMoves |= m_surplusKeys->size() == maxSteps;
    if (!m_droppedMoves) {
        const quint32 key = m_surplusKeys->add(withRole(step.role, step.key));
        m_surplusMoves.resize(m_surplusKeys->size());
        m_surplusMoves[key] += step.count;
    }
}

void OpenWork::appendSurplusSteps()
{
    if (!m_unknownChanges.empty()) {
        addDoubt(Quality::Estimated, {CountingCause::HugeTransaction, {QString::number(maxSteps)}});
    }
    if (m_droppedMoves) {
        addUnseenMoves(0, Step::anyNumber);
        return;
    }
    for (quint32 key = 0; key < m_surplusMoves.size(); ++key) {
        const Bytes name = (*m_surplusKeys)[key];
        const auto role = static_cast<quint8>(name.front());
        appendStep(m_steps,
                   {role == 0 ? Step::Kind::Row : Step::Kind::Move, role, name.substr(1), m_surplusMoves[key]});
    }
}

void OpenWork::addUnknownChange(int role)
{
    m_unknownChanges.resize(std::max<size_t>(m_unknownChanges.size(), role + 1));
    ++m_unknownChanges[role];
}

void OpenWork::addDoubt(Quality quality, const Cause &cause)
{
    std::vector<Doubt> &doubts = m_remarks.doubts;
    const Doubt doubt{quality, cause};
    const bool hasRoom = doubts.size() < maxDoubtsPerTransaction || quality > doubts.back().quality;
    if (hasRoom && std::ranges::count(doubts, doubt) == 0) {
        doubts.push_back(doubt);
    }
}

TableRows &OpenWork::rowsOf(int table)
{
    const auto found = std::ranges::find(m_rows, table, &TableRows::table);
    return found != m_rows.end() ? *found : m_rows.emplace_back(TableRows{.table = table});
}

void OpenWork::offerStatement(Bytes statement, qint64 rows)
{
    if (rows > m_statementRows && !statement.empty()) {
        m_statement = statement;
        m_statementRows = rows;
    }
}

void OpenWork::rollBackTo(const Savepoint &savepoint)
{
    m_steps.resize(std::min(m_steps.size(), savepoint.stepBytes));
    m_droppedMoves |= !m_surplusMoves.empty();
    m_rows = savepoint.rows;
    m_unknownChanges = savepoint.unknownChanges;
    m_changedColumns = savepoint.changedColumns;
}

void OpenWork::clear()
{
    m_steps.clear();
    m_stepCount = 0;
    m_surplusKeys.reset();
    m_surplusMoves.clear();
    m_droppedMoves = false;
    m_rows.clear();
    m_unknownChanges.clear();
    m_changedColumns.clear();
    m_statement.clear();
    m_statementRows = 0;
    if (!m_remarks.isEmpty()) {
        m_remarks = {};
    }
}

void OpenWork::commit(const LoggedTransaction &header, Bytes gtidTag, Batch &batch)
{
    for (size_t role = 0; role < m_unknownChanges.size(); ++role) {
        if (m_unknownChanges[role] > 0) {
            const auto count = static_cast<qint32>(std::min<qint64>(m_unknownChanges[role], INT_MAX));
            appendStep(m_steps, {Step::Kind::UnknownChanges, static_cast<quint8>(role), {}, count});
        }
    }
    if (m_stepCount > maxSteps) {
        appendSurplusSteps();
    }

    LoggedTransaction &transaction = batch.transactions.emplace_back(header);
    transaction.steps = appendTo(batch.steps, m_steps);
    transaction.rows = appendTo(batch.rows, m_rows);
    transaction.gtidTag = appendTo(batch.texts, gtidTag);
    transaction.statement = appendTo(batch.texts, m_statement);
    transaction.changedColumns = appendTo(batch.texts, m_changedColumns.packed());
    if (!m_remarks.isEmpty()) {
        transaction.remarks = static_cast<int>(batch.remarks.size());
        batch.remarks.push_back(std::exchange(m_remarks, {}));
    }
    clear();
}

} // namespace joinwatch
