#include "app/fanout/pacer.h"

#include "app/mysql/connection.h"

#include <utility>

namespace joinwatch {

Traffic trafficOf(const Connection &connection)
{
    return {connection.statementCount(), connection.roundTrip()};
}

PieceOutcome tryPiece(ChunkSize &size, size_t least, const std::function<Traffic()> &traffic, const Piece &piece)
{
    const Traffic before = traffic();
    const auto started = SteadyClock::now();
    size_t used = std::max(size.value(), least);
    bool isDone = false;
    try {
        used = piece(used);
        isDone = true;
    } catch (const MysqlError &error) {
        if (!error.ranTooLong() || used == least) {
            throw;
        }
    }
    const SteadyClock::duration took = SteadyClock::now() - started;
    // A connection that was opened anew meanwhile counts from zero.
    const qint64 statements = std::max<qint64>(traffic().statements - before.statements, 0);
    const auto network = std::min<SteadyClock::duration>(statements * before.roundTrip, took);
    size.adaptTo(used, took, network);
    return {isDone, took - network};
}

void Pacer::rest(SteadyClock::duration work)
{
    constexpr int backgroundRestPerWork = 2;
    constexpr int awaitedRestPerWork = 20;
    constexpr Milliseconds longestRest = Seconds(10);
    constexpr Milliseconds workBetweenLooks{200};
    constexpr Seconds lookInterval{2};

    const auto worked = std::chrono::round<Milliseconds>(work);
    if (m_urgency == Urgency::Background) {
        m_sleep(std::min(worked * backgroundRestPerWork, longestRest));
    }
    if (m_workSinceLook) {
        *m_workSinceLook += worked;
        if (*m_workSinceLook < workBetweenLooks) {
            return;
        }
    }
    const Milliseconds owed = std::exchange(m_workSinceLook, Milliseconds()).value_or(worked) * awaitedRestPerWork;
    if (m_urgency == Urgency::Background) {
        while (m_isServerBusy()) {
            m_sleep(lookInterval);
        }
    } else if (m_isServerBusy()) {
        m_sleep(std::min(owed, longestRest));
    }
}

} // namespace joinwatch
