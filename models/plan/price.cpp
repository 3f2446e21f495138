#include "models/plan/price.h"

namespace joinwatch {

void Price::addRow(const Load &rowWork, std::string key)
{
    ++rows;
    work += rowWork;
    // Runs grow with the statement, so that memory grows only with its logarithm.
    constexpr double runsAtFullDetail = 100'000;
    const double grain = splitting.listsKeys ? 0 : (static_cast<double>(rows) + documentsOf(work)) / runsAtFullDetail;
    const auto weightWith = [&rowWork](const RowRun &run) {
        return static_cast<double>(run.rows + 1) + documentsOf(run.work) + documentsOf(rowWork);
    };
    RowRun &run = runs.empty() || weightWith(runs.back()) > grain ? runs.emplace_back() : runs.back();
    ++run.rows;
    run.work += rowWork;
    run.lastKey = std::move(key);
}

bool Price::isHeavy(const Load &rowWork) const
{
    return documentsOf(rowWork) > (heaviest.size() < mostHeavyKeys ? 1 : documentsOf(heaviest.back().work));
}

void Price::addHeavyKey(HeavyKey key)
{
    const auto place = std::ranges::upper_bound(heaviest, documentsOf(key.work), std::greater(),
                                                [](const HeavyKey &other) { return documentsOf(other.work); });
    heaviest.insert(place, std::move(key));
    heaviest.resize(std::min(heaviest.size(), mostHeavyKeys));
}

} // namespace joinwatch
