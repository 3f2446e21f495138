#pragma once

#include "app/authors/author_watch.h"
#include "app/watch/roster.h"

namespace joinwatch {

/// Watches one MySQL server from threads of its own, for any number of pipelines. It owns the connections and the
/// stream, so a further pipeline costs the server only the look-ups that no other needs. Pipelines come to it by a
/// Seat. With Watch::liveFor or binlog files it finishes by itself, also when the server cannot be reached.
class ServerWatch
{
public:
    /// The method, and the watch but for its history, hold for every pipeline.
    ServerWatch(Server::LoginProvider login, Method method, Watch watch);
    ~ServerWatch();
    Q_DISABLE_COPY_MOVE(ServerWatch)

    /// For each pipeline that begins.
    void start();
    void cancelFiles() { m_cancelFiles = true; }
    void retryNow() { m_retryNow = true; }

    AuthorWatch &authors() { return m_authors; }
    Roster &roster() { return m_roster; }
    const Watch &watch() const { return m_watch; }
    const Server &server() const { return m_server; }
    const ServerClock &clock() const { return m_clock; }

private:
    void run();
    void awaitHistory();
    void gather();
    void connect();
    void admitFirst();
    void readFiles();
    void watchLive();
    bool pause(Milliseconds duration);
    void publishClockStep(TimeRange skipped);

    const Method m_method;
    const Watch m_watch;
    std::stop_source m_stop;
    std::atomic<bool> m_hasStarted = false;
    std::atomic<bool> m_retryNow = false;
    std::atomic<bool> m_cancelFiles = false;
    bool m_hasConnected = false;
    ServerClock m_clock;
    Server m_server;
    AuthorWatch m_authors{m_server};
    HealthBoard m_health;
    Roster m_roster;
    std::jthread m_thread;
};

} // namespace joinwatch
