#pragma once

#include "app/binlog/batch.h"

namespace joinwatch {

/// What the transaction being read has done so far. None of it counts before it commits.
class OpenWork
{
public:
    /// Past this many steps in one transaction, changes are priced with the mean N.
    static constexpr size_t maxSteps = 1'500'000;

    /// The state to return to on ROLLBACK TO SAVEPOINT.
    struct Savepoint
    {
        size_t stepBytes;
        std::vector<TableRows> rows;
        std::vector<qint64> unknownChanges;
    };

    void addStep(Step::Kind kind, int role, Bytes key)
    {
        if (++m_stepCount <= maxSteps) [[likely]] {
            appendStep(m_steps, {kind, static_cast<quint8>(role), key});
        } else {
            dropStep(kind, role);
        }
    }
    void addUnknownChange(int role);
    /// Role 0 breaks every join.
    void addBreak(int role) { appendStep(m_steps, {Step::Kind::Break, static_cast<quint8>(role), {}}); }
    void addDoubt(Quality quality, const QString &cause);
    TableRows &rowsOf(int table);
    Remarks &remarks() { return m_remarks; }
    /// Keeps the statement that has changed the most rows.
    void offerStatement(Bytes statement, qint64 rows);

    bool isEmpty() const { return m_rows.empty() && m_steps.empty() && m_remarks.isEmpty(); }
    Savepoint savepoint() const { return {m_steps.size(), m_rows, m_unknownChanges}; }
    void rollBackTo(const Savepoint &savepoint);
    /// Keeps its buffers for the next transaction.
    void clear();
    void commit(LoggedTransaction transaction, Bytes gtidTag, Batch &batch);

private:
    void dropStep(Step::Kind kind, int role);

    std::string m_steps;
    size_t m_stepCount = 0;
    bool m_droppedMoves = false;
    std::vector<TableRows> m_rows;
    std::vector<qint64> m_unknownChanges; ///< By role.
    std::string m_statement;
    qint64 m_statementRows = 0;
    Remarks m_remarks;
};

} // namespace joinwatch
