#include "tests/scoreboard/world/staleness.h"

#include <algorithm>

namespace joinwatch::scoreboard {

double Staleness::oldestLate()
{
    const std::vector<Change> &log = m_database.log();
    for (; m_front < std::ssize(log); ++m_front) {
        const Change &change = log[m_front];
        const auto lacksIt = [&](int product) {
            return lacks(product, change);
        };
        if (!change.isLost && std::ranges::any_of(m_database.productsOf(change), lacksIt)) {
            return change.committed;
        }
    }
    return never;
}

int Staleness::lostBefore(double time)
{
    const std::vector<Change> &log = m_database.log();
    for (; m_scanned < std::ssize(log); ++m_scanned) {
        if (log[m_scanned].isLost) {
            m_lost.push_back(m_scanned);
        }
    }
    int count = 0;
    auto place = m_lost.begin();
    while (place != m_lost.end() && log[*place].committed < time && count < mostLossesCounted) {
        const Change &change = log[*place];
        const std::span<const int> products = m_database.productsOf(change);
        const auto lacking = std::ranges::count_if(products, [&](int product) { return lacks(product, change); });
        if (2 * lacking > std::ssize(products)) {
            ++count;
        }
        place = lacking == 0 ? m_lost.erase(place) : std::next(place);
    }
    return count;
}

bool Staleness::lacks(int product, const Change &change) const
{
    const Document document = m_index.searchable(product);
    const bool isThere = document[Products] != 0;
    if (change.kind == Change::UnsyncedUpdate) {
        return false;
    }
    if (change.kind == Change::Delete) {
        return isThere;
    }
    if (isThere) {
        // Once the row is gone, what search lacks is its deletion.
        return m_database.version(Products, product) != 0 && document[change.table] < change.version;
    }
    return change.table == Products && m_database.version(Products, product) != 0;
}

} // namespace joinwatch::scoreboard
