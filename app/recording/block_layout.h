#pragma once

#include "app/recording/update_fields.h"

/// Format 2: the stored fields of each record, in their stored order. Released files hold these orders and the
/// enumerators' numbers, so a new field or enumerator goes last and none is ever removed. That needs no new version.
namespace joinwatch::layout {

template <typename Value, typename Expected>
concept Is = std::same_as<std::remove_const_t<Value>, Expected>;

template <typename Value>
concept Optional = requires(Value value) { value.has_value(); };
template <typename Value>
concept List = requires(Value value) { value.emplace_back(); };
template <typename Value>
concept Duration = requires(Value value) {
    typename Value::period;
    value.count();
};

// Switches, so that the compiler asks for each new enumerator.

constexpr bool isKnown(Quality value)
{
    switch (value) {
    case Quality::Gap:
    case Quality::Provisional:
    case Quality::Measured:
    case Quality::Estimated:
    case Quality::Incomplete:
    case Quality::Skipped:
        return true;
    }
    return false;
}

constexpr bool isKnown(Side value)
{
    switch (value) {
    case Side::Primary:
    case Side::Secondary:
        return true;
    }
    return false;
}

constexpr bool isKnown(EventKind value)
{
    switch (value) {
    case EventKind::Breach:
    case EventKind::SchemaChange:
    case EventKind::Connection:
    case EventKind::Index:
    case EventKind::SearchLost:
    case EventKind::SearchReached:
    case EventKind::WritesRefused:
    case EventKind::WritesAccepted:
        return true;
    }
    return false;
}

constexpr bool isKnown(ConnectionState value)
{
    switch (value) {
    case ConnectionState::Connecting:
    case ConnectionState::Live:
    case ConnectionState::Failed:
    case ConnectionState::Ended:
        return true;
    }
    return false;
}

constexpr bool isKnown(Method value)
{
    switch (value) {
    case Method::Auto:
    case Method::Binlog:
    case Method::Counters:
        return true;
    }
    return false;
}

/// A Cause, with its code as two numbers.
struct StoredCause
{
    int family = 0; ///< The index into Cause::Code.
    quint16 code = 0;
    QStringList arguments;
};

auto fieldsOf(Is<StoredCause> auto &cause)
{
    return std::tie(cause.family, cause.code, cause.arguments);
}

auto fieldsOf(Is<TimeRange> auto &range)
{
    return std::tie(range.from, range.to);
}

auto fieldsOf(Is<TableCounts> auto &counts)
{
    return std::tie(counts.inserts, counts.updates, counts.deletes, counts.triggered, counts.avoidable, counts.guessed,
                    counts.atMostMore);
}

auto fieldsOf(Is<ChangeSample> auto &sample)
{
    return std::tie(sample.time, sample.tables, sample.binlogBytes);
}

auto fieldsOf(Is<Coverage> auto &coverage)
{
    return std::tie(coverage.range, coverage.quality, coverage.cause);
}

auto fieldsOf(Is<DeliverySample> auto &sample)
{
    return std::tie(sample.range, sample.delivered, sample.noOps);
}

auto fieldsOf(Is<DelaySample> auto &sample)
{
    return std::tie(sample.time, sample.side, sample.delay, sample.stillWaiting, sample.period);
}

auto fieldsOf(Is<JoinReading::Witnesses> auto &witnesses)
{
    return std::tie(witnesses.count, witnesses.age);
}

auto fieldsOf(Is<JoinReading> auto &reading)
{
    return std::tie(reading.time, reading.role, reading.period, reading.arrived, reading.waiting, reading.passedOver,
                    reading.delay, reading.compared, reading.differing, reading.lost, reading.passedOverPercent);
}

auto fieldsOf(Is<ThrottleSample> auto &sample)
{
    return std::tie(sample.range, sample.perSecond);
}

auto fieldsOf(Is<KeyLoad> auto &load)
{
    return std::tie(load.time, load.table, load.key, load.changes, load.documents);
}

auto fieldsOf(Is<Transaction::Part> auto &part)
{
    return std::tie(part.table, part.rows, part.documents, part.columns);
}

auto fieldsOf(Is<Author> auto &author)
{
    return std::tie(author.user, author.host, author.program);
}

auto fieldsOf(Is<Transaction> auto &transaction)
{
    return std::tie(transaction.time, transaction.gtid, transaction.position, transaction.thread, transaction.statement,
                    transaction.parts, transaction.author);
}

auto fieldsOf(Is<Event> auto &event)
{
    return std::tie(event.time, event.kind, event.cause);
}

auto fieldsOf(Is<Census::Frequency> auto &frequency)
{
    return std::tie(frequency.fanout, frequency.keys);
}

auto fieldsOf(Is<Census> auto &census)
{
    return std::tie(census.role, census.finished, census.progress, census.primaryRows, census.secondaryRows,
                    census.frequencies, census.indexed, census.isFromMany, census.isToMany, census.documentsPerRow);
}

auto fieldsOf(Is<OpenTransaction> auto &transaction)
{
    return std::tie(transaction.started, transaction.thread, transaction.rowsModified, transaction.statement,
                    transaction.author);
}

auto fieldsOf(Is<MysqlHealth> auto &health)
{
    return std::tie(health.state, health.problem, health.server, health.version, health.method, health.advice,
                    health.clockOffset, health.connections, health.queriesPerSecond);
}

auto fieldsOf(Is<JoinCoverage> auto &join)
{
    return std::tie(join.fields, join.notCompared, join.notMeasured);
}

auto fieldsOf(Is<SearchHealth> auto &health)
{
    return std::tie(health.state, health.problem, health.lastReply, health.documents, health.bytes, health.instanceId,
                    health.versionId, health.joins, health.refreshInterval, health.findings);
}

auto fieldsOf(Is<LookBackProgress> auto &progress)
{
    return std::tie(progress.limitedByBudget, progress.note, progress.isOff);
}

auto fieldsOf(Is<Checkpoint> auto &checkpoint)
{
    return std::tie(checkpoint.serverIdentity, checkpoint.file, checkpoint.offset, checkpoint.time, checkpoint.gtids,
                    checkpoint.lastCommitMicroseconds);
}

auto fieldsOf(Is<Update> auto &update)
{
    return std::apply([&update](const auto &...fields) { return std::tie(update.*fields.member...); }, updateFields);
}

} // namespace joinwatch::layout
