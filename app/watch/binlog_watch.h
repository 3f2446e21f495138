#pragma once

#include "app/watch/health_board.h"
#include "app/watch/history.h"
#include "app/watch/live_watch.h"

namespace joinwatch {

/// Counts changes from the binlog stream. The time before it, and any that the stream has to jump over, it hands to
/// the history.
class BinlogWatch : public LiveWatch
{
public:
    /// Throws MysqlError if the account may not read the binlog.
    BinlogWatch(Subscribers &subscribers, HealthBoard &health, History &history, Watch watch);

    void run(const std::atomic<bool> &finishNow) override;
    void abandon(const Cause &cause) override;

private:
    Landmark readPresent();
    void startCounting(const Landmark &present, CountedTransactions before, bool followsHole);
    void lookBackFrom(const Landmark &present, const ExecutedGtids &executed);
    void resume();
    std::optional<UnreadRange> jumpWithinLog(const LogMap &map, const Landmark &present, Time lost);
    UnreadRange jumpToOtherLog(const Landmark &present, Time lost, CountedTransactions &counted,
                               const ExecutedGtids &executed, bool isReset);
    void follow(const std::atomic<bool> &finishNow);
    void fill(const UnreadLog &unread);

    Subscribers &m_subscribers;
    Server &m_server;
    HealthBoard &m_health;
    History &m_history;
    const Watch m_watch;
    std::optional<Time> m_end;
    QString m_identity;
    QString m_file;
    std::optional<TransactionTrail> m_trail;
    std::optional<LogCounter> m_counter;
    std::unique_ptr<EventSource> m_stream; ///< Opened, and not yet read.
    /// What had been counted at the last failover. The new server may still be applying some of it.
    std::shared_ptr<const CountedTransactions> m_countedElsewhere;

    QString m_unreadable; ///< Why the server cannot serve the position reached, if it has said so.
    LogPosition m_unreadableAt;
    int m_unreadableAttempts = 0;
};

} // namespace joinwatch
