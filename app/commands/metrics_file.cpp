#include "app/commands/metrics_file.h"

#include "app/files.h"
#include "app/recording/dump.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "models/report/report.h"

namespace joinwatch {

using namespace std::chrono_literals;

MetricsFile::MetricsFile(QString path, const Pipeline &pipeline)
    : m_path(std::move(path))
    , m_observation(pipeline)
    , m_log(Text::tr("The metrics file is current again."))
{
    write();
    QObject::connect(&m_timer, &QTimer::timeout, [this] { refresh(); });
    m_timer.start(2s);
}

bool MetricsFile::refresh()
{
    forgetOldHistory();
    try {
        write();
        m_log.note({});
    } catch (const Error &error) {
        m_log.note(error.message());
    }
    return m_log.problem().isEmpty();
}

void MetricsFile::write() const
{
    const PreciseTime now = m_observation.serverNow(localNow());
    const Time end = secondOf(now) + 1s;
    replaceFile(m_path, prometheusReport(m_observation, analyse(m_observation, {end - 1h, end}, now)));
}

/// A service runs for months, and a day is enough to model the backlog.
void MetricsFile::forgetOldHistory()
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
