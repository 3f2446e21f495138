#include "app/verify/change_reader.h"

#include "app/binlog/binlog_stream.h"
#include "app/watch/log_map.h"
#include "models/causes/counting_cause.h"
#include "models/core/text.h"

namespace joinwatch::verify {
namespace {

constexpr qint64 usualBytes = 1'000'000'000;
constexpr qint64 bytesPerBatch = 1'000'000;
/// Before MySQL 8.0 a row has the time of its statement, which may be this long before its commit.
constexpr Seconds statementBeforeCommit{60};

quint32 firstFileWithin(const LogMap &log, qint64 bytes)
{
    quint32 file = log.newest();
    while (log.has(file - 1) && log.bytesBetween(LogMap::startOf(file - 1), log.endOf(log.newest())) <= bytes) {
        --file;
    }
    return file;
}

} // namespace

ChangeReader::ChangeReader(Server &server, const compare::SourceTables &tables, Pace &pace, std::optional<Time> from,
                           Listeners listeners)
    : m_server(server)
    , m_layout(tables.layout())
    , m_pace(pace)
    , m_listeners(std::move(listeners))
    , m_pipeline(server, tables.plan().pipeline, [](const Update &) {})
    , m_skipBefore(from.value_or(Time()))
{
    if (m_pipeline.pipeline().mysql.method == Method::Counters) {
        throw Error(Text::tr("The pipeline has method = \"counters\", so the binlog is not read."));
    }
    server.foreground().use([this](Connection &connection) { m_pipeline.reloadPlan(connection); });
    if (!m_pipeline.plan()) {
        throw Error(m_pipeline.planProblem());
    }
    const LogMap log(server, server.foreground());
    const quint32 file = from ? log.fileHolding(*from) : firstFileWithin(log, usualBytes);
    const Time created = log.creationTimeOf(file);
    m_someFile = log.nameOf(file);
    m_next = LogMap::startOf(file);
    m_firstTime = std::max(created, m_skipBefore);
    m_isFromOldest = !log.has(file - 1) && created >= m_skipBefore;
    m_start = {m_next, file == 1 && m_isFromOldest ? Time() : m_firstTime};
}

void ChangeReader::readToEnd()
{
    m_pace.persist([this] { stream(); }, [this] { return (qint64(m_next.file) << 40) + qint64(m_next.offset); });
}

void ChangeReader::stream()
{
    const LogPosition end = m_server.foreground().read(readBinlogStatus).position;
    if (m_next >= end) {
        return;
    }
    if (!m_reader || m_reader->isInTransaction()) {
        ReadingContext context = m_pipeline.readingContext(m_server.background(), m_skipBefore);
        context.samplesRows = true;
        context.onRow = std::bind_front(&ChangeReader::touch, this);
        m_reader = std::make_unique<TransactionReader>(std::move(context));
    }
    BinlogStream events(m_server.open(), fileNameOf(m_next), m_next.offset, BinlogStream::AtEnd::HangUp);
    events.interruptOn(m_server.stopToken());
    for (LogPosition reached = m_next; reached < end;) {
        const LogEvent &event = events.require();
        m_reader->consume(event, events.fileName());
        reached = std::max(reached, event.end);
        if (!m_reader->isInTransaction() && (m_reader->bytesInBatch() >= bytesPerBatch || reached >= end)) {
            takeBatch();
            m_next = reached;
            m_pace.rest();
        }
    }
}

void ChangeReader::touch(const TouchedRow &row)
{
    Touch touched{row, {}, {m_reader->transactionStart(), m_reader->logClock(), ++m_rowsRead}};
    if (touched.moment.time < m_skipBefore - statementBeforeCommit) {
        return;
    }
    if (row.keys.isEmpty()) {
        m_lastUnnamed.emplace(touched.moment, Cause(CountingCause::KeyNotLogged, {m_layout[row.role].names.first()}));
        return;
    }
    // Where a row image lacks a filter's old value, the row may have come or gone by any change of it.
    const std::vector<Condition> &filter = m_pipeline.pipeline().roles[row.role].filter;
    const bool changesFilter = std::ranges::any_of(filter, [&row](const Condition &condition) {
        return row.changedColumns.contains(condition.column, Qt::CaseInsensitive);
    });
    if (row.kind != RowChange::Kind::Update || row.keys.size() > 1 || changesFilter) {
        touched.columns.push_back(wholeRow);
    }
    for (const QString &name : row.changedColumns) {
        if (const int position = m_layout[row.role].positionOf(name); position >= 0) {
            touched.columns.push_back(position);
        }
    }
    (touched.columns.empty() ? m_listeners.onUnsyncedTouch : m_listeners.onTouch)(touched);
}

void ChangeReader::takeBatch()
{
    Batch batch = m_reader->takeBatch();
    for (const LoggedTransaction &transaction : batch.transactions) {
        if (transaction.remarks < 0 || transaction.committed < m_skipBefore) {
            continue;
        }
        const LogMoment moment{transaction.start, transaction.committed};
        Remarks &remarks = batch.remarks[transaction.remarks];
        for (const Doubt &doubt : remarks.doubts) {
            if (!doubt.cause.is(CountingCause::FilterNotLogged)) {
                m_lastUnnamed.emplace(moment, doubt.cause);
            }
        }
        for (RowChange &sample : remarks.samples) {
            sample.committed = transaction.committed;
            m_listeners.onSample(sample, moment);
        }
    }
}

} // namespace joinwatch::verify
