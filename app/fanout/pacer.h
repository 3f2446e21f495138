#pragma once

#include "app/fanout/pacing.h"

#include <functional>
#include <optional>

namespace joinwatch {

class Connection;

/// What a connection has done so far, which tells the server's part of a time from the network's.
struct Traffic
{
    qint64 statements = 0;
    std::chrono::microseconds roundTrip{};
};

Traffic trafficOf(const Connection &connection);

struct PieceOutcome
{
    bool isDone = false;          ///< Otherwise it ran too long, and the next try will be smaller.
    SteadyClock::duration work{}; ///< Without the waits for the network.
};

/// Does at most so much of a job, and returns how much that was. It must keep nothing if it throws.
using Piece = std::function<size_t(size_t most)>;

/// Runs one piece at the size that `size` has learnt, and teaches it the time that this took. A piece that runs too
/// long though its size is down to `least` throws MysqlError.
PieceOutcome tryPiece(ChunkSize &size, size_t least, const std::function<Traffic()> &traffic, const Piece &piece);

/// The rests between the pieces of a long job, which keep it from burdening the server. For one thread.
class Pacer
{
public:
    enum class Urgency {
        Background, ///< Rests twice as long as it works, and stands still while the server is busy.
        Awaited,    ///< Someone waits for its answer, so it rests only while the server is busy.
    };

    /// `sleep` ends the job by throwing.
    Pacer(Urgency urgency, std::function<bool()> isServerBusy, std::function<void(Milliseconds)> sleep)
        : m_urgency(urgency)
        , m_isServerBusy(std::move(isServerBusy))
        , m_sleep(std::move(sleep))
    {}

    /// Before each piece, with the work of the one before. So a server that slows down gets longer rests.
    void rest(SteadyClock::duration work);

private:
    Urgency m_urgency;
    std::function<bool()> m_isServerBusy;
    std::function<void(Milliseconds)> m_sleep;
    std::optional<Milliseconds> m_workSinceLook; ///< At whether the server is busy. Unset before the first.
};

} // namespace joinwatch
