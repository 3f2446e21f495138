#pragma once

#include "models/timeline/update.h"

#include <tuple>

/// The stored fields of each value, in their stored order, and the last stored enumerator of each enum.
/// This is version 1 of the file format: a change here, or to the order of these enums, needs a new version.
namespace joinwatch::layout {

template <typename Value, typename Expected>
concept Is = std::same_as<std::remove_const_t<Value>, Expected>;

// clang-format off
constexpr auto lastOf(Quality) { return Quality::Incomplete; }
constexpr auto lastOf(Side) { return Side::Secondary; }
constexpr auto lastOf(EventKind) { return EventKind::SearchReached; }
constexpr auto lastOf(Link) { return Link::Ended; }
constexpr auto lastOf(Method) { return Method::Counters; }
// clang-format on

auto fieldsOf(Is<TimeRange> auto &range)
{
    return std::tie(range.from, range.to);
}

auto fieldsOf(Is<TableCounts> auto &counts)
{
    return std::tie(counts.inserts, counts.updates, counts.deletes, counts.triggered, counts.avoidable);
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
    return std::tie(part.table, part.rows, part.documents);
}

auto fieldsOf(Is<Transaction> auto &transaction)
{
    return std::tie(transaction.time, transaction.gtid, transaction.position, transaction.thread, transaction.statement,
                    transaction.parts);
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
                    census.frequencies, census.indexed);
}

auto fieldsOf(Is<OpenTransaction> auto &transaction)
{
    return std::tie(transaction.started, transaction.thread, transaction.rowsModified, transaction.statement);
}

auto fieldsOf(Is<MysqlHealth> auto &health)
{
    return std::tie(health.link, health.problem, health.server, health.version, health.method, health.advice,
                    health.clockOffset, health.connections, health.queriesPerSecond);
}

auto fieldsOf(Is<SearchHealth> auto &health)
{
    return std::tie(health.link, health.problem, health.lastReply, health.documents, health.bytes,
                    health.primaryNotMeasured, health.secondaryNotMeasured, health.instanceId, health.versionId);
}

auto fieldsOf(Is<LookBackProgress> auto &progress)
{
    return std::tie(progress.limitedByBudget, progress.note);
}

auto fieldsOf(Is<Checkpoint> auto &checkpoint)
{
    return std::tie(checkpoint.serverIdentity, checkpoint.file, checkpoint.offset, checkpoint.time);
}

auto fieldsOf(Is<Update> auto &update)
{
    return std::tie(update.changes, update.coverage, update.deliveries, update.delays, update.throttles, update.keys,
                    update.transactions, update.events, update.censuses, update.openTransactions, update.mysql,
                    update.search, update.lookBack, update.checkpoint);
}

} // namespace joinwatch::layout
