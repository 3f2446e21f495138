#include "app/recording/format1.h"

#include <array>
#include <cmath>

// Format 1 is frozen. Its fields follow each other with no names or lengths, so the order of the statements here is
// the layout, and the tables are its enumerators by number. Only where a value goes may change.

namespace joinwatch {
namespace {

/// That probe gave one figure for all secondary tables, and did not say on how many changes it rested.
JoinReading readingOf(const DelaySample &probed)
{
    // Enough for the analysis to believe a wait, as that version did.
    constexpr int witnessesOfAWait = 3;
    constexpr double longestDelay = BlockCursor::lastSecond;
    if (std::isnan(probed.delay.count()) || std::abs(probed.delay.count()) > longestDelay) {
        refuseBlock();
    }
    const auto delay = std::chrono::round<Milliseconds>(probed.delay);
    JoinReading reading;
    reading.time = probed.time;
    reading.role = probed.side == Side::Primary ? 0 : JoinReading::someJoin;
    reading.period = probed.period;
    if (probed.stillWaiting) {
        reading.waiting = {.count = witnessesOfAWait, .age = delay};
    } else {
        reading.arrived = {.count = 1, .age = delay};
        reading.delay = delay;
    }
    return reading;
}

class Format1Reader
{
public:
    Format1Reader(BlockCursor cursor, int roleCount)
        : m_in(cursor)
        , m_roleCount(roleCount)
    {}

    Update readBlock()
    {
        Update update;
        readList(update.changes);
        readList(update.coverage);
        readList(update.deliveries);
        for (qint64 left = m_in.length(); left > 0; --left) {
            readDelay(update);
        }
        readList(update.throttles);
        readList(update.keys);
        readList(update.transactions);
        readList(update.events);
        readList(update.censuses);
        if (m_in.flag()) {
            readList(update.openTransactions.emplace());
        }
        readOptional(update.mysql);
        readOptional(update.search);
        readOptional(update.lookBack);
        readOptional(update.checkpoint);
        if (!m_in.isAtEnd()) {
            refuseBlock();
        }
        return update;
    }

private:
    template <typename List>
    void readList(List &list)
    {
        for (qint64 left = m_in.length(); left > 0; --left) {
            read(list.emplace_back());
        }
    }

    template <typename Value>
    void readOptional(std::optional<Value> &value)
    {
        if (m_in.flag()) {
            read(value.emplace());
        }
    }

    template <typename Enum, std::size_t Count>
    Enum oneOf(const std::array<Enum, Count> &byNumber)
    {
        return byNumber.at(m_in.integerWithin(0, Count - 1));
    }

    /// Each is stored as its difference from the one before it in the block.
    Time second()
    {
        m_lastSecond = m_in.secondAfter(m_lastSecond);
        return m_lastSecond;
    }

    ConnectionState link()
    {
        return oneOf(std::array{ConnectionState::Connecting, ConnectionState::Live, ConnectionState::Failed,
                                ConnectionState::Ended});
    }

    template <std::integral Integer>
    void read(Integer &number)
    {
        number = static_cast<Integer>(m_in.integer());
    }

    void read(QString &text) { text = m_in.text(); }
    /// Causes were stored as sentences.
    void read(Cause &cause) { cause = m_in.text(); }
    void read(PreciseTime &time) { time = m_in.preciseTime(); }

    void read(TimeRange &range)
    {
        range.from = second();
        range.to = second();
    }

    void read(TableCounts &counts)
    {
        read(counts.inserts);
        read(counts.updates);
        read(counts.deletes);
        read(counts.triggered);
        read(counts.avoidable);
    }

    void read(ChangeSample &sample)
    {
        sample.time = second();
        readList(sample.tables);
        read(sample.binlogBytes);
    }

    void read(Coverage &coverage)
    {
        read(coverage.range);
        coverage.quality = oneOf(
            std::array{Quality::Gap, Quality::Provisional, Quality::Measured, Quality::Estimated, Quality::Incomplete});
        read(coverage.cause);
    }

    void read(DeliverySample &sample)
    {
        read(sample.range);
        read(sample.delivered);
        read(sample.noOps);
    }

    void readDelay(Update &update)
    {
        DelaySample sample;
        sample.time = second();
        sample.side = oneOf(std::array{Side::Primary, Side::Secondary});
        sample.delay = FractionalSeconds(m_in.real());
        read(sample.stillWaiting);
        sample.period = Seconds(m_in.integer());
        // CloudMonitor reports by the minute at most. Anything more frequent is the freshness probe's.
        if (sample.period >= std::chrono::minutes(1)) {
            update.delays.push_back(sample);
        } else {
            update.readings.push_back(readingOf(sample));
        }
    }

    void read(ThrottleSample &sample)
    {
        read(sample.range);
        sample.perSecond = m_in.real();
    }

    void read(KeyLoad &load)
    {
        load.time = second();
        read(load.table);
        read(load.key);
        read(load.changes);
        read(load.documents);
    }

    void read(Transaction::Part &part)
    {
        read(part.table);
        read(part.rows);
        read(part.documents);
    }

    void read(Transaction &transaction)
    {
        transaction.time = second();
        read(transaction.gtid);
        read(transaction.position);
        readOptional(transaction.thread);
        read(transaction.statement);
        readList(transaction.parts);
    }

    void read(Event &event)
    {
        event.time = second();
        event.kind = oneOf(std::array{EventKind::Breach, EventKind::SchemaChange, EventKind::Connection,
                                      EventKind::Index, EventKind::SearchLost, EventKind::SearchReached});
        read(event.cause);
    }

    void read(Census::Frequency &frequency)
    {
        read(frequency.fanout);
        read(frequency.keys);
    }

    void read(Census &census)
    {
        read(census.role);
        read(census.finished);
        census.progress = m_in.real();
        read(census.primaryRows);
        read(census.secondaryRows);
        readList(census.frequencies);
        read(census.indexed);
    }

    void read(OpenTransaction &transaction)
    {
        transaction.started = second();
        read(transaction.thread);
        read(transaction.rowsModified);
        read(transaction.statement);
    }

    void read(MysqlHealth &health)
    {
        health.state = link();
        read(health.problem);
        read(health.server);
        read(health.version);
        health.method = oneOf(std::array{Method::Auto, Method::Binlog, Method::Counters});
        readList(health.advice);
        health.clockOffset = Milliseconds(m_in.integer());
        read(health.connections);
        health.queriesPerSecond = m_in.real();
    }

    void read(SearchHealth &health)
    {
        health.state = link();
        read(health.problem);
        readOptional(health.lastReply);
        readOptional(health.documents);
        readOptional(health.bytes);
        JoinCoverage primary;
        JoinCoverage everySecondary;
        read(primary.notMeasured);
        read(everySecondary.notMeasured);
        health.joins = {primary};
        health.joins.resize(m_roleCount, everySecondary);
        read(health.instanceId);
        read(health.versionId);
    }

    void read(LookBackProgress &progress)
    {
        read(progress.limitedByBudget);
        read(progress.note);
    }

    void read(Checkpoint &checkpoint)
    {
        read(checkpoint.serverIdentity);
        read(checkpoint.file);
        read(checkpoint.offset);
        checkpoint.time = second();
    }

    BlockCursor m_in;
    int m_roleCount;
    Time m_lastSecond;
};

} // namespace

Update readFormat1(BlockCursor cursor, int roleCount)
{
    return Format1Reader(cursor, roleCount).readBlock();
}

} // namespace joinwatch
