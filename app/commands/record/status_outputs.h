#pragma once

#include "app/commands/invocation.h"
#include "app/commands/record/condition_log.h"
#include "app/commands/record/webhook_sender.h"
#include "models/report/metrics.h"

namespace joinwatch {

/// Where a recorder tells the status of all its pipelines besides its log: the metrics file and the webhook, if they
/// were asked for.
class StatusOutputs
{
public:
    /// Throws Error when either of those cannot work.
    StatusOutputs(const Invocation &invocation, const QStringList &pipelineNames);

    /// Whether a program or a person waits for the status, and not only the log.
    bool areAwaited() const { return !m_metricsPath.isEmpty() || m_webhook; }
    void post(Alert alert);
    void addMetrics(const Observation &observation, const Analysis &analysis);
    /// Replaces the file with what has been added since the last call. Any other pipeline's status is unknown.
    void writeMetrics();
    /// Says on stderr what has not been told, and gives whether all has.
    bool finish() const;

private:
    QByteArray takeMetrics();

    QStringList m_pipelineNames;
    QString m_metricsPath;
    Metrics m_metrics;
    ConditionLog m_metricsLog;
    std::optional<WebhookSender> m_webhook;
};

} // namespace joinwatch
