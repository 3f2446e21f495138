#include "app/binlog/transaction_reader.h"

#include "app/binlog/statement_effects.h"
#include "models/causes/counting_cause.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr size_t maxKnownTables = 20'000; // The server gives a table a new id each time it opens it.
constexpr size_t maxPreparedXa = 10'000;
constexpr size_t maxStatementBytes = 600;
constexpr Seconds toleratedFuture{2};

bool changesNoRows(EventType type)
{
    using enum EventType;
    constexpr std::array harmless{Stop,
                                  Rotate,
                                  IntVar,
                                  AppendBlock,
                                  DeleteFile,
                                  Rand,
                                  UserVar,
                                  Heartbeat,
                                  HeartbeatV2,
                                  Ignorable,
                                  PreviousGtids,
                                  BeginLoadQuery,
                                  ViewChange,
                                  TransactionContext,
                                  MariaGtidList,
                                  MariaBinlogCheckpoint,
                                  MariaStartEncryption};
    return std::ranges::count(harmless, type) > 0;
}

bool lacksShard(const JoinPlan &plan, const QString &database, const QString &table)
{
    return std::ranges::any_of(plan.rolesOf(database, table),
                               [&](int role) { return findShard(plan.roles[role], database, table) == nullptr; });
}

} // namespace

TransactionReader::TransactionReader(ReadingContext context)
    : m_context(std::move(context))
    , m_plan(m_context.planAfter({}))
    , m_now(m_context.now())
{
    for (size_t role = 0; m_context.samplesRows && role < m_plan->roles.size(); ++role) {
        m_samplers.emplace_back(role == 0 ? Side::Primary : Side::Secondary);
    }
}

Batch TransactionReader::takeBatch()
{
    if (m_context.isLive && !m_isOpen && m_plan != m_context.planAfter({})) {
        m_plan = m_context.planAfter({});
        m_tables.clear();
        m_work.addUnseenMoves(0, Step::hardlyAny);
        m_transaction = {.start = m_batch.end};
        commit();
    }
    Batch next{.file = m_batch.file, .end = m_batch.end, .latest = m_batch.latest};
    next.transactions.reserve(m_batch.transactions.size());
    next.rows.reserve(m_batch.rows.size());
    next.steps.reserve(std::min<size_t>(m_batch.steps.size(), 1 << 20));
    m_now = m_context.now();
    return std::exchange(m_batch, std::move(next));
}

void TransactionReader::consume(const LogEvent &event, const QString &file)
{
    if (event.isHeartbeat()) {
        return;
    }
    if (m_batch.bytesRead == 0) {
        m_batch.file = file;
    }
    m_eventStart = event.start;
    m_eventBytes += event.size;
    m_batch.bytesRead += event.size;
    try {
        dispatch(event);
    } catch (const DamagedLog &damage) {
        markUnreadable(describeDamage(file, event.start.offset, damage.message()));
    }
    if (!m_isOpen) {
        m_batch.end = event.end;
    }
}

void TransactionReader::markUnreadable(const Cause &what)
{
    m_work.addDoubt(Quality::Incomplete, what);
    m_work.addUnseenMoves(0, Step::anyNumber);
    if (!m_isOpen) {
        m_transaction = {.start = m_eventStart};
        commit();
    }
}

void TransactionReader::dispatch(const LogEvent &event)
{
    using enum EventType;
    switch (event.type) {
    case Gtid:
    case AnonymousGtid:
    case TaggedGtid:
    case MariaGtid:
        begin(event);
        break;
    case TableMap:
        mapTable(event);
        break;
    case Xid:
        if (m_transaction.gtid.kind == joinwatch::Gtid::Kind::MariaDb) {
            m_transaction.origin.firstQuery = ByteReader(event.body).number(8);
        }
        if (!m_hasCommitTime) {
            advanceClock(event.time);
        }
        commit();
        break;
    case Query:
    case MariaCompressedQuery:
    case ExecuteLoadQuery:
        readQuery(event);
        break;
    case RowsQuery:
    case MariaAnnotateRows:
        // MySQL puts a one-byte length first, which longer statements overflow.
        m_statement = event.body.substr(event.type == RowsQuery && !event.body.empty() ? 1 : 0, maxStatementBytes);
        m_statementRows = 0;
        break;
    case TransactionPayload:
        m_decompressor.forEachInnerEvent(event.body, [this](const LogEvent &inner) { dispatch(inner); });
        break;
    case XaPrepare:
        prepareXa(event);
        break;
    case FormatDescription:
        m_isOpen = false; // A crash can leave the last transaction of a file unfinished.
        m_work.clear();
        m_tables.clear();
        advanceClock(event.time);
        if (event.start.offset == firstEventOffset) {
            m_batch.fileCreated = event.time;
        }
        break;
    case Incident:
        throw DamagedLog(Text::tr("the server reports that changes are missing from its binlog"));
    default:
        if (isRowsEvent(event.type)) {
            readRows(event);
        } else if (!changesNoRows(event.type) && (event.flags & LogEvent::ignorableFlag) == 0) {
            throw DamagedLog(Text::tr("an event of the unknown type %1 was skipped").arg(static_cast<int>(event.type)));
        } else if (event.type == Rotate || event.type == Stop) {
            advanceClock(event.time);
        }
    }
}

