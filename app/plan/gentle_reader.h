#pragma once

#include "app/fanout/index_walk.h"
#include "app/fanout/pacer.h"
#include "app/mysql/connection.h"

namespace joinwatch {

/// Runs a long job as short queries, and gives way to a busy server between them.
class GentleReader
{
public:
    explicit GentleReader(Connection &connection);

    Connection &connection() const { return m_connection; }

    /// Tries it until it is done, as tryPiece() says.
    void runPiece(ChunkSize &size, size_t least, const Piece &piece);
    /// Calls `read` with the condition of each range, and then `use` with the share of the table that is done, until
    /// that gives false.
    void walk(IndexWalk &ranges, const std::function<void(const QByteArray &range)> &read,
              const std::function<bool(double share)> &use);

private:
    Connection &m_connection;
    Pacer m_pacer;
    PieceOutcome m_lastPiece;
};

} // namespace joinwatch
