#include "tests/scoreboard/served/served_scenarios.h"

namespace joinwatch::scoreboard {
namespace {

constexpr double faultBegins = 40.3;
constexpr int early = 15;
constexpr int late = 130;
constexpr int lastSecond = 250;

/// Asks for about 12 documents a second of a sync that can write 60.
Scenario smallShop(SyncKind sync, int opened, Fault fault)
{
    fault.from = faultBegins;
    fault.until += faultBegins;
    return {.products = fault.kind == FaultKind::Burst ? 9000 : 4000,
            .changesPerSecond = {6, 0.5, 0.03, 0.02},
            .insertShare = 0.1,
            .deleteShare = sync == SyncKind::Polling ? 0 : 0.1,
            .unsyncedShare = 0.1,
            .largestOrdinaryFanout = 70,
            .sync = sync,
            .speed = sync == SyncKind::Throttled ? 100.0 : 60.0,
            .combinedLimit = 50,
            .triggeredLimit = 40,
            .pollPeriod = sync == SyncKind::Polling ? 10 : 0,
            .partitions = sync == SyncKind::Partitioned ? 2 : 1,
            .fault = fault,
            .opened = opened,
            .closed = lastSecond};
}

Scenario withRefresh(int seconds, Scenario scenario)
{
    scenario.refreshInterval = seconds;
    return scenario;
}

Scenario withMinimalImages(Scenario scenario)
{
    scenario.hasBeforeImages = false;
    return scenario;
}

Scenario withoutSearchSide(Scenario scenario)
{
    scenario.hasSearchSide = false;
    return scenario;
}

} // namespace

std::vector<Scenario> servedScenarios(quint64 firstSeed)
{
    using enum SyncKind;
    using enum FaultKind;
    // Here a fault's `until` counts from its beginning.
    std::vector<Scenario> scenarios{
        smallShop(Rereading, early, {.kind = None}),
        withRefresh(30, smallShop(Polling, early, {.kind = None})),
        smallShop(Rereading, late, {.kind = Burst, .table = Categories, .until = 1, .size = 7500}),
        smallShop(Throttled, early, {.kind = Burst, .table = Regions, .until = 1, .size = 5500}),
        withRefresh(5, smallShop(Merging, early, {.kind = Burst, .table = Sellers, .until = 1, .size = 7500})),
        smallShop(Partitioned, late, {.kind = HotKey, .table = Sellers, .size = 70}),
        withoutSearchSide(smallShop(Throttled, late, {.kind = Flood, .until = 90, .size = 110})),
        smallShop(Rereading, early, {.kind = Slow, .size = 0.3}),
        withMinimalImages(smallShop(Merging, late, {.kind = Dead})),
        withRefresh(5, smallShop(Partitioned, early, {.kind = Restart, .until = 110, .size = 40})),
        smallShop(Polling, late, {.kind = DroppedJoin, .table = Sellers, .size = 1}),
        smallShop(Rereading, early, {.kind = RandomLoss, .table = Products, .size = 0.1}),
    };
    // The checks take turns, so that they do not all read the log at once.
    int checked = 160;
    for (Scenario &scenario : scenarios) {
        scenario.seed = firstSeed++;
        scenario.checked = checked += 5;
    }
    return scenarios;
}

} // namespace joinwatch::scoreboard
