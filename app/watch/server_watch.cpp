#include "app/watch/server_watch.h"

#include "app/watch/file_replay.h"
#include "app/watch/method_choice.h"
#include "app/watch/retry_pace.h"
#include "app/worker_failure.h"
#include "models/causes/server_cause.h"

namespace joinwatch {
namespace {

constexpr Milliseconds gatheringInterval{10};

} // namespace

ServerWatch::ServerWatch(Server::LoginProvider login, Method method, Watch watch)
    : m_method(method)
    , m_watch(std::move(watch))
    , m_server(std::move(login), m_clock, std::bind_front(&ServerWatch::publishClockStep, this), m_stop.get_token())
    , m_health(m_server)
    , m_roster(m_server, m_health, m_watch)
{}

ServerWatch::~ServerWatch()
{
    m_stop.request_stop();
}

void ServerWatch::start()
{
    if (m_hasStarted.exchange(true)) {
        retryNow(); // A newcomer need not wait to learn why the server cannot be watched.
    } else {
        m_thread = std::jthread([this] { run(); });
    }
}

void ServerWatch::publishClockStep(TimeRange skipped)
{
    const Cause cause{ServerCause::ClockStepped, {QString::number(skipped.length().count())}};
    m_roster.publish(
        {.coverage = {{skipped, Quality::Skipped, cause}}, .events = {{skipped.to, EventKind::Connection, cause}}});
}

void ServerWatch::run()
{
    interruptMysqlOn(m_stop.get_token());
    attempt([this] { m_watch.binlogFiles.isEmpty() ? watchLive() : readFiles(); },
            [this](const Error &error) {
                m_roster.publish({.lookBack = LookBackProgress()});
                m_health.setFailed(error);
            });
    awaitHistory();
    const auto deadline = SteadyClock::now() + (m_roster.isFinishing() ? Seconds() : m_watch.longestWaitForCensus);
    for (Cohort &cohort : m_roster.cohorts()) {
        cohort.census.waitForFirst(deadline);
    }
    m_authors.finish();
    m_health.setEnded();
    m_roster.publishEnd();
}

void ServerWatch::awaitHistory()
{
    for (Cohort &cohort : m_roster.cohorts()) {
        while (!cohort.history.waitUntilIdle(Seconds(1)) && !m_server.isStopping()) {
            attempt([this] { m_health.tick(); }); // The look-back's pace depends on how busy the server is.
        }
    }
}

void ServerWatch::gather()
{
    while (m_roster.gather() && m_server.sleep(gatheringInterval)) {
    }
}

void ServerWatch::connect()
{
    gather();
    m_retryNow = false;
    m_server.connect();
    if (!std::exchange(m_hasConnected, true) && m_watch.binlogFiles.isEmpty()) {
        m_server.openAhead();
    }
    m_roster.reloadPlans();
}

/// Later ones are for the live watch to admit.
void ServerWatch::admitFirst()
{
    m_roster.admit();
    if (m_roster.cohorts().empty()) {
        throw NothingFits();
    }
}

void ServerWatch::readFiles()
{
    connect();
    admitFirst();
    m_health.setConnected(Method::Binlog, {});
    replayFiles(m_roster.cohorts().front().subscribers, m_watch, m_cancelFiles);
}

void ServerWatch::watchLive()
{
    ChosenMethod chosen;
    std::optional<Time> end;
    const auto watch = [&] {
        connect();
        if (!chosen.watch) {
            admitFirst();
            chosen = chooseMethod(m_method, m_roster, m_health, m_watch);
            end = endOfWatch(m_watch, m_server.now());
        }
        m_health.setConnected(chosen.method, chosen.advice);
        chosen.watch->run(m_roster.isFinishing());
    };

    RetryPace retries;
    for (bool triesAgain = true; triesAgain && !m_server.isStopping();) {
        triesAgain = false;
        const auto attempted = SteadyClock::now();
        attempt(watch, [&](const Error &error) {
            if (m_server.isStopping()) {
                return;
            }
            m_health.setFailed(error);
            const bool isOver = chosen.watch ? end && m_server.now() >= *end : m_watch.liveFor.has_value();
            const auto lasted = std::chrono::ceil<Milliseconds>(SteadyClock::now() - attempted);
            triesAgain = !isOver && pause(retries.pauseAfter(error, lasted));
            if (!triesAgain && chosen.watch) {
                chosen.watch->abandon(error.message());
            }
        });
    }
}

/// Returns false if the watch is to end.
bool ServerWatch::pause(Milliseconds duration)
{
    constexpr Milliseconds slice{50};
    for (Milliseconds paused{}; paused < duration && !m_roster.isFinishing() && m_server.sleep(slice);
         paused += slice) {
        if (m_retryNow.exchange(false)) {
            break;
        }
    }
    return !m_roster.isFinishing() && !m_server.isStopping();
}

} // namespace joinwatch
