#pragma once

#include "app/watch/log_counter.h"
#include "app/watch/log_map.h"

namespace joinwatch {

/// Counts stretches of history that arrive newest first, and traces N back to them from the present.
///
///     | third | second | first | traced, and not counted here ...
///                            origin                            present
///
/// Every call that can throw Error can be made again after it.
class HistoryCounter
{
public:
    struct Options
    {
        /// With more log than this after the origin, N is today's, and is marked so.
        qint64 mostTracedBytes = 0;
        bool waitsForAnswers = false;
    };

    HistoryCounter(Subscribers &subscribers, Options options, std::function<bool()> onTurn);

    /// Whether a stretch that ends there can be begun without finish() coming first.
    bool continuesAt(LogPosition end) const { return !m_counter || end == m_earliest; }
    /// The stretch lies between the two landmarks.
    void begin(const CountedSpan &stretch, const Landmark &start, const Landmark &end);
    /// The source starts at reached(). Returns whether the stretch is now read.
    bool read(std::unique_ptr<EventSource> source, LogCounter::Following following);
    Landmark reached() const { return m_counter->reachedInEarlier(); }
    /// Changes are held in memory until the log is traced up to their look-ups, so call this between stretches.
    void traceIfDue();
    /// Reads on to the present, and waits until N is settled.
    void finish();
    /// Publishes what there is, without the server.
    void abandon();

private:
    bool canTrace(const LogMap &map) const;

    Subscribers &m_subscribers;
    Server &m_server;
    const Options m_options;
    const std::function<bool()> m_onTurn;
    std::optional<LogCounter> m_counter;
    LogPosition m_earliest;
    std::optional<LogPosition> m_endOfOpenStretch;
    SteadyClock::time_point m_lastTraced;
    qint64 m_bytesAtLastTrace = 0;
};

} // namespace joinwatch
