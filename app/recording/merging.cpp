#include "app/recording/merging.h"

#include "app/recording/update_fields.h"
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

template <SampleList Samples>
void mergeField(Samples &samples, const Samples &more)
{
    appendAll(samples, more);
}

template <typename State>
void mergeField(std::optional<State> &state, const std::optional<State> &newer)
{
    if (newer) {
        state = newer;
    }
}

void mergeField(std::vector<Census> &censuses, const std::vector<Census> &newer)
{
    for (const Census &census : newer) {
        std::erase_if(censuses, [&census](const Census &older) { return older.role == census.role; });
        censuses.push_back(census);
    }
}

TimeRange secondsOf(const Coverage &coverage)
{
    return coverage.range;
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
    forEachUpdateField([&](const char *, auto member) { mergeField(batch.*member, next.*member); });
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
    TimeRange span;
    forEachSampleList([&](auto member) {
        for (const auto &sample : update.*member) {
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
    forEachSampleList([&](auto member) {
        std::erase_if(update.*member, [range](const auto &sample) { return !range.contains(secondsOf(sample).from); });
    });
}

} // namespace joinwatch
