#include "app/plan/gentle_reader.h"

#include "app/mysql/server_state.h"

#include <condition_variable>
#include <mutex>

namespace joinwatch {

void GentleReader::giveWay()
{
    constexpr Milliseconds workBetweenLooks{200};
    constexpr int restPerWork = 20;
    if (m_workSinceRest < workBetweenLooks) {
        return;
    }
    const auto rest = std::min<SteadyClock::duration>(std::exchange(m_workSinceRest, {}) * restPerWork, Seconds(30));
    if (isServerBusy(m_connection)) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, mysqlInterruption(), rest, [] { return false; });
    }
}

void GentleReader::runPiece(ChunkSize &size, size_t least, const std::function<void(size_t)> &piece)
{
    for (bool isDone = false; !isDone;) {
        giveWay();
        const size_t used = std::max(size.value(), least);
        const qint64 statementsBefore = m_connection.statementCount();
        const auto started = SteadyClock::now();
        try {
            piece(used);
            isDone = true;
        } catch (const MysqlError &error) {
            if (!error.ranTooLong() || used == least) {
                throw;
            }
        }
        const auto took = SteadyClock::now() - started;
        size.adaptTo(used, took, (m_connection.statementCount() - statementsBefore) * m_connection.roundTrip());
        m_workSinceRest += took;
    }
}

void GentleReader::walk(IndexWalk &ranges, const std::function<void(const QByteArray &)> &read,
                        const std::function<bool(double)> &use)
{
    // A derived table costs each query the same however small its range, so ranges do not shrink without end.
    constexpr size_t fewestRows = 1000;
    ChunkSize size(10'000, 200'000);
    double walked = 0;
    do {
        runPiece(size, fewestRows, [&](size_t rows) {
            read(ranges.nextRange(m_connection, rows));
            walked += static_cast<double>(rows);
        });
        ranges.advance();
    } while (use(ranges.isDone() ? 1 : walked / std::max(walked + 1, static_cast<double>(ranges.table().estimatedRows)))
             && !ranges.isDone());
}

} // namespace joinwatch
