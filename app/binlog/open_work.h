#pragma once

#include "app/binlog/batch.h"
#include "app/binlog/changed_columns.h"
#include "app/binlog/string_pool.h"

#include <memory>

namespace joinwatch {

/// What the transaction being read has done so far. None of it counts before it commits.
class OpenWork
{
public:
    /// Past this many steps in one transaction, changes count with the mean N and moves are summed by key.
    static constexpr size_t maxSteps = 1'000'000;

    /// The state to return to on ROLLBACK TO SAVEPOINT.
    struct Savepoint
    {
        size_t stepBytes;
        std::vector<TableRows> rows;
        std::vector<qint64> unknownChanges;
        ChangedColumns changedColumns;
    };

    void addStep(const Step &step)
    {
        if (++m_stepCount <= maxSteps) [[likely]] {
            appendStep(m_steps, step);
        } else {
            addSurplusStep(step);
        }
    }
    bool hasRoomForSteps() const { return m_stepCount < maxSteps; }
    void addUnknownChange(int role);
    void addUnseenMoves(int role, qint32 documents)
    {
        appendStep(m_steps, {Step::Kind::UnseenMoves, static_cast<quint8>(role), {}, documents});
    }
    void addUnseenChanges(int role, qint32 documents)
    {
        appendStep(m_steps, {Step::Kind::UnseenChanges, static_cast<quint8>(role), {}, documents});
    }
    void addDoubt(Quality quality, const Cause &cause);
    TableRows &rowsOf(int table);
    ChangedColumns &changedColumns() { return m_changedColumns; }
    Remarks &remarks() { return m_remarks; }
    /// Keeps the statement that has changed the most rows.
    void offerStatement(Bytes statement, qint64 rows);

    bool isEmpty() const { return m_rows.empty() && m_steps.empty() && m_remarks.isEmpty(); }
    Savepoint savepoint() const { return {m_steps.size(), m_rows, m_unknownChanges, m_changedColumns}; }
    void rollBackTo(const Savepoint &savepoint);
    /// Keeps its buffers for the next transaction.
    void clear();
    void commit(const LoggedTransaction &header, Bytes gtidTag, Batch &batch);

private:
    void addSurplusStep(const Step &step);
    void appendSurplusSteps();

    std::string m_steps;
    size_t m_stepCount = 0;
    std::unique_ptr<StringPool> m_surplusKeys; ///< As withRole() makes them.
    std::vector<qint32> m_surplusMoves;
    bool m_droppedMoves = false;
    std::vector<TableRows> m_rows;
    std::vector<qint64> m_unknownChanges; ///< By role.
    ChangedColumns m_changedColumns;
    std::string m_statement;
    qint64 m_statementRows = 0;
    Remarks m_remarks;
};

} // namespace joinwatch
