#pragma once

#include "app/commands/condition_log.h"
#include "models/timeline/observation.h"

#include <QTimer>

namespace joinwatch {

/// Keeps a Prometheus text file current with the analysis of the last hour.
class MetricsFile
{
public:
    /// Throws Error when the file cannot be written.
    MetricsFile(QString path, const Pipeline &pipeline);

    void apply(const Update &update) { m_observation.apply(update); }

    /// Whether it could be written.
    bool refresh();

private:
    void write() const;
    void forgetOldHistory();

    QString m_path;
    Observation m_observation;
    QTimer m_timer;
    ConditionLog m_log;
};

} // namespace joinwatch
