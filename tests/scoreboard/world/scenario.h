#pragma once

#include <QString>

#include <array>
#include <limits>

namespace joinwatch::scoreboard {

// Times in the world are seconds since it began.
constexpr double never = std::numeric_limits<double>::infinity();

/// Products join sellers and categories, and sellers join regions. These are also the pipeline's roles, in order.
enum Table : quint8 { Products, Sellers, Regions, Categories };
constexpr int mostTables = 4;

enum class SyncKind { Throttled, Rereading, Merging, Polling, Partitioned };
enum class FaultKind { None, Burst, HotKey, Flood, Slow, Dead, Restart, DroppedJoin, RandomLoss };
constexpr int syncKindCount = 5;
constexpr int faultKindCount = 9;

struct Fault
{
    FaultKind kind = FaultKind::None;
    Table table = Products;
    double from = never;
    double until = never;
    /// Burst: documents. Hot key and flood: documents a second. Slow: the sync's speed as a share of the load.
    /// Restart: the seconds of work that it repeats. Losses: the share of the table's changes.
    double size = 0;
    int transactions = 1; ///< Of a burst, spread from `from` to `until`.

    bool isActingAt(double time) const { return from <= time && time < until; }
};

struct Scenario
{
    quint64 seed = 0;

    int tables = mostTables;
    int products = 5000;
    std::array<double, mostTables> changesPerSecond{};
    double insertShare = 0.1; ///< Of the changes to products.
    double deleteShare = 0.1;
    double unsyncedShare = 0;        ///< Of updates: those that touch no column that search uses.
    int largestOrdinaryFanout = 100; ///< The ordinary load leaves larger keys alone.

    SyncKind sync = SyncKind::Rereading;
    double speed = 250; ///< Documents a second, all partitions together.
    double combinedLimit = 1500;
    double triggeredLimit = 1000;
    double latency = 0.5; ///< From a commit until the sync can know of it.
    int pollPeriod = 0;
    int partitions = 1;
    int refreshInterval = 1;

    Fault fault;

    bool hasSearchSide = true;
    bool hasBeforeImages = true;
    int opened = 0; ///< When JoinWatch is opened.
    int closed = 0;
    int checked = 0; ///< When a fresh `check` is started beside it.

    /// The default, or above a polling sync's period, as its DBA would set it.
    double warningDelay() const { return 10 + 1.5 * pollPeriod; }
    double criticalDelay() const { return 60; }
};

/// Any 45 seeds in a row cross each sync with each fault; all else is drawn from the seed.
Scenario scenarioOf(quint64 seed);

QString nameOf(Table table);
QString nameOf(SyncKind sync);
QString nameOf(FaultKind fault);
QString describe(const Scenario &scenario);

} // namespace joinwatch::scoreboard
