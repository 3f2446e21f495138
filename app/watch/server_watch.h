#pragma once

#include "app/authors/author_watch.h"
#include "app/watch/census_thread.h"
#include "app/watch/health_board.h"
#include "app/watch/history.h"

namespace joinwatch {

/// Watches one MySQL server from threads of its own, for any number of pipelines. It owns the connections, the stream
/// and the unread parts of the log, so a further pipeline costs the server only its look-ups.
/// With Watch::liveFor or binlog files it finishes by itself, also when the server cannot be reached.
class ServerWatch
{
public:
    /// `onFinished` and the subscribers' publishers are called on worker threads, until the destructor returns.
    ServerWatch(Server::LoginProvider login, Watch watch, ServerClock &clock, std::function<void()> onFinished);
    ~ServerWatch();
    Q_DISABLE_COPY_MOVE(ServerWatch)

    /// Before start(). The first pipeline's `method` holds for all.
    void subscribe(const Pipeline &pipeline, WatchedPipeline::Publisher publish);
    void start();
    void finish();

    void lookFurtherBack(Time from, qint64 byteBudget);
    void cancelLookBack();
    void retryLogin() { m_retryNow = true; }
    const Server &server() const { return m_server; }

private:
    void run();
    void awaitHistory();
    void connect();
    void readFiles();
    void watchLive();
    bool pause(Milliseconds duration);
    void publishClockStep(TimeRange skipped);

    const Watch m_watch;
    const std::function<void()> m_onFinished;
    std::stop_source m_stop;
    std::atomic<bool> m_finishNow = false;
    std::atomic<bool> m_retryNow = false;
    std::atomic<bool> m_cancelFiles = false;
    bool m_hasConnected = false;
    Server m_server;
    AuthorWatch m_authors{m_server};
    Subscribers m_subscribers;
    HealthBoard m_health;
    History m_history;
    std::deque<CensusThread> m_censuses;
    std::jthread m_thread;
};

} // namespace joinwatch
