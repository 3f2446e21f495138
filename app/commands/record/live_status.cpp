#include "app/commands/record/live_status.h"

#include "app/recording/dump.h"

namespace joinwatch {

using namespace std::chrono_literals;

LiveStatus::LiveStatus(const Pipeline &pipeline, Listener listener)
    : m_observation(pipeline)
    , m_listener(std::move(listener))
{
    QObject::connect(&m_timer, &QTimer::timeout, [this] { judge(); });
    m_timer.start(2s);
}

void LiveStatus::judge()
{
    forgetOldHistory();
    const PreciseTime now = m_observation.serverNow(localNow());
    const Time end = secondOf(now) + 1s;
    m_listener(m_observation, analyse(m_observation, {end - 1h, end}, now));
}

/// A service runs for months, and a day is enough to model the backlog.
void LiveStatus::forgetOldHistory()
{
    const TimeRange extent = m_observation.timeline.extent();
    if (extent.length() > 36h) {
        Observation recent(m_observation.pipeline);
        dumpRange(m_observation, {extent.to - 24h, extent.to + 1h},
                  [&](const Update &update) { recent.apply(update); });
        m_observation = std::move(recent);
    }
}

} // namespace joinwatch
