#include "app/watch/mysql_source.h"

#include "app/watch/census_thread.h"
#include "app/watch/file_replay.h"
#include "app/watch/method_choice.h"
#include "app/watch/retry_pace.h"

namespace joinwatch {
namespace {

constexpr Milliseconds longestWaitForCensus{15000};

} // namespace

class MysqlSource::Workers
{
public:
    Workers(MysqlSource &source, const Pipeline &pipeline, LoginProvider login, Watch watch, ServerClock &clock)
        : m_source(source)
        , m_watch(std::move(watch))
        , m_server(
              pipeline, std::move(login), clock,
              [&source](Update update) {
                  QMetaObject::invokeMethod(
                      &source, [&source, update = std::move(update)] { emit source.updated(update); },
                      Qt::QueuedConnection);
              },
              m_stop.get_token())
        , m_health(m_server)
        , m_history(m_server, m_health.streams(), m_stop.get_token())
    {
        m_server.setReadsStream(m_watch.binlogFiles.isEmpty());
    }

    ~Workers() { m_stop.request_stop(); }
    Q_DISABLE_COPY_MOVE(Workers)

    void start()
    {
        m_thread = std::jthread([this] { run(); });
    }

    void finish()
    {
        m_finishNow = true;
        cancelLookBack();
    }

    void cancelLookBack()
    {
        m_cancelFiles = true;
        m_history.cancel();
    }

    void retryLogin() { m_retryNow = true; }
    History &history() { return m_history; }

private:
    void run();
    void awaitHistory();
    void connect();
    void readFiles();
    void watchLive();
    bool pause(Milliseconds duration);

    MysqlSource &m_source;
    const Watch m_watch;
    std::stop_source m_stop;
    std::atomic<bool> m_finishNow = false;
    std::atomic<bool> m_retryNow = false;
    std::atomic<bool> m_cancelFiles = false;
    WatchedServer m_server;
    HealthBoard m_health;
    History m_history;
    std::optional<CensusThread> m_census;
    std::jthread m_thread;
};

void MysqlSource::Workers::run()
{
    interruptMysqlOn(m_stop.get_token());
    if (m_watch.binlogFiles.isEmpty()) {
        watchLive();
    } else {
        readFiles();
    }
    awaitHistory();
    if (m_census && !m_finishNow) {
        m_census->waitForFirst(longestWaitForCensus);
    }
    m_health.setEnded();
    QMetaObject::invokeMethod(&m_source, &Source::finished, Qt::QueuedConnection);
}

void MysqlSource::Workers::awaitHistory()
{
    while (!m_history.waitUntilIdle(Seconds(1)) && !m_server.isStopping()) {
        try {
            m_health.tick(); // The look-back's pace depends on how busy the server is.
        } catch (const Error &) {
            continue; // The look-back reports its own failure.
        }
    }
}

void MysqlSource::Workers::connect()
{
    m_server.connect();
    if (!m_census) {
        m_census.emplace(m_server, m_stop.get_token());
    }
}

void MysqlSource::Workers::readFiles()
{
    try {
        connect();
        m_health.setConnected(Method::Binlog, {});
        replayFiles(m_server, m_watch, m_cancelFiles);
    } catch (const Error &error) {
        m_server.publish({.lookBack = LookBackProgress()});
        m_health.setFailed(error);
    }
}

void MysqlSource::Workers::watchLive()
{
    ChosenMethod chosen;
    std::optional<Time> end;
    RetryPace retries;
    while (!m_server.isStopping()) {
        const auto attempted = SteadyClock::now();
        try {
            connect();
            if (!chosen.watch) {
                chosen = chooseMethod(m_server, m_health, m_history, m_watch);
                end = endOfWatch(m_watch, m_server.now());
            }
            m_health.setConnected(chosen.method, chosen.advice);
            chosen.watch->run(m_finishNow);
            return;
        } catch (const Error &error) {
            if (m_server.isStopping()) {
                return;
            }
            m_health.setFailed(error);
            const bool isOver = chosen.watch ? end && m_server.now() >= *end : m_watch.liveFor.has_value();
            const auto lasted = std::chrono::ceil<Milliseconds>(SteadyClock::now() - attempted);
            if (isOver || !pause(retries.pauseAfter(error, lasted))) {
                if (chosen.watch) {
                    chosen.watch->abandon(error.message());
                } else {
                    m_server.publish(
                        {.coverage = {{oneSecond(secondOf(m_server.now())), Quality::Gap, error.message()}}});
                }
                return;
            }
        }
    }
}

/// Returns false if the watch is to end.
bool MysqlSource::Workers::pause(Milliseconds duration)
{
    constexpr Milliseconds slice{50};
    for (Milliseconds paused{}; paused < duration && !m_finishNow && m_server.sleep(slice); paused += slice) {
        if (m_retryNow.exchange(false)) {
            break;
        }
    }
    return !m_finishNow && !m_server.isStopping();
}

MysqlSource::MysqlSource(const Pipeline &pipeline, LoginProvider login, const Watch &watch, ServerClock &clock,
                         QObject *parent)
    : Source(parent)
    , m_workers(std::make_unique<Workers>(*this, pipeline, std::move(login), watch, clock))
{}

MysqlSource::~MysqlSource() = default;

void MysqlSource::start()
{
    m_workers->start();
}

void MysqlSource::finish()
{
    m_workers->finish();
}

void MysqlSource::lookFurtherBack(Time from, qint64 byteBudget)
{
    m_workers->history().readFurther(from, byteBudget);
}

void MysqlSource::retryLogin()
{
    m_workers->retryLogin();
}

void MysqlSource::cancelLookBack()
{
    m_workers->cancelLookBack();
}

} // namespace joinwatch
