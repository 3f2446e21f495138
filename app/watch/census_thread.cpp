#include "app/watch/census_thread.h"

#include "app/fanout/census.h"
#include "app/worker_failure.h"

namespace joinwatch {
namespace {

constexpr Seconds leastCensusInterval{3600};
constexpr int restPerCensus = 100;
constexpr Seconds firstCensusRetry{5};
constexpr Seconds paceIsKnownAfter{3};

} // namespace

CensusThread::CensusThread(WatchedPipeline &watched, const std::stop_token &stop)
    : m_watched(watched)
    , m_stop(stop)
    , m_thread([this] { run(); })
{}

void CensusThread::run()
{
    interruptMysqlOn(m_stop);
    Milliseconds retry = firstCensusRetry;
    Milliseconds rest{};
    do {
        const auto started = SteadyClock::now();
        const bool isDone = attempt([this] {
            takeCensus(m_watched, [this](double progress) {
                const std::scoped_lock lock(m_mutex);
                m_progress = progress;
                m_changed.notify_all();
            });
        });
        if (isDone) {
            const auto took = std::chrono::ceil<Milliseconds>(SteadyClock::now() - started);
            rest = std::max<Milliseconds>(leastCensusInterval, took * restPerCensus);
        } else {
            // The live watch reports a server that is down. Until a census succeeds, its figures stay estimates.
            rest = std::exchange(retry, std::min<Milliseconds>(retry * 2, leastCensusInterval));
        }
        const std::scoped_lock lock(m_mutex);
        m_hasTried = true;
        m_changed.notify_all();
    } while (m_watched.sleep(rest));
}

void CensusThread::waitForFirst(Milliseconds longest)
{
    const auto deadline = SteadyClock::now() + longest;
    std::unique_lock lock(m_mutex);
    m_changed.wait_until(lock, m_stop, deadline, [&] {
        const auto spent = SteadyClock::now() - m_started;
        const bool isTooSlow = spent > paceIsKnownAfter && spent > (deadline - m_started) * m_progress * 2;
        return m_hasTried || isTooSlow || m_watched.isBusy();
    });
}

} // namespace joinwatch
