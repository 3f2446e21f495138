#pragma once

#include "app/watch/binlog_watch.h"

namespace joinwatch {

/// Why performance_schema cannot count rows here; empty if it can.
QString counterObstacle(Connection &connection, const ServerSettings &settings);

/// Estimates changes from performance_schema's row counters, and triggered writes from the mean N.
class CounterWatch : public LiveWatch
{
public:
    /// `reason` says why the binlog is not used, and what would make the counts exact.
    CounterWatch(WatchedServer &server, HealthBoard &health, const Watch &watch, const QString &reason);

    void run(const std::atomic<bool> &finishNow) override;
    void abandon(const QString &cause) override;

private:
    struct Counter
    {
        int table;
        TableCounts rows;
    };
    using Counters = std::map<std::pair<QByteArray, QByteArray>, Counter>;

    Counters readCounters(Connection &connection) const;
    void report(const Counters &counters, TimeRange range);

    WatchedServer &m_server;
    HealthBoard &m_health;
    const std::optional<Time> m_end;
    const QString m_cause;
    Time m_lastPoll;
    Counters m_last;
    std::vector<double> m_unreportedDocuments; ///< By table: the fractions that rounding has left.
};

} // namespace joinwatch
