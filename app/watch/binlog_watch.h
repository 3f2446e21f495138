#pragma once

#include "app/watch/live_watch.h"
#include "app/watch/roster.h"

namespace joinwatch {

/// Counts changes from the binlog stream. The time before it, and any that the stream has to jump over, it hands to
/// the history of each cohort.
class BinlogWatch : public LiveWatch
{
public:
    /// Throws MysqlError if the account may not read the binlog.
    BinlogWatch(Roster &roster, HealthBoard &health, Watch watch);

    void run(const std::atomic<bool> &finishNow) override;
    void abandon(const Cause &cause) override;

private:
    using Cohorts = std::vector<Cohort *>;

    Landmark readPresent();
    void startCounting(const Landmark &present, CountedTransactions before, bool followsHole);
    CountedSpan liveSpanFrom(const Landmark &start, bool followsHole) const;
    void lookBackFrom(Cohort &cohort, const Landmark &present, const ExecutedGtids &executed);
    void resume();
    std::optional<UnreadRange> jumpWithinLog(const LogMap &map, const Landmark &present, Time lost);
    UnreadRange jumpToOtherLog(const Cohorts &cohorts, const Landmark &present, Time lost, CountedTransactions &counted,
                               const ExecutedGtids &executed, bool isReset);
    /// Returns whether it has stopped only because pipelines have come or gone.
    bool follow(const std::atomic<bool> &finishNow);
    bool isTimeToRegroup();
    void regroup();
    void startDueLookBacks();
    Cohorts allCohorts() const;
    void publishToCounted(const Update &update) const;
    void fill(Cohort &cohort, const UnreadLog &unread);

    Roster &m_roster;
    Server &m_server;
    HealthBoard &m_health;
    const Watch m_watch;
    std::optional<Time> m_end;
    QString m_identity;
    QString m_file;
    std::optional<TransactionTrail> m_trail;
    std::optional<LogCounter> m_counter;
    std::unique_ptr<EventSource> m_stream; ///< Opened, and not yet read.
    /// Newcomers are admitted once the stream has got there, since their recordings may already reach as far.
    std::optional<LogPosition> m_admissionAt;
    std::vector<std::pair<Cohort *, Landmark>> m_lookBacksDue;
    /// What had been counted at the last failover. The new server may still be applying some of it.
    std::shared_ptr<const CountedTransactions> m_countedElsewhere;

    QString m_unreadable; ///< Why the server cannot serve the position reached, if it has said so.
    LogPosition m_unreadableAt;
    int m_unreadableAttempts = 0;
};

} // namespace joinwatch
