#pragma once

#include "tests/scoreboard/world/database.h"

namespace joinwatch::scoreboard {

/// The application: its ordinary changes, and those of a burst, a hot key or a flood.
class Workload
{
public:
    Workload(const Scenario &scenario, Database &database);

    void runUntil(double time);

private:
    void makeOrdinaryChange(double time);
    /// Each returns when the next is due.
    double makeFaultyChange(double time);
    double makeBurstTransaction(double time);
    void update(Table table, int key, double time);
    void commit(Change change);
    int anyProduct();

    const Scenario &m_scenario;
    Database &m_database;
    Dice m_dice;
    double m_changesPerSecond;
    double m_swell = 1; ///< The load wanders around its mean.
    double m_nextOrdinary = 0;
    double m_nextFaulty;
    int m_hotKey = 0;
    int m_burstKeys = 0; ///< How many it has updated.
};

} // namespace joinwatch::scoreboard