void TransactionReader::advanceClock(PreciseTime time)
{
    // Without commit times, events carry their statement's start or whatever SET TIMESTAMP said.
    if (time > m_now + toleratedFuture) {
        m_now = m_context.now();
    }
    if (time <= m_now + toleratedFuture) {
        m_batch.latest = std::max(m_batch.latest, time);
    }
}

void TransactionReader::open(const LogEvent &event)
{
    if (m_isOpen && !m_work.isEmpty()) {
        m_isOpen = false;
        markUnreadable(
            describeDamage(m_batch.file, m_transaction.start.offset, Text::tr("the transaction has no end")));
    }
    m_transaction = {.start = m_eventStart, .origin = {.serverId = event.serverId, .began = event.time}};
    m_isOpen = true;
    m_eventBytes = event.size;
    m_foreignBytes = 0;
    m_touchesSource = false;
    m_statement.clear();
    m_statementRows = 0;
    m_savepoints.clear();
    if (m_tables.size() > maxKnownTables) {
        m_tables.clear();
    }
    m_gtidTag.clear();
    m_awaitsCommit = false;
    m_hasCommitTime = false;
    m_skipsRows = false;
}

void TransactionReader::begin(const LogEvent &event)
{
    open(event);
    const TransactionHeader header = readTransactionHeader(event);
    m_transaction.gtid = header.gtid;
    m_transaction.thread = header.thread;
    m_transaction.origin.isReplayed = header.isReplayed;
    m_gtidTag.append(header.tag);
    m_awaitsCommit = header.impliesBegin;
    m_hasCommitTime = header.committed.has_value();
    advanceClock(header.committed.value_or(event.time));
    m_transaction.isMistimed = m_hasCommitTime && std::chrono::abs(*header.committed - m_batch.latest) > clockTolerance;
    // Before MySQL 8.0 the last event can be later than the first, so the rows may turn out to be in the window.
    const bool isTimeFinal = m_hasCommitTime || event.type == EventType::MariaGtid;
    m_skipsRows = isTimeFinal && m_batch.latest < m_context.skipBefore && header.xa == TransactionHeader::Xa::No;
    beginSampling();
}

void TransactionReader::beginSampling()
{
    for (RowSampler &sampler : m_samplers) {
        sampler.begin(m_batch.latest, m_now);
    }
}

void TransactionReader::takeSamples()
{
    for (RowSampler &sampler : m_samplers) {
        sampler.commit(m_work.remarks().samples);
    }
}

void TransactionReader::commit()
{
    m_isOpen = false;
    takeSamples();
    if (m_touchesSource || !m_work.isEmpty()) {
        m_transaction.committed = m_batch.latest;
        m_transaction.bytes = m_touchesSource ? std::max<qint64>(m_eventBytes - m_foreignBytes, 0) : 0;
        m_work.commit(m_transaction, m_gtidTag, m_batch);
    }
    m_touchesSource = false;
}

void TransactionReader::mapTable(const LogEvent &event)
{
    if (m_skipsRows) {
        return;
    }
    KnownTable &known = m_tables[ByteReader(event.body).number(6)];
    if (known.tableMap == event.body) [[likely]] {
        return;
    }
    const MappedTable table = MappedTable::from(event.body);
    const QString database = fromUtf8(table.database);
    // MySQL logs CREATE TABLE before queries can see the table, so the plan that was made for it may be too early.
    if (lacksShard(*m_plan, database, fromUtf8(table.table))) {
        m_plan = m_context.planAfter(m_context.isLive ? m_context.now() : m_batch.latest);
    }
    known = {.isInSourceDatabase = m_plan->watchesDatabase(database)};
    if (TableReader::isNeededFor(*m_plan, database, fromUtf8(table.table))) {
        known.reader = std::make_unique<TableReader>(m_plan, table, m_context.compareOnServer);
    }
    known.tableMap = event.body;
}

