#include "tests/scoreboard/world/world.h"

namespace joinwatch::scoreboard {

World::World(const Scenario &scenario)
    : m_scenario(scenario)
    , m_database(m_scenario)
    , m_index(m_database)
    , m_workload(m_scenario, m_database)
    , m_sync(makeSync(m_scenario, m_database, m_index))
    , m_staleness(m_database, m_index)
    , m_dice(Dice(scenario.seed + 3).next())
    , m_refreshPhase(m_dice.below(scenario.refreshInterval * stepsPerSecond))
{}

double World::ordinaryDemand() const
{
    const double until = std::min(now(), m_scenario.fault.from);
    return static_cast<double>(m_database.askedFrom(0) - m_database.askedFrom(m_database.placeAt(until))) / until;
}

void World::runUntil(int second)
{
    while (now() < second) {
        work();
        endStep(m_steps % (m_scenario.refreshInterval * stepsPerSecond) == m_refreshPhase);
    }
}

void World::work()
{
    ++m_steps;
    m_workload.runUntil(now());

    const Fault &fault = m_scenario.fault;
    if (std::exchange(m_wasStopped, isStopped()) && !isStopped()) {
        m_sync->repeatFrom(fault.from - fault.size);
    }
    if (!isStopped()) {
        const bool isSlow = fault.kind == FaultKind::Slow && fault.isActingAt(now());
        const double speed = isSlow ? fault.size * ordinaryDemand() : m_scenario.speed;
        m_sync->run(now(), 1.0 / stepsPerSecond, speed * m_dice.between(0.8, 1.2));
    }
}

void World::endStep(bool refreshes)
{
    if (refreshes) {
        m_index.refresh();
    }
    if (m_steps % stepsPerSecond == 0) {
        m_truths.push_back(measure());
    }
}

bool World::isStopped() const
{
    const Fault &fault = m_scenario.fault;
    return (fault.kind == FaultKind::Dead || fault.kind == FaultKind::Restart) && fault.isActingAt(now());
}

Truth World::measure()
{
    const Queue queue = m_sync->queue();
    const std::vector<Change> &log = m_database.log();
    return {.behind = std::max(0.0, now() - m_staleness.oldestLate()),
            .queuedFor = queue.oldest < std::ssize(log) ? now() - log[queue.oldest].committed : 0,
            .queue = queue,
            .lost = m_staleness.lostBefore(now()),
            .lostForLong = m_staleness.lostBefore(now() - m_scenario.criticalDelay() - m_scenario.refreshInterval),
            .isStopped = isStopped(),
            .isRepeating = m_sync->isRepeating()};
}

} // namespace joinwatch::scoreboard
