#pragma once

#include "app/watch/health_board.h"
#include "app/watch/history.h"

namespace joinwatch {

/// One way of counting current changes.
class LiveWatch
{
public:
    virtual ~LiveWatch() = default;

    /// Returns when the watch is over or the source is stopping. After an Error, a new call picks up where it was.
    virtual void run(const std::atomic<bool> &finishNow) = 0;
    /// Gives up after an error: reports what is owed, and the rest of the watch as a gap.
    virtual void abandon(const QString &cause) = 0;
};

/// Counts changes from the binlog stream, and hands the time before it to the history.
class BinlogWatch : public LiveWatch
{
public:
    /// Throws MysqlError if the account may not read the binlog.
    BinlogWatch(WatchedServer &server, HealthBoard &health, History &history, Watch watch);

    void run(const std::atomic<bool> &finishNow) override;
    void abandon(const QString &cause) override;

private:
    struct Present
    {
        QString file;
        LogPosition position;
        Time second;
    };

    Present readPresent();
    void startLedger(const Present &present);
    void lookBackFrom(const Present &present);
    void resume();

    WatchedServer &m_server;
    HealthBoard &m_health;
    History &m_history;
    const Watch m_watch;
    std::optional<Time> m_end;
    QString m_identity;
    QString m_file;
    std::unique_ptr<FanoutCounter> m_ledger;
    std::unique_ptr<EventSource> m_stream; ///< Opened, and not yet read.
    QString m_unreadable;                  ///< Why the server cannot serve the position reached, if it has said so.
    LogPosition m_unreadableAt;
    int m_unreadableAttempts = 0;
};

/// When the live part of a watch that starts now ends. Unset if it goes on until it is finished.
std::optional<Time> endOfWatch(const Watch &watch, PreciseTime now);

} // namespace joinwatch
