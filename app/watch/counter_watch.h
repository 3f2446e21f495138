#pragma once

#include "app/watch/live_watch.h"
#include "app/watch/roster.h"

namespace joinwatch {

/// Why performance_schema cannot count rows here; empty if it can.
QString counterObstacle(Connection &connection, const ServerSettings &settings);

/// Estimates changes from performance_schema's row counters, and triggered writes from the mean N.
class CounterWatch : public LiveWatch
{
public:
    /// `reason` says why the binlog is not used, and what would make the counts exact.
    CounterWatch(Roster &roster, HealthBoard &health, const Watch &watch, const QString &reason);

    void run(const std::atomic<bool> &finishNow) override;
    void abandon(const Cause &cause) override;

private:
    struct Counter
    {
        int table;
        TableCounts rows;
    };
    using Counters = std::map<std::pair<QByteArray, QByteArray>, Counter>;

    struct Part
    {
        WatchedPipeline *pipeline = nullptr;
        std::optional<Counters> last;
        std::vector<double> unreportedDocuments; ///< By table: the fractions that rounding has left.
    };

    void add(Cohort &cohort);
    void followRoster();
    static Counters readCounters(Connection &connection, const Part &part);
    void report(Part &part, const Counters &counters, TimeRange range) const;

    Roster &m_roster;
    Server &m_server;
    HealthBoard &m_health;
    const std::optional<Time> m_end;
    const Cause m_cause;
    Time m_lastPoll;
    std::vector<Part> m_parts;
};

} // namespace joinwatch
