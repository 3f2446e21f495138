#pragma once

#include "app/commands/invocation.h"
#include "app/commands/record/condition_log.h"
#include "app/commands/record/webhook_sender.h"

namespace joinwatch {

/// Where a recorder tells the status: its log, and the metrics file and the webhook if they were asked for.
class StatusOutputs
{
public:
    /// Throws Error when either of those cannot work.
    StatusOutputs(const Invocation &invocation, const Pipeline &pipeline);

    void tell(const Observation &observation, const Analysis &analysis);
    /// Says on stderr what has not been told, and gives whether all has.
    bool finish() const;

private:
    void writeMetrics(const Observation &observation, const Analysis &analysis);

    QString m_metricsPath;
    ConditionLog m_metricsLog;
    std::optional<Status> m_logged;
    AlertGate m_gate;
    std::optional<WebhookSender> m_webhook;
};

} // namespace joinwatch
