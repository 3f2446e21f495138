#pragma once

#include "app/mysql/join_plan.h"
#include "models/timeline/samples.h"

namespace joinwatch {

/// By table: when InnoDB last committed a change to it. Empty where that is not known.
using LastWrites = std::vector<std::optional<Time>>;

LastWrites readLastWrites(Connection &connection, const JoinPlan &plan);

struct UnloggedEffect
{
    Quality quality = Quality::Incomplete;
    QString cause;
    bool mayMoveFanout = false;
};

UnloggedEffect effectOfUnloggedWrite(const JoinPlan &plan, int table);

/// Finds writes that bypassed the binlog, as with sql_log_bin = 0: InnoDB saw one later than the log's last.
class UnloggedWrites
{
public:
    struct Found
    {
        int table;
        Time time;
    };

    /// Writes up to this time may have been logged before reading began.
    void startAt(PreciseTime time, size_t tableCount) { m_lastLogged.assign(tableCount, time); }
    void noteLogged(int table, PreciseTime visible)
    {
        m_lastLogged[table] = std::max(m_lastLogged[table], visible + Seconds(1));
    }
    /// The reader must be past all that the server had logged when it was asked. Finds each write once.
    std::vector<Found> find(const LastWrites &lastWrites);

private:
    std::vector<PreciseTime> m_lastLogged;
};

} // namespace joinwatch
