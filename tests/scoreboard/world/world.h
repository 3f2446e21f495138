#pragma once

#include "tests/scoreboard/world/staleness.h"
#include "tests/scoreboard/world/syncs.h"
#include "tests/scoreboard/world/workload.h"

namespace joinwatch::scoreboard {

/// How things stand at one moment.
struct Truth
{
    double behind = 0;    ///< The age of the oldest change that searches lack, lost ones aside.
    double queuedFor = 0; ///< The age of the oldest change that the sync has not finished.
    Queue queue;
    int lost = 0;        ///< Lost changes that searches lack, up to Staleness::mostLossesCounted.
    int lostForLong = 0; ///< Those older than the critical delay and the refresh interval.
    bool isStopped = false;
    bool isRepeating = false;
};

/// An application, its database, a sync and an index, with one fault. It includes nothing of the product.
class World
{
public:
    static constexpr int stepsPerSecond = 4;

    explicit World(const Scenario &scenario);
    Q_DISABLE_COPY_MOVE(World)

    const Scenario &scenario() const { return m_scenario; }
    const Database &database() const { return m_database; }
    const SearchIndex &index() const { return m_index; }
    double now() const { return static_cast<double>(m_steps) / stepsPerSecond; }
    /// One for each whole second so far, from 0.
    const std::vector<Truth> &truths() const { return m_truths; }
    /// The documents a second that were asked for before the fault.
    double ordinaryDemand() const;

    void runUntil(int second);
    /// An update besides those of the scenario.
    void update(Table table, int key)
    {
        m_database.commit({.committed = now(), .key = key, .table = table, .kind = Change::Update});
    }
    /// The two halves of a step, for a caller that copies the writes to a real index, which refreshes by itself.
    void work();
    void endStep(bool refreshes);

private:
    bool isStopped() const;
    Truth measure();

    Scenario m_scenario;
    Database m_database;
    SearchIndex m_index;
    Workload m_workload;
    std::unique_ptr<Sync> m_sync;
    Staleness m_staleness;
    Dice m_dice;
    int m_steps = 0;
    int m_refreshPhase;
    bool m_wasStopped = false;
    std::vector<Truth> m_truths{Truth()};
};

} // namespace joinwatch::scoreboard
