#include "app/recording/dump.h"

#include <array>
#include <limits>

namespace joinwatch {
namespace {

std::vector<ChangeSample> changesWithin(const Timeline &timeline, TimeRange range)
{
    constexpr std::array fields{
        std::pair(Metric::Inserts, &TableCounts::inserts),      std::pair(Metric::Updates, &TableCounts::updates),
        std::pair(Metric::Deletes, &TableCounts::deletes),      std::pair(Metric::Triggered, &TableCounts::triggered),
        std::pair(Metric::Avoidable, &TableCounts::avoidable),  std::pair(Metric::Guessed, &TableCounts::guessed),
        std::pair(Metric::AtMostMore, &TableCounts::atMostMore)};
    const std::vector<TableCounts> quiet(timeline.tableCount());

    std::vector<ChangeSample> changes;
    for (const qint64 bytes : timeline.values({Metric::BinlogBytes}, range)) {
        changes.push_back({range.from + Seconds(changes.size()), quiet, bytes});
    }
    for (int table = 0; table < timeline.tableCount(); ++table) {
        for (const auto &[metric, field] : fields) {
            const std::vector<qint64> counts = timeline.values({metric, table}, range);
            for (std::size_t second = 0; second < counts.size(); ++second) {
                changes[second].tables[table].*field = counts[second];
            }
        }
    }
    std::erase_if(changes,
                  [&](const ChangeSample &sample) { return sample.tables == quiet && sample.binlogBytes == 0; });
    return changes;
}

std::vector<DeliverySample> deliveriesWithin(const Timeline &timeline, TimeRange range)
{
    std::vector<DeliverySample> deliveries;
    for (Time time = range.from; time < range.to; time += Seconds(1)) {
        if (timeline.deliveryCoverage().at(time) != Quality::Gap) {
            deliveries.push_back({.range = {time, time + Seconds(1)},
                                  .delivered = timeline.at({Metric::Delivered}, time),
                                  .noOps = timeline.at({Metric::NoOps}, time)});
        }
    }
    return deliveries;
}

Update samplesWithin(const Timeline &timeline, TimeRange range)
{
    constexpr int all = std::numeric_limits<int>::max();
    Update samples{.changes = changesWithin(timeline, range),
                   .coverage = timeline.coverage().spans(range),
                   .deliveries = deliveriesWithin(timeline, range),
                   .delays = timeline.delays(Side::Primary, range),
                   .readings = timeline.readings(range),
                   .throttles = timeline.throttles(range),
                   .transactions = timeline.largestTransactions(range, all),
                   .events = timeline.events(range)};
    std::ranges::copy(timeline.delays(Side::Secondary, range), std::back_inserter(samples.delays));

    constexpr std::chrono::minutes minute{1};
    for (Time start = std::chrono::floor<std::chrono::minutes>(range.from); start < range.to; start += minute) {
        std::ranges::copy(timeline.hotKeys(overlap({start, start + minute}, range), all),
                          std::back_inserter(samples.keys));
    }
    return samples;
}

/// An outage that began before the range and lasts into it, as an event at its start.
std::vector<Event> outagesAt(const Timeline &timeline, Time start)
{
    constexpr std::array pairs{std::pair(EventKind::SearchLost, EventKind::SearchReached),
                               std::pair(EventKind::WritesRefused, EventKind::WritesAccepted)};
    std::vector<Event> outages;
    for (const Event &event : timeline.events({start - Timeline::capacity, start})) {
        for (const auto &pair : pairs) {
            if (event.kind == pair.first || event.kind == pair.second) {
                std::erase_if(outages, [&pair](const Event &outage) { return outage.kind == pair.first; });
            }
            if (event.kind == pair.first) {
                outages.push_back({start, event.kind, event.cause});
            }
        }
    }
    return outages;
}

Update stateOf(const Observation &observation, TimeRange range)
{
    Update state{.mysql = observation.mysql, .search = observation.search, .lookBack = observation.lookBack};
    for (const std::optional<Census> &census : observation.censuses) {
        if (census) {
            state.censuses.push_back(*census);
        }
    }
    state.openTransactions = observation.openTransactions;
    std::erase_if(*state.openTransactions, [range](const OpenTransaction &open) { return open.started >= range.to; });
    return state;
}

} // namespace

void dumpRange(const Observation &observation, TimeRange range, const std::function<void(Update)> &onUpdate)
{
    onUpdate({.events = outagesAt(observation.timeline, range.from)});
    constexpr std::chrono::hours hour{1};
    for (Time start = std::chrono::floor<std::chrono::hours>(range.from); start < range.to; start += hour) {
        onUpdate(samplesWithin(observation.timeline, overlap({start, start + hour}, range)));
    }
    onUpdate(stateOf(observation, range));
}

} // namespace joinwatch