void TransactionReader::readRows(const LogEvent &event)
{
    if (m_skipsRows) {
        return;
    }
    const auto known = m_tables.find(ByteReader(event.body).number(6));
    if (known == m_tables.end() || !m_isOpen) {
        throw DamagedLog(Text::tr("the rows belong to no known table or transaction"));
    }
    m_transaction.origin.began = std::min(m_transaction.origin.began, event.time);
    const KnownTable &table = known->second;
    m_touchesSource |= table.isInSourceDatabase;
    m_foreignBytes += table.isInSourceDatabase ? 0 : event.size;
    if (table.reader) {
        m_statementRows += table.reader->read(event, m_decompressor, m_samplers, m_context.onRow, m_work);
        m_work.offerStatement(m_statement, m_statementRows);
        notePlacements(*table.reader);
    }
}

void TransactionReader::notePlacements(const TableReader &table)
{
    for (const RoleReader &role : table.roles()) {
        const auto isNoted = [&role](const PlacedRows &rows) {
            return rows.role == role.role() && rows.placement == role.placement();
        };
        if (std::ranges::none_of(m_batch.placements, isNoted)) {
            m_batch.placements.push_back({role.role(), role.placement(), m_transaction.start});
        }
    }
}

void TransactionReader::readQuery(const LogEvent &event)
{
    constexpr size_t loadHeaderSize = 13;
    if (!m_isOpen) {
        // MySQL 5.6 begins a transaction with its first statement, unless GTIDs are on.
        open(event);
        advanceClock(event.time);
        beginSampling();
    }
    ByteReader body(event.body);
    m_transaction.thread = static_cast<quint32>(body.number(4));
    const Seconds duration(static_cast<qint32>(body.number(4)));
    const quint64 databaseSize = body.number(1);
    body.skip(2); // Its error code.
    const quint64 variablesSize = body.number(2);
    body.skip((event.type == EventType::ExecuteLoadQuery ? loadHeaderSize : 0) + variablesSize);
    const Bytes database = body.take(databaseSize);
    body.skip(1);
    const Bytes sql = event.type == EventType::MariaCompressedQuery ? m_decompressor.inflate(body.rest()) : body.rest();

    if (sql == "BEGIN") [[likely]] {
        m_awaitsCommit = true;
        return;
    }
    if (!m_hasCommitTime) {
        advanceClock(event.time + duration);
    }
    applyStatement(classifyStatement(sql, database), database);
    if (!m_awaitsCommit) {
        commit();
    }
}

void TransactionReader::applyStatement(const Statement &statement, Bytes database)
{
    using enum Statement::Kind;
    switch (statement.kind) {
    case Other:
        break;
    case XaStart:
        m_awaitsCommit = true;
        m_skipsRows = false; // It may commit inside the window.
        break;
    case XaEnd:
        m_xid = statement.name;
        break;
    case XaCommit:
    case XaRollback:
        completeXa(statement);
        break;
    case Savepoint:
        m_savepoints.insert_or_assign(statement.name, m_work.savepoint());
        break;
    case RollbackToSavepoint:
    case Rollback:
        std::ranges::for_each(m_samplers, &RowSampler::withdraw);
        m_work.rollBackTo(m_savepoints[statement.name]);
        m_awaitsCommit = statement.kind == RollbackToSavepoint;
        break;
    case Commit:
        m_awaitsCommit = false;
        break;
    default:
        m_touchesSource |= m_plan->watchesDatabase(fromUtf8(database));
        if (noteStatementEffects(statement, fromUtf8(database), *m_plan, m_work)) {
            m_plan = m_context.planAfter(m_batch.latest);
            m_tables.clear();
        }
    }
}

void TransactionReader::prepareXa(const LogEvent &event)
{
    const bool commitsInOnePhase = ByteReader(event.body).number(1) != 0;
    if (!commitsInOnePhase) {
        if (m_preparedXa.size() == maxPreparedXa) {
            m_preparedXa.clear();
        }
        takeSamples();
        m_preparedXa[m_xid] = std::exchange(m_work, {});
    }
    commit();
}

void TransactionReader::completeXa(const Statement &statement)
{
    m_awaitsCommit = false;
    auto prepared = m_preparedXa.extract(statement.name);
    if (statement.kind == Statement::Kind::XaRollback) {
        return;
    }
    if (!prepared) {
        markUnreadable({CountingCause::XaPreparedEarlier});
        return;
    }
    m_work = std::move(prepared.mapped());
}

} // namespace joinwatch
