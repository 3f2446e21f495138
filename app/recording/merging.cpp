#include "app/recording/merging.h"

#include "models/timeline/attribution.h"
#include "models/timeline/coverage_map.h"

#include <map>

namespace joinwatch {
namespace {

template <typename Sample>
void appendAll(std::vector<Sample> &samples, const std::vector<Sample> &more)
{
    samples.insert(samples.end(), more.begin(), more.end());
}

template <typename State>
void replaceIfSet(std::optional<State> &state, const std::optional<State> &newer)
{
    if (newer) {
        state = newer;
    }
}

template <typename Sample>
TimeRange secondsOf(const Sample &sample)
{
    if constexpr (requires { sample.range; }) {
        return {sample.range.from, std::max(sample.range.to, sample.range.from + Seconds(1))};
    } else {
        return {sample.time, sample.time + Seconds(1)};
    }
}

/// Every list of timed samples but the coverage.
void forEachSampleList(auto &update, const auto &visit)
{
    visit(update.changes);
    visit(update.deliveries);
    visit(update.delays);
    visit(update.throttles);
    visit(update.keys);
    visit(update.transactions);
    visit(update.events);
}

void sumChangesBySecond(std::vector<ChangeSample> &changes)
{
    std::ranges::stable_sort(changes, {}, &ChangeSample::time);
    std::vector<ChangeSample> sums;
    for (ChangeSample &sample : changes) {
        if (sums.empty() || sums.back().time != sample.time) {
            sums.push_back(std::move(sample));
            continue;
        }
        ChangeSample &sum = sums.back();
        sum.tables.resize(std::max(sum.tables.size(), sample.tables.size()));
        for (std::size_t table = 0; table < sample.tables.size(); ++table) {
            sum.tables[table] += sample.tables[table];
        }
        sum.binlogBytes += sample.binlogBytes;
    }
    changes = std::move(sums);
}

void joinCoverage(Update &batch)
{
    CoverageMap map;
    for (const Coverage &coverage : batch.coverage) {
        map.add(coverage);
    }
    batch.coverage = map.spans(declaredSpanOf(batch));
}

void keepEachMinutesLargest(Update &batch)
{
    std::map<Time, Attribution> minutes;
    for (const KeyLoad &load : std::exchange(batch.keys, {})) {
        minutes[minuteOf(load.time)].add(load);
    }
    for (const Transaction &transaction : std::exchange(batch.transactions, {})) {
        minutes[minuteOf(transaction.time)].add(transaction);
    }
    for (const auto &[start, minute] : minutes) {
        appendAll(batch.keys, minute.keys());
        appendAll(batch.transactions, minute.transactions());
    }
}

} // namespace

void append(Update &batch, const Update &next)
{
    appendAll(batch.changes, next.changes);
    appendAll(batch.coverage, next.coverage);
    appendAll(batch.deliveries, next.deliveries);
    appendAll(batch.delays, next.delays);
    appendAll(batch.throttles, next.throttles);
    appendAll(batch.keys, next.keys);
    appendAll(batch.transactions, next.transactions);
    appendAll(batch.events, next.events);
    for (const Census &census : next.censuses) {
        std::erase_if(batch.censuses, [&census](const Census &older) { return older.role == census.role; });
        batch.censuses.push_back(census);
    }
    replaceIfSet(batch.openTransactions, next.openTransactions);
    replaceIfSet(batch.mysql, next.mysql);
    replaceIfSet(batch.search, next.search);
    replaceIfSet(batch.lookBack, next.lookBack);
    replaceIfSet(batch.checkpoint, next.checkpoint);
}

void condense(Update &batch)
{
    sumChangesBySecond(batch.changes);
    joinCoverage(batch);
    keepEachMinutesLargest(batch);
}

Update takeLastMinute(Update &batch)
{
    Update last{.keys = batch.keys, .transactions = batch.transactions};
    const Time start = minuteOf(spanOf(last).to - Seconds(1));
    clip(last, {start, Time::max()});

    const auto isInLastMinute = [start](const auto &sample) {
        return sample.time >= start;
    };
    std::erase_if(batch.keys, isInLastMinute);
    std::erase_if(batch.transactions, isInLastMinute);
    return last;
}

TimeRange spanOf(const Update &update)
{
    TimeRange span = declaredSpanOf(update);
    forEachSampleList(update, [&span](const auto &samples) {
        for (const auto &sample : samples) {
            span = hull(span, secondsOf(sample));
        }
    });
    return span;
}

TimeRange declaredSpanOf(const Update &update)
{
    TimeRange span;
    for (const Coverage &coverage : update.coverage) {
        span = hull(span, coverage.range);
    }
    return span;
}

TimeRange hull(TimeRange first, TimeRange second)
{
    if (first.isEmpty() || second.isEmpty()) {
        return second.isEmpty() ? first : second;
    }
    return {std::min(first.from, second.from), std::max(first.to, second.to)};
}

void clip(Update &update, TimeRange range)
{
    for (Coverage &coverage : update.coverage) {
        coverage.range = overlap(coverage.range, range);
    }
    std::erase_if(update.coverage, [](const Coverage &coverage) { return coverage.range.isEmpty(); });
    forEachSampleList(update, [range](auto &samples) {
        std::erase_if(samples, [range](const auto &sample) { return !range.contains(secondsOf(sample).from); });
    });
}

} // namespace joinwatch
