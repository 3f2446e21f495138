#include "app/plan/gentle_reader.h"

#include "app/mysql/server_state.h"

#include <condition_variable>
#include <mutex>

namespace joinwatch {
namespace {

/// The query after it fails if the thread was interrupted.
void sleepUnlessInterrupted(Milliseconds duration)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, mysqlInterruption(), duration, [] { return false; });
}

} // namespace

GentleReader::GentleReader(Connection &connection)
    : m_connection(connection)
    , m_pacer(Pacer::Urgency::Awaited, std::bind_front(isServerBusy, std::ref(connection)), sleepUnlessInterrupted)
{}

void GentleReader::runPiece(ChunkSize &size, size_t least, const Piece &piece)
{
    do {
        m_pacer.rest(m_lastPiece.work);
        m_lastPiece = tryPiece(size, least, std::bind_front(trafficOf, std::cref(m_connection)), piece);
    } while (!m_lastPiece.isDone);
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
            return rows;
        });
        ranges.advance();
    } while (use(ranges.isDone() ? 1 : walked / std::max(walked + 1, static_cast<double>(ranges.table().estimatedRows)))
             && !ranges.isDone());
}

} // namespace joinwatch
