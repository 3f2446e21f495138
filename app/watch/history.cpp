#include "app/watch/history.h"

#include "app/worker_failure.h"
#include "models/causes/server_cause.h"

namespace joinwatch {
namespace {

/// A look-back that lost the server is taken up again unasked, since `record` has no button for it.
constexpr Seconds pauseBeforeTakingUp{20};

} // namespace

History::History(Subscribers &subscribers)
    : m_subscribers(subscribers)
    , m_stop(subscribers.server().stopToken())
    , m_thread(std::bind_front(&History::run, this))
{}

void History::read(LookBackRequest request, UnreadLog unread)
{
    const std::scoped_lock lock(m_mutex);
    m_isOff = (m_isOff || request.isOff) && !request.isFurther;
    request.isOff = m_isOff;
    m_jobs.push_back({request, std::move(unread), ++m_lastJob, m_log});
    m_subscribers.publish({.lookBack = LookBackProgress{.running = !request.readsNothing(), .isOff = request.isOff}});
    m_changed.notify_all();
}

void History::forgetLog()
{
    ++m_log;
}

void History::cancel()
{
    m_lastCancelledJob = m_lastJob.load();
}

void History::cancelForGood()
{
    m_isCancelledForGood = true;
}

Cause History::interruptionOf(const Job &job) const
{
    if (job.log != m_log) {
        return {ServerCause::LogIsGone};
    }
    const bool isCancelled = job.number <= m_lastCancelledJob || m_isCancelledForGood || m_stop.stop_requested();
    return isCancelled ? Cause(ServerCause::LookBackCancelled) : Cause();
}

bool History::waitUntilIdle(Milliseconds longest)
{
    std::unique_lock lock(m_mutex);
    return m_changed.wait_for(lock, m_stop, longest, [this] { return m_jobs.empty(); });
}

void History::run(const std::stop_token &stop)
{
    interruptMysqlOn(m_stop);
    const auto hasJob = [this] {
        return !m_jobs.empty();
    };
    std::optional<Job> brokenOff;
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested() && !m_stop.stop_requested()) {
        if (brokenOff && !m_changed.wait_for(lock, stop, pauseBeforeTakingUp, hasJob)) {
            m_jobs.push_back(*std::exchange(brokenOff, {}));
        }
        if (!m_changed.wait(lock, stop, hasJob)) {
            return;
        }
        Job job = m_jobs.front();
        lock.unlock();
        LookBack::Outcome outcome;
        attempt([&] { outcome = carryOut(job); });
        m_subscribers.server().closeOpenedAhead();
        if (outcome.mayDoBetterLater) {
            job.unread.clear();
            job.request.from = std::min(job.request.from, brokenOff ? brokenOff->request.from : Time::max());
            job.request.fillsHolesOnly &= !brokenOff || brokenOff->request.fillsHolesOnly;
            brokenOff = job;
        }
        lock.lock();
        m_jobs.pop_front();
        outcome.progress.running = hasJob();
        m_subscribers.publish({.lookBack = outcome.progress});
        m_changed.notify_all();
    }
}

LookBack::Outcome History::carryOut(const Job &job)
{
    if (job.log < m_logOfUnread) {
        return {.progress = {.hasOlderLog = !m_unread.empty(), .note = interruptionOf(job)}};
    }
    if (std::exchange(m_logOfUnread, job.log) != job.log) {
        m_unread.clear();
    }
    m_unread.insert(m_unread.begin(), job.unread.begin(), job.unread.end());
    if (job.request.readsNothing()) {
        return {.progress = {.hasOlderLog = true, .isOff = true}};
    }
    return LookBack(
               m_subscribers, m_unread, job.request, [&] { return interruptionOf(job); },
               [&] { return m_lastJob > job.number; })
        .run();
}

} // namespace joinwatch
