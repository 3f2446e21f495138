#include "app/counting/hot_keys.h"

#include "app/binlog/value.h"

namespace joinwatch {
namespace {

constexpr ptrdiff_t keysPerReport = 20;

} // namespace

HotKeys::HotKeys(const FanoutCache &cache)
    : m_cache(cache)
    , m_places(cache.plan().roles.size())
{}

void HotKeys::moveTo(Time time, Update &update)
{
    if (minuteOf(time) != minuteOf(m_time)) {
        report(update);
    }
    m_time = time;
}

void HotKeys::add(int role, KeyTable::Key key, qint64 documents)
{
    std::vector<quint32> &places = m_places[role];
    if (key >= places.size()) {
        places.resize(m_cache.table(role).size());
    }
    if (places[key] == 0) {
        m_tallies.push_back({0, key, 0, static_cast<quint8>(role), 0});
        places[key] = static_cast<quint32>(m_tallies.size());
    }
    Tally &tally = m_tallies[places[key] - 1];
    tally.documents += documents;
    ++tally.changes;
    tally.second = static_cast<quint8>(m_time.time_since_epoch().count() % 60);
}

void HotKeys::report(Update &update)
{
    for (const Tally &tally : m_tallies) {
        m_places[tally.role][tally.key] = 0;
    }
    const auto cut = m_tallies.begin() + std::min(std::ssize(m_tallies), keysPerReport);
    std::ranges::partial_sort(m_tallies, cut, std::greater(), &Tally::documents);

    std::vector<KeyLoad> loads;
    for (const Tally &tally : std::span(m_tallies.begin(), cut)) {
        const KeyLoad load{.time = minuteOf(m_time) + Seconds(tally.second),
                           .table = m_cache.plan().pipeline.tableOf(tally.role),
                           .key = describeKey(m_cache.table(tally.role).spellingOf(tally.key)),
                           .changes = tally.changes,
                           .documents = tally.documents};
        // A row of a table that is joined twice changes once, and causes documents through both joins.
        const auto twin = std::ranges::find_if(
            loads, [&](const KeyLoad &other) { return other.table == load.table && other.key == load.key; });
        if (twin != loads.end()) {
            twin->documents += load.documents;
        } else if (load.documents > 0) {
            loads.push_back(load);
        }
    }
    std::ranges::move(loads, std::back_inserter(update.keys));
    m_tallies.clear();
}

} // namespace joinwatch
