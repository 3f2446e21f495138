#include "app/commands/record/live_status.h"

#include "app/recording/dump.h"

namespace joinwatch {

using namespace std::chrono_literals;

Analysis LiveStatus::judge(PreciseTime localTime, Masking masking)
{
    const PreciseTime now = m_observation.serverNow(localTime);
    const Time end = secondOf(now) + 1s;
    Analysis analysis = analyse(m_observation, {end - 1h, end}, now, QTimeZone::utc(), masking);
    forgetOldHistory(analysis.status == Status::Ok && !m_observation.lookBack.running);
    return analysis;
}

/// A service runs for months. A day is enough to model a backlog, and without one the hour that is judged will do.
void LiveStatus::forgetOldHistory(bool isCalm)
{
    const std::chrono::minutes kept = isCalm ? 80min : 24h;
    const TimeRange extent = m_observation.timeline.extent();
    if (extent.length() > kept * 3 / 2) {
        Observation recent(m_observation.pipeline);
        dumpRange(m_observation, {extent.to - kept, extent.to + 1h},
                  [&](const Update &update) { recent.apply(update); });
        m_observation = std::move(recent);
    }
}

} // namespace joinwatch
