#pragma once

#include "app/fanout/index_walk.h"
#include "app/fanout/pacing.h"
#include "app/mysql/connection.h"

namespace joinwatch {

/// Runs a long job as short queries, and gives way to a busy server between them.
class GentleReader
{
public:
    explicit GentleReader(Connection &connection)
        : m_connection(connection)
    {}

    Connection &connection() const { return m_connection; }

    /// Runs `piece` with the size that `size` has learned. One that runs too long is tried again smaller, so it must
    /// keep nothing until its last query is through. Throws once the size is down to `least`.
    void runPiece(ChunkSize &size, size_t least, const std::function<void(size_t size)> &piece);
    /// Calls `read` with the condition of each range, and then `use` with the share of the table that is done, until
    /// that gives false.
    void walk(IndexWalk &ranges, const std::function<void(const QByteArray &range)> &read,
              const std::function<bool(double share)> &use);

private:
    void giveWay();

    Connection &m_connection;
    SteadyClock::duration m_workSinceRest{};
};

} // namespace joinwatch
