#include "tests/scoreboard/world/scenario.h"

#include "tests/scoreboard/world/database.h"

#include <algorithm>

namespace joinwatch::scoreboard {
namespace {

/// Returns the documents a second that the load asks for.
double drawLoad(Scenario &scenario, Dice &dice)
{
    const double primary = dice.scaleBetween(3, 300);
    scenario.tables = dice.oneOf({3, 4});
    scenario.products = std::max(4000, static_cast<int>(300 * primary));
    scenario.unsyncedShare = dice.oneOf({0.0, 0.1, 0.3});
    scenario.insertShare = scenario.deleteShare = dice.oneOf({0.0, 0.05, 0.2});
    scenario.changesPerSecond[Products] = primary;

    double demand = primary;
    for (int table = Sellers; table < scenario.tables; ++table) {
        const double share = table == Sellers ? dice.between(0.2, 0.7) : dice.scaleBetween(0.01, 0.2);
        scenario.changesPerSecond[table] = share * primary / Database::meanFanouts[table];
        demand += share * primary;
    }
    return demand;
}

/// Returns the documents a second that it can write for changes to joined tables.
double drawSync(Scenario &scenario, double demand, Dice &dice)
{
    scenario.speed = std::clamp(demand * dice.scaleBetween(2.5, 12), 60.0, 1600.0);
    scenario.latency = dice.between(0.1, 1.5);
    scenario.refreshInterval = dice.oneOf({1, 1, 5, 30});
    scenario.hasBeforeImages = dice.chance(0.85);
    if (scenario.sync == SyncKind::Throttled) {
        scenario.speed = scenario.combinedLimit + scenario.triggeredLimit;
        return scenario.triggeredLimit;
    }
    if (scenario.sync == SyncKind::Polling) {
        scenario.pollPeriod = dice.oneOf({5, 10, 15, 30});
        scenario.deleteShare = 0; // It would never see them, so its application only marks rows as gone.
    } else if (scenario.sync == SyncKind::Partitioned) {
        scenario.partitions = dice.oneOf({2, 4, 8});
    }
    return scenario.speed;
}

void drawFault(Scenario &scenario, double triggeredSpeed, Dice &dice)
{
    Fault &fault = scenario.fault;
    const auto joinedTable = static_cast<Table>(Sellers + dice.below(scenario.tables - 1));
    switch (fault.kind) {
    case FaultKind::None:
    case FaultKind::Dead:
        break;
    case FaultKind::Burst:
        fault.table = joinedTable;
        fault.size = std::min(triggeredSpeed * dice.between(90, 400), 200'000.0);
        fault.transactions = dice.oneOf({1, 1, 20});
        fault.until = fault.from + fault.transactions;
        scenario.products = std::max(scenario.products, static_cast<int>(1.1 * fault.size));
        break;
    case FaultKind::HotKey:
        fault.table = joinedTable;
        fault.size = triggeredSpeed / scenario.partitions * dice.between(1.5, 3);
        fault.until = fault.from + dice.oneOf({never, dice.between(100, 200)});
        break;
    case FaultKind::Flood:
        fault.size = (scenario.sync == SyncKind::Throttled ? scenario.combinedLimit : scenario.speed);
        fault.size *= dice.between(1.5, 2.5);
        fault.until = fault.from + dice.between(120, 220);
        break;
    case FaultKind::Slow:
        fault.size = dice.between(0.15, 0.6);
        break;
    case FaultKind::Restart:
        fault.size = dice.between(30, 280);
        fault.until = fault.from + dice.between(40, 200);
        break;
    case FaultKind::DroppedJoin:
        fault.table = joinedTable;
        fault.size = 1;
        break;
    case FaultKind::RandomLoss:
        fault.table = dice.oneOf({Products, Products, Sellers});
        fault.size = dice.between(0.05, 0.3);
        break;
    }
}

void drawWatch(Scenario &scenario, Dice &dice)
{
    const auto from = static_cast<int>(scenario.fault.from);
    if (dice.chance(0.4)) {
        scenario.opened = from - 30;
        scenario.closed = from + 240;
    } else {
        scenario.opened = from + static_cast<int>(dice.scaleBetween(10, 1200));
        scenario.closed = scenario.opened + 100;
    }
    scenario.checked = scenario.closed - 5 - dice.below(40);

    const bool showsInBinlog = scenario.fault.kind <= FaultKind::Flood;
    scenario.hasSearchSide = scenario.sync != SyncKind::Throttled || !showsInBinlog || dice.chance(0.5);
}

} // namespace

Scenario scenarioOf(quint64 seed)
{
    Dice dice(Dice(seed).next());
    Scenario scenario{.seed = seed};
    scenario.sync = static_cast<SyncKind>(seed % syncKindCount);
    scenario.fault.kind = static_cast<FaultKind>(seed % faultKindCount);

    const double demand = drawLoad(scenario, dice);
    const double triggeredSpeed = drawSync(scenario, demand, dice);
    scenario.largestOrdinaryFanout = static_cast<int>(4 * triggeredSpeed / scenario.partitions);
    // A whole hour of a heavy load would take most of the benchmark's time.
    const bool hasLongPast = demand < 60 && dice.chance(0.3);
    scenario.fault.from = hasLongPast ? dice.between(3600, 4000) : dice.between(330, 600);
    drawFault(scenario, triggeredSpeed, dice);
    drawWatch(scenario, dice);
    return scenario;
}

QString nameOf(Table table)
{
    return std::array{"products", "sellers", "regions", "categories"}[table];
}

QString nameOf(SyncKind sync)
{
    return std::array{"throttled", "re-reading", "merging", "polling", "partitioned"}[static_cast<int>(sync)];
}

QString nameOf(FaultKind fault)
{
    constexpr std::array names{"none", "burst",   "hot key",      "flood",      "slow",
                               "dead", "restart", "dropped join", "random loss"};
    return names[static_cast<int>(fault)];
}

QString describe(const Scenario &scenario)
{
    const Fault &fault = scenario.fault;
    const auto &rates = scenario.changesPerSecond;
    return QString::asprintf(
        "seed %llu: %s sync (%.0f/s, poll %d s, %d partitions, refresh %d s%s%s); %d products, changes a second "
        "%.1f %.2f %.3f %.3f, %.0f%% unsynced; fault: %s (%s, size %.2f) from %.1f until %.1f; watched from %d to %d",
        scenario.seed, qPrintable(nameOf(scenario.sync)), scenario.speed, scenario.pollPeriod, scenario.partitions,
        scenario.refreshInterval, scenario.hasSearchSide ? "" : ", no search side",
        scenario.hasBeforeImages ? "" : ", minimal images", scenario.products, rates[Products], rates[Sellers],
        rates[Regions], rates[Categories], 100 * scenario.unsyncedShare, qPrintable(nameOf(fault.kind)),
        qPrintable(nameOf(fault.table)), fault.size, fault.from, fault.until, scenario.opened, scenario.closed);
}

} // namespace joinwatch::scoreboard
