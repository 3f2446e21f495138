#pragma once

#include "models/core/time.h"

#include <optional>
#include <vector>

namespace joinwatch {

/// By table: when InnoDB last committed a change to it. Empty where that is not known.
using LastWrites = std::vector<std::optional<Time>>;

/// Finds writes that bypassed the binlog, as with sql_log_bin = 0: InnoDB saw one later than the log's last.
class UnloggedWrites
{
public:
    struct Found
    {
        int table;
        Time time;
    };

    explicit UnloggedWrites(size_t tableCount)
        : m_lastLogged(tableCount)
    {}

    /// Writes up to this time may have been logged before what has been read.
    void setSeenFrom(PreciseTime time) { m_seenFrom = time; }
    void noteLogged(int table, PreciseTime visible)
    {
        m_lastLogged[table] = std::max(m_lastLogged[table], visible + Seconds(1));
    }
    /// The reader must be past all that the server had logged when it was asked.
    void noteLastWrites(const LastWrites &lastWrites) { m_lastWrites = lastWrites.empty() ? m_lastWrites : lastWrites; }

    /// Finds each write once.
    std::vector<Found> find()
    {
        std::vector<Found> found;
        for (int table = 0; table < std::ssize(m_lastWrites); ++table) {
            const std::optional<Time> written = m_lastWrites[table];
            if (written && *written > std::max(m_lastLogged[table], m_seenFrom)) {
                m_lastLogged[table] = *written;
                found.push_back({table, *written});
            }
        }
        return found;
    }

private:
    PreciseTime m_seenFrom;
    std::vector<PreciseTime> m_lastLogged;
    LastWrites m_lastWrites;
};

} // namespace joinwatch
