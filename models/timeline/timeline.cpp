#include "models/timeline/timeline.h"

#include <algorithm>

namespace joinwatch {
namespace {

using namespace std::chrono_literals;

constexpr int metricsPerTable = static_cast<int>(Metric::AtMostMore) + 1;
constexpr int metricsInAll = static_cast<int>(Metric::NoOps) + 1;
constexpr std::size_t entriesPerHour = HourColumn::length;
/// The binlog's own timestamps end here. Keeping within it makes all arithmetic on times safe.
constexpr TimeRange possibleTimes{Time(), Time(Seconds(1LL << 32))};
/// Spreading a longer pause between two polls would say nothing about any second of it.
constexpr Seconds longestDelivery = 6h;

int secondInHour(Time time)
{
    return static_cast<int>((time - hourOf(time)).count());
}

/// How much of `total` falls in the first `elapsed` of `length` seconds. Differences of it add up exactly.
qint64 shareUntil(qint64 total, qint64 elapsed, qint64 length)
{
    return total / length * elapsed + total % length * elapsed / length;
}

} // namespace

Timeline::Timeline(int tableCount)
    : m_tableCount(tableCount)
{}

template <typename Visitor>
void Timeline::forEachHour(TimeRange range, Visitor visit) const
{
    range = overlap(range, possibleTimes);
    if (range.isEmpty()) {
        return;
    }
    for (auto hour = m_hours.lower_bound(hourOf(range.from)); hour != m_hours.end() && hour->first < range.to; ++hour) {
        const Time start = hour->first;
        const TimeRange part = overlap(range, {start, start + 1h});
        visit(hour->second, start, static_cast<int>((part.from - start) / 1s),
              static_cast<int>((part.to - start) / 1s));
    }
}

void Timeline::apply(const Update &update)
{
    const auto addPossible = [this](const auto &samples) {
        for (const auto &sample : samples) {
            if (possibleTimes.contains(sample.time)) {
                add(sample);
            }
        }
    };
    // Coverage goes first, so that an hour dropped to make room stays a gap.
    for (const Coverage &coverage : update.coverage) {
        m_coverage.add({overlap(coverage.range, possibleTimes), coverage.quality, coverage.cause});
    }
    addPossible(update.changes);
    addPossible(update.delays);
    addPossible(update.readings);
    addPossible(update.events);
    addPossible(update.keys);
    addPossible(update.transactions);
    for (const DeliverySample &sample : update.deliveries) {
        add(sample);
    }
    for (const ThrottleSample &sample : update.throttles) {
        add(sample);
    }
}

void Timeline::add(const ChangeSample &sample)
{
    Hour &hour = hourFor(sample.time);
    const int second = secondInHour(sample.time);
    const auto addCounts = [&](int table, const TableCounts &counts) {
        hour.columns[columnOf({Metric::Inserts, table})].add(second, counts.inserts);
        hour.columns[columnOf({Metric::Updates, table})].add(second, counts.updates);
        hour.columns[columnOf({Metric::Deletes, table})].add(second, counts.deletes);
        hour.columns[columnOf({Metric::Rows, table})].add(second, counts.rows());
        hour.columns[columnOf({Metric::Triggered, table})].add(second, counts.triggered);
        hour.columns[columnOf({Metric::Avoidable, table})].add(second, counts.avoidable);
        hour.columns[columnOf({Metric::Guessed, table})].add(second, counts.guessed);
        hour.columns[columnOf({Metric::AtMostMore, table})].add(second, counts.atMostMore);
    };
    TableCounts total;
    for (int table = 0; table < m_tableCount && table < std::ssize(sample.tables); ++table) {
        addCounts(table, sample.tables[table]);
        total += sample.tables[table];
    }
    addCounts(Series::allTables, total);
    const qint64 primaryRows = sample.tables.empty() ? 0 : sample.tables.front().rows();
    hour.columns[columnOf({Metric::Demand})].add(second, primaryRows + total.triggered);
    hour.columns[columnOf({Metric::BinlogBytes})].add(second, sample.binlogBytes);
}

void Timeline::add(const DeliverySample &sample)
{
    if (!possibleTimes.contains(sample.range.from) || !possibleTimes.contains(sample.range.to)
        || sample.range.length() > longestDelivery) {
        return;
    }
    m_deliveryCoverage.add({sample.range, Quality::Measured, {}});
    // Two polls within one second give an empty range, whose writes still count.
    const qint64 length = std::max<qint64>(1, sample.range.length().count());
    for (qint64 elapsed = 0; elapsed < length; ++elapsed) {
        const Time time = sample.range.from + Seconds(elapsed);
        const auto share = [elapsed, length](qint64 total) {
            return shareUntil(total, elapsed + 1, length) - shareUntil(total, elapsed, length);
        };
        Hour &hour = hourFor(time);
        hour.columns[columnOf({Metric::Delivered})].add(secondInHour(time), share(sample.delivered));
        hour.columns[columnOf({Metric::NoOps})].add(secondInHour(time), share(sample.noOps));
    }
}

void Timeline::add(const DelaySample &sample)
{
    Hour &hour = hourFor(sample.time);
    const auto side = static_cast<std::size_t>(sample.side);
    std::vector<DelaySample> &delays = hour.delays.at(side);
    const auto place = std::ranges::lower_bound(delays, sample.time, {}, &DelaySample::time);
    if (place == delays.end() || place->time != sample.time) {
        delays.insert(place, sample);
    } else if (sample.delay > place->delay) {
        *place = sample;
    }
}

void Timeline::add(const JoinReading &reading)
{
    hourFor(reading.time).readings.at(secondInHour(reading.time) / 60).add(reading);
}

void Timeline::add(const ThrottleSample &sample)
{
    if (!possibleTimes.contains(sample.range.from) || !possibleTimes.contains(sample.range.to)) {
        return;
    }
    std::vector<ThrottleSample> &throttles = hourFor(sample.range.from).throttles;
    const auto start = [](const ThrottleSample &other) {
        return other.range.from;
    };
    const auto place = std::ranges::lower_bound(throttles, sample.range.from, {}, start);
    if (place == throttles.end() || start(*place) != sample.range.from) {
        throttles.insert(place, sample);
    } else {
        *place = sample;
    }
}

void Timeline::add(const Event &event)
{
    std::vector<Event> &events = hourFor(event.time).events;
    const auto sameSecond = std::ranges::equal_range(events, event.time, {}, &Event::time);
    if (events.size() < entriesPerHour && std::ranges::count(sameSecond, event.cause, &Event::cause) == 0) {
        events.insert(sameSecond.end(), event);
    }
}

void Timeline::add(const KeyLoad &load)
{
    if (hasTable(load.table)) {
        minuteFor(load.time).add(load);
    }
}

void Timeline::add(const Transaction &transaction)
{
    if (std::ranges::all_of(transaction.parts, [this](const auto &part) { return hasTable(part.table); })) {
        minuteFor(transaction.time).add(transaction);
    }
}

Timeline::Hour &Timeline::hourFor(Time time)
{
    const Time start = hourOf(time);
    // One more than the capacity, since a range of that length can start in the middle of an hour.
    if (std::ssize(m_hours) > capacity.count() && !m_hours.contains(start)) {
        const auto stalest =
            std::ranges::min_element(m_hours, {}, [](const auto &entry) { return entry.second.lastWritten; });
        const TimeRange dropped{stalest->first, stalest->first + 1h};
        m_coverage.erase(dropped);
        m_deliveryCoverage.erase(dropped);
        m_earliestDropped = std::min(m_earliestDropped, dropped.from);
        m_hours.erase(stalest);
    }
    Hour &hour = m_hours[start];
    hour.columns.resize(metricsInAll + m_tableCount * metricsPerTable);
    hour.lastWritten = ++m_writes;
    return hour;
}

Attribution &Timeline::minuteFor(Time time)
{
    return hourFor(time).minutes.at(secondInHour(time) / 60);
}

std::size_t Timeline::columnOf(Series series) const
{
    const int metric = static_cast<int>(series.metric);
    if (series.table == Series::allTables) {
        return metric;
    }
    Q_ASSERT(hasTable(series.table) && metric < metricsPerTable);
    return metricsInAll + series.table * metricsPerTable + metric;
}

TimeRange Timeline::extent() const
{
    return extentUntil(possibleTimes.to);
}

TimeRange Timeline::extentUntil(Time until) const
{
    const TimeRange seen = m_coverage.seenWithin({possibleTimes.from, until});
    return seen.isEmpty() ? TimeRange() : m_coverage.seenWithin({seen.to - capacity, seen.to});
}

bool Timeline::sawEarlierThan(Time time) const
{
    return m_earliestDropped < time || !extentUntil(time).isEmpty();
}

quint64 Timeline::revisionBefore(Time time) const
{
    quint64 revision = 0;
    for (auto hour = m_hours.begin(); hour != m_hours.end() && hour->first < time; ++hour) {
        revision = std::max(revision, hour->second.lastWritten);
    }
    return revision;
}

qint64 Timeline::at(Series series, Time time) const
{
    const auto hour = m_hours.find(hourOf(time));
    return hour == m_hours.end() ? 0 : hour->second.columns[columnOf(series)].at(secondInHour(time));
}

qint64 Timeline::sum(Series series, TimeRange range) const
{
    qint64 total = 0;
    forEachHour(range, [&](const Hour &hour, Time, int from, int to) {
        total += hour.columns[columnOf(series)].sum(from, to);
    });
    return total;
}

TableCounts Timeline::counts(int table, TimeRange range) const
{
    return {.inserts = sum({Metric::Inserts, table}, range),
            .updates = sum({Metric::Updates, table}, range),
            .deletes = sum({Metric::Deletes, table}, range),
            .triggered = sum({Metric::Triggered, table}, range),
            .avoidable = sum({Metric::Avoidable, table}, range),
            .guessed = sum({Metric::Guessed, table}, range),
            .atMostMore = sum({Metric::AtMostMore, table}, range)};
}

Peak Timeline::peak(Series series, TimeRange range) const
{
    Peak highest{range.from, 0};
    forEachHour(range, [&](const Hour &hour, Time start, int from, int to) {
        const HourColumn &column = hour.columns[columnOf(series)];
        const int second = column.peakSecond(from, to);
        const auto value = static_cast<double>(column.at(second));
        if (value > highest.value) {
            highest = {start + Seconds(second), value};
        }
    });
    return highest;
}

std::vector<Peak> Timeline::peaks(Series series, TimeRange range, Seconds step) const
{
    std::vector<Peak> found;
    for (Time from = range.from; from < range.to; from += step) {
        found.push_back(peak(series, {from, std::min(from + step, range.to)}));
    }
    return found;
}

std::vector<qint64> Timeline::values(Series series, TimeRange range) const
{
    std::vector<qint64> counts(range.isEmpty() ? 0 : range.length().count());
    forEachHour(range, [&](const Hour &hour, Time start, int from, int to) {
        const auto offset = (start + Seconds(from) - range.from).count();
        hour.columns[columnOf(series)].copy(from, std::span(counts).subspan(offset, to - from));
    });
    return counts;
}

std::vector<DelaySample> Timeline::delays(Side side, TimeRange range) const
{
    std::vector<DelaySample> found;
    forEachHour(range, [&](const Hour &hour, Time, int, int) {
        std::ranges::copy_if(hour.delays.at(static_cast<std::size_t>(side)), std::back_inserter(found),
                             [range](const DelaySample &sample) { return range.contains(sample.time); });
    });
    return found;
}

std::vector<JoinReading> Timeline::readings(TimeRange range) const
{
    std::vector<JoinReading> found;
    forEachReading(range, [&found](const JoinReading &reading) { found.push_back(reading); });
    return found;
}

void Timeline::forEachReading(TimeRange range, const std::function<void(const JoinReading &)> &visit) const
{
    std::vector<JoinReading> readings;
    forEachHour(range, [&](const Hour &hour, Time start, int from, int to) {
        for (int minute = from / 60; minute * 60 < to; ++minute) {
            hour.readings.at(minute).unpack(start + std::chrono::minutes(minute), readings);
            for (const JoinReading &reading : readings) {
                if (range.contains(reading.time)) {
                    visit(reading);
                }
            }
        }
    });
}

std::vector<ThrottleSample> Timeline::throttles(TimeRange range) const
{
    std::vector<ThrottleSample> found;
    forEachHour({range.from - 1h, range.to}, [&](const Hour &hour, Time, int, int) {
        std::ranges::copy_if(hour.throttles, std::back_inserter(found),
                             [range](const ThrottleSample &sample) { return !overlap(sample.range, range).isEmpty(); });
    });
    return found;
}

std::vector<Event> Timeline::events(TimeRange range) const
{
    std::vector<Event> found;
    forEachHour(range, [&](const Hour &hour, Time, int, int) {
        std::ranges::copy_if(hour.events, std::back_inserter(found),
                             [range](const Event &event) { return range.contains(event.time); });
    });
    return found;
}

std::vector<const Attribution *> Timeline::minutesIn(TimeRange range) const
{
    std::vector<const Attribution *> minutes;
    forEachHour(range, [&minutes](const Hour &hour, Time, int from, int to) {
        for (int minute = from / 60; minute * 60 < to; ++minute) {
            minutes.push_back(&hour.minutes.at(minute));
        }
    });
    return minutes;
}

std::vector<KeyLoad> Timeline::hotKeys(TimeRange range, int count) const
{
    return Attribution::hotKeys(minutesIn(range), range, count);
}

std::vector<Transaction> Timeline::largestTransactions(TimeRange range, int count) const
{
    return Attribution::largestTransactions(minutesIn(range), range, count);
}

std::vector<std::optional<Transaction>> Timeline::largestTransactionByTable(TimeRange range) const
{
    return Attribution::largestByTable(minutesIn(range), range, m_tableCount);
}

} // namespace joinwatch
