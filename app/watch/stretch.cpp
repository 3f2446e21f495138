#include "app/watch/stretch.h"

#include "app/binlog/batch.h"

namespace joinwatch {
namespace {

constexpr qint64 bytesPerMetering = 1'000'000;
/// Ten times the source limit, so that a look-back still ends, and under a tenth of one of the server's cores.
constexpr qint64 bytesPerMsWhenBusy = 20'000;
/// Where sessions can set the time, one transaction alone is not trusted to date a place in the middle of a file.
constexpr int witnessesOfTime = 4;

} // namespace

Stretch::Stretch(Server &server, Compression compression, const QString &file, LogPosition from, LogPosition until,
                 Meter meter)
    : m_server(server)
    , m_stream(server.open(compression), file, from.offset, BinlogStream::AtEnd::HangUp)
    , m_from(from)
    , m_until(until)
    , m_meter(std::move(meter))
    , m_reached(from)
{}

std::optional<Stretch::Start> Stretch::findStart(const Unwanted &unwanted)
{
    // Wherever a stream starts, it first sends the event that opens the file.
    const LogEvent *event = next();
    if (!event) {
        return std::nullopt;
    }
    const bool isFileStart = m_from.offset == firstEventOffset;
    Start start{{m_from, std::max(event->time, unwanted.before - Seconds(1))}};
    if (isFileStart && event->time >= unwanted.before && !unwanted.counted) {
        m_held = event;
        return start;
    }

    const PreciseTime latestPlausible = m_server.now() + clockTolerance;
    bool isDated = isFileStart;
    int witnesses = 0;
    for (TransactionStarts starts; event && (isDated || event->start < unwanted.searchedFrom); event = next()) {
        const std::optional<TransactionStart> transaction = starts.find(*event);
        if (!transaction) {
            continue;
        }
        const Time time = transaction->time <= latestPlausible ? transaction->time : start.landmark.second;
        const bool isCounted = unwanted.counted && unwanted.counted->contains(*transaction);
        start.isAfterCounted |= isCounted;
        start.isByTime |= isCounted && !unwanted.counted->isSureOf(*transaction);
        if (!isDated) {
            isDated = transaction->hasCommitTime || ++witnesses == witnessesOfTime;
            start.landmark.second = std::max(start.landmark.second, time);
        }
        if (isDated && !isCounted && time >= unwanted.before) {
            const bool followsHeader = isFileStart && start.landmark.position == m_from;
            start.landmark.position = followsHeader ? m_from : transaction->position;
            m_held = event;
            return start;
        }
        start.landmark.position = m_until;
    }
    start.holdsNothing = true;
    // Too few witnesses say little, unless what they say is that nothing here is wanted.
    const bool isAllUnwanted = !event && (isDated || start.isAfterCounted);
    return isAllUnwanted && !m_hasEndedEarly ? std::optional(start) : std::nullopt;
}

const LogEvent *Stretch::next()
{
    if (m_held) {
        return std::exchange(m_held, nullptr);
    }
    if (m_reached >= m_until || m_hasEndedEarly) {
        return nullptr;
    }
    const LogEvent &event = m_stream.require();
    m_reached = event.end;
    m_unmeteredBytes += event.size;
    if (m_unmeteredBytes >= bytesPerMetering || m_reached >= m_until) [[unlikely]] {
        meter(event.time);
    }
    return &event;
}

void Stretch::meter(Time reached)
{
    if (m_server.isBusy()) {
        const auto due =
            m_lastMetered + Milliseconds(std::min(m_unmeteredBytes, 4 * bytesPerMetering) / bytesPerMsWhenBusy);
        m_server.sleep(std::chrono::ceil<Milliseconds>(due - std::chrono::steady_clock::now()));
    }
    m_lastMetered = std::chrono::steady_clock::now();
    m_hasEndedEarly = !m_meter(std::exchange(m_unmeteredBytes, 0), reached) && m_reached < m_until;
}

} // namespace joinwatch
