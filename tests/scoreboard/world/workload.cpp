#include "tests/scoreboard/world/workload.h"

#include <numeric>

namespace joinwatch::scoreboard {

Workload::Workload(const Scenario &scenario, Database &database)
    : m_scenario(scenario)
    , m_database(database)
    , m_dice(Dice(scenario.seed + 2).next())
    , m_changesPerSecond(std::accumulate(scenario.changesPerSecond.begin(), scenario.changesPerSecond.end(), 0.0))
    , m_nextFaulty(scenario.fault.from)
{
    if (scenario.fault.kind == FaultKind::HotKey) {
        const Table table = scenario.fault.table;
        for (int key = 0; key < database.keys(table); ++key) {
            if (database.productsOf(table, key).size() > database.productsOf(table, m_hotKey).size()) {
                m_hotKey = key;
            }
        }
    }
}

void Workload::runUntil(double time)
{
    m_swell += 0.02 * (1 - m_swell) + m_dice.between(-0.04, 0.04);
    while (std::min(m_nextOrdinary, m_nextFaulty) < time) {
        if (m_nextOrdinary < m_nextFaulty) {
            makeOrdinaryChange(m_nextOrdinary);
            m_nextOrdinary += m_dice.gap(m_changesPerSecond * m_swell);
        } else {
            m_nextFaulty = m_scenario.fault.isActingAt(m_nextFaulty) ? makeFaultyChange(m_nextFaulty) : never;
        }
    }
}

void Workload::makeOrdinaryChange(double time)
{
    double choice = m_dice.between(0, m_changesPerSecond);
    for (int joined = Sellers; joined < m_scenario.tables; ++joined) {
        choice -= m_scenario.changesPerSecond[joined];
        if (choice < 0) {
            const auto table = static_cast<Table>(joined);
            const int key = m_dice.below(m_database.keys(table));
            if (std::ssize(m_database.productsOf(table, key)) <= m_scenario.largestOrdinaryFanout) {
                update(table, key, time);
            }
            return;
        }
    }
    const double kind = m_dice.fraction();
    if (kind < m_scenario.insertShare) {
        commit({.committed = time, .kind = Change::Insert});
    } else if (kind < m_scenario.insertShare + m_scenario.deleteShare) {
        commit({.committed = time, .key = anyProduct(), .kind = Change::Delete});
    } else {
        update(Products, anyProduct(), time);
    }
}

double Workload::makeFaultyChange(double time)
{
    const Fault &fault = m_scenario.fault;
    switch (fault.kind) {
    case FaultKind::Burst:
        return makeBurstTransaction(time);
    case FaultKind::HotKey:
        update(fault.table, m_hotKey, time);
        return time + std::max(1, m_database.log().back().documents) / fault.size;
    case FaultKind::Flood:
        update(Products, anyProduct(), time);
        return time + m_dice.gap(fault.size);
    default:
        return never;
    }
}

double Workload::makeBurstTransaction(double time)
{
    const Fault &fault = m_scenario.fault;
    const qsizetype first = std::ssize(m_database.log());
    // From the highest key down, so that the few huge ones come last, if at all.
    while (static_cast<double>(m_database.askedFrom(first)) < fault.size / fault.transactions
           && m_burstKeys < m_database.keys(fault.table)) {
        commit({.committed = time,
                .key = m_database.keys(fault.table) - ++m_burstKeys,
                .table = fault.table,
                .beginsTransaction = std::ssize(m_database.log()) == first});
    }
    const double step = (fault.until - fault.from) / fault.transactions;
    return time + 1.5 * step < fault.until ? time + step : never;
}

void Workload::update(Table table, int key, double time)
{
    const Change::Kind kind = m_dice.chance(m_scenario.unsyncedShare) ? Change::UnsyncedUpdate : Change::Update;
    commit({.committed = time, .key = key, .table = table, .kind = kind});
}

void Workload::commit(Change change)
{
    const Fault &fault = m_scenario.fault;
    const bool losesChanges = fault.kind == FaultKind::DroppedJoin || fault.kind == FaultKind::RandomLoss;
    change.isLost =
        losesChanges && change.table == fault.table && fault.isActingAt(change.committed) && m_dice.chance(fault.size);
    m_database.commit(change);
}

int Workload::anyProduct()
{
    const std::span<const int> products = m_database.liveProducts();
    return products[m_dice.below(std::ssize(products))];
}

} // namespace joinwatch::scoreboard
