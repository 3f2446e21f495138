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

CensusThread::CensusThread(Subscribers &subscribers)
    : m_subscribers(subscribers)
    , m_server(subscribers.server())
    , m_thread(std::bind_front(&CensusThread::run, this))
{}

void CensusThread::run(const std::stop_token &stop)
{
    interruptMysqlOn(m_server.stopToken());
    std::vector<WatchedPipeline *> failed;
    Milliseconds retry = firstCensusRetry;
    SteadyClock::time_point allDue;
    while (!stop.stop_requested() && !m_server.isStopping()) {
        m_isResting = false;
        if (const auto started = SteadyClock::now(); started >= allDue) {
            std::vector<WatchedPipeline *> all;
            std::ranges::transform(m_subscribers, std::back_inserter(all), [](Subscriber &each) { return &each; });
            failed = takeEach(std::move(all));
            const auto ended = SteadyClock::now();
            allDue = ended + std::max<SteadyClock::duration>(leastCensusInterval, (ended - started) * restPerCensus);
        } else {
            failed = takeEach(std::move(failed));
        }
        // The live watch reports a server that is down. Until a census succeeds, its figures stay estimates.
        const SteadyClock::time_point due = failed.empty() ? allDue : std::min(allDue, SteadyClock::now() + retry);
        retry = failed.empty() ? firstCensusRetry : std::min<Milliseconds>(retry * 2, leastCensusInterval);

        std::unique_lock lock(m_mutex);
        m_hasTried = true;
        m_isResting = true;
        m_changed.notify_all();
        m_changed.wait_until(lock, stop, due, [] { return false; });
    }
}

std::vector<WatchedPipeline *> CensusThread::takeEach(std::vector<WatchedPipeline *> due)
{
    std::ranges::stable_sort(
        due, {}, [](const WatchedPipeline *watched) { return watched->plan()->roles.front().estimatedRows(); });
    for (WatchedPipeline *watched : due) {
        publishEstimates(*watched);
    }
    CensusFindings findings;
    std::vector<WatchedPipeline *> failed;
    for (WatchedPipeline *watched : due) {
        const auto started = SteadyClock::now();
        const auto onProgress = [&](double progress) {
            const std::scoped_lock lock(m_mutex);
            m_started = started;
            m_progress = progress;
            m_changed.notify_all();
        };
        if (!watched->isClosed() && !attempt([&] { takeCensus(*watched, findings, onProgress); })) {
            failed.push_back(watched);
        }
    }
    return failed;
}

void CensusThread::waitForFirst(SteadyClock::time_point deadline)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait_until(lock, m_server.stopToken(), deadline, [&] {
        const auto spent = SteadyClock::now() - m_started;
        const bool isTooSlow = spent > paceIsKnownAfter && spent > (deadline - m_started) * m_progress;
        return m_hasTried || isTooSlow || m_server.isBusy();
    });
}

} // namespace joinwatch
