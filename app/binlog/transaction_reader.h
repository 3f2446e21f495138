#pragma once

#include "app/binlog/statement.h"
#include "app/binlog/table_reader.h"

#include <map>

namespace joinwatch {

/// What reading the log needs from outside it.
struct ReadingContext
{
    /// The plan, read again from the server if a schema change at this time may have outdated it.
    std::function<std::shared_ptr<const JoinPlan>(PreciseTime changed)> planAfter;
    TextComparer compareOnServer;
    std::function<PreciseTime()> now;
    bool samplesRows = false; ///< For the freshness probe.
    Time skipBefore;          ///< Rows of earlier transactions are not decoded.
    bool isLive = false;      ///< Then a plan that could be read only after a retry is taken over.
    RowListener onRow; ///< If set, it is told of every row as it is read, which is before its transaction commits.
};

/// Turns binlog events into batches of committed transactions.
class TransactionReader
{
public:
    explicit TransactionReader(ReadingContext context);

    /// An event that cannot be read makes its transaction incomplete; it does not throw.
    void consume(const LogEvent &event, const QString &file);
    bool isInTransaction() const { return m_isOpen; }
    LogPosition transactionStart() const { return m_transaction.start; }
    PreciseTime logClock() const { return m_batch.latest; }
    qint64 bytesInBatch() const { return m_batch.bytesRead; }
    Batch takeBatch();

private:
    struct KnownTable
    {
        std::string tableMap;
        std::unique_ptr<TableReader> reader; ///< Null if its rows need not be read.
        bool isInSourceDatabase = false;
    };

    void dispatch(const LogEvent &event);
    void advanceClock(PreciseTime time);
    void open(const LogEvent &event);
    void begin(const LogEvent &event);
    void notePlacements(const TableReader &table);
    void commit();
    void beginSampling();
    void takeSamples();
    void mapTable(const LogEvent &event);
    void readRows(const LogEvent &event);
    void readQuery(const LogEvent &event);
    void applyStatement(const Statement &statement, Bytes database);
    void prepareXa(const LogEvent &event);
    void completeXa(const Statement &statement);
    void markUnreadable(const Cause &what);

    ReadingContext m_context;
    std::shared_ptr<const JoinPlan> m_plan;
    Decompressor m_decompressor;
    std::vector<RowSampler> m_samplers; ///< By role; empty where freshness is not probed.
    absl::flat_hash_map<quint64, KnownTable> m_tables;
    std::map<std::string, OpenWork> m_preparedXa;
    Batch m_batch;
    PreciseTime m_now;
    LogPosition m_eventStart;
    qint64 m_eventBytes = 0;

    // The transaction being read.
    LoggedTransaction m_transaction;
    OpenWork m_work;
    std::map<std::string, OpenWork::Savepoint> m_savepoints;
    std::string m_gtidTag;
    std::string m_xid;
    std::string m_statement;
    qint64 m_statementRows = 0;
    qint64 m_foreignBytes = 0;
    bool m_isOpen = false;
    bool m_awaitsCommit = false; ///< After BEGIN. Otherwise its one statement ends it.
    bool m_hasCommitTime = false;
    bool m_skipsRows = false;
    bool m_touchesSource = false;
};

} // namespace joinwatch
