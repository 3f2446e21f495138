#include "app/watch/server_watch.h"

#include "app/watch/file_replay.h"
#include "app/watch/method_choice.h"
#include "app/watch/retry_pace.h"
#include "app/worker_failure.h"
#include "models/causes/server_cause.h"

namespace joinwatch {
namespace {

constexpr Milliseconds longestWaitForCensus{15000};

} // namespace

ServerWatch::ServerWatch(Server::LoginProvider login, Watch watch, ServerClock &clock, std::function<void()> onFinished)
    : m_watch(std::move(watch))
    , m_onFinished(std::move(onFinished))
    , m_server(std::move(login), clock, std::bind_front(&ServerWatch::publishClockStep, this), m_stop.get_token())
    , m_subscribers(m_server)
    , m_health(m_server)
    , m_history(m_subscribers)
{}

ServerWatch::~ServerWatch()
{
    m_stop.request_stop();
}

void ServerWatch::subscribe(const Pipeline &pipeline, WatchedPipeline::Publisher publish)
{
    if (m_watch.binlogFiles.isEmpty()) { // Files can be any server's.
        publish = m_authors.following(std::move(publish));
    }
    WatchedPipeline &subscriber = m_subscribers.add(pipeline, std::move(publish));
    subscriber.setReadsStream(m_watch.binlogFiles.isEmpty());
    m_health.add(subscriber);
}

void ServerWatch::start()
{
    m_thread = std::jthread([this] { run(); });
}

void ServerWatch::finish()
{
    m_finishNow = true;
    m_cancelFiles = true;
    m_history.cancelForGood();
}

void ServerWatch::lookFurtherBack(Time from, qint64 byteBudget)
{
    m_history.read({.from = from,
                    .to = m_watch.to,
                    .byteBudget = byteBudget,
                    .waitsForAnswers = m_watch.isOpenEnded(),
                    .isFurther = true});
}

void ServerWatch::cancelLookBack()
{
    m_cancelFiles = true;
    m_history.cancel();
}

void ServerWatch::publishClockStep(TimeRange skipped)
{
    const Cause cause{ServerCause::ClockStepped, {QString::number(skipped.length().count())}};
    m_subscribers.publish(
        {.coverage = {{skipped, Quality::Skipped, cause}}, .events = {{skipped.to, EventKind::Connection, cause}}});
}

void ServerWatch::run()
{
    interruptMysqlOn(m_stop.get_token());
    attempt([this] { m_watch.binlogFiles.isEmpty() ? watchLive() : readFiles(); },
            [this](const Error &error) {
                m_subscribers.publish({.lookBack = LookBackProgress()});
                m_health.setFailed(error);
            });
    awaitHistory();
    for (CensusThread &census : m_censuses) {
        census.waitForFirst(m_finishNow ? Milliseconds() : longestWaitForCensus);
    }
    m_authors.finish();
    m_health.setEnded();
    m_onFinished();
}

void ServerWatch::awaitHistory()
{
    while (!m_history.waitUntilIdle(Seconds(1)) && !m_server.isStopping()) {
        attempt([this] { m_health.tick(); }); // The look-back's pace depends on how busy the server is.
    }
}

void ServerWatch::connect()
{
    m_server.connect();
    if (!std::exchange(m_hasConnected, true) && m_watch.binlogFiles.isEmpty()) {
        m_server.openAhead();
    }
    for (WatchedPipeline &pipeline : m_subscribers) {
        m_server.foreground().use([&](Connection &connection) { pipeline.reloadPlan(connection); });
        if (!pipeline.plan()) {
            throw Error(pipeline.planProblem());
        }
    }
    if (m_censuses.empty()) {
        for (WatchedPipeline &pipeline : m_subscribers) {
            m_censuses.emplace_back(pipeline, m_stop.get_token());
        }
    }
}

void ServerWatch::readFiles()
{
    connect();
    m_health.setConnected(Method::Binlog, {});
    replayFiles(m_subscribers, m_watch, m_cancelFiles);
}

void ServerWatch::watchLive()
{
    ChosenMethod chosen;
    std::optional<Time> end;
    const auto watch = [&] {
        connect();
        if (!chosen.watch) {
            chosen = chooseMethod(m_subscribers, m_health, m_history, m_watch);
            end = endOfWatch(m_watch, m_server.now());
        }
        m_health.setConnected(chosen.method, chosen.advice);
        chosen.watch->run(m_finishNow);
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
            } else if (!triesAgain) {
                m_subscribers.publish(
                    {.coverage = {{oneSecond(secondOf(m_server.now())), Quality::Gap, error.message()}}});
            }
        });
    }
}

/// Returns false if the watch is to end.
bool ServerWatch::pause(Milliseconds duration)
{
    constexpr Milliseconds slice{50};
    for (Milliseconds paused{}; paused < duration && !m_finishNow && m_server.sleep(slice); paused += slice) {
        if (m_retryNow.exchange(false)) {
            break;
        }
    }
    return !m_finishNow && !m_server.isStopping();
}

} // namespace joinwatch
