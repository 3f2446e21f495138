#include "app/commands/record/status_outputs.h"

#include "app/files.h"
#include "models/core/error.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/report/report.h"

namespace joinwatch {

StatusOutputs::StatusOutputs(const Invocation &invocation, const Pipeline &pipeline)
    : m_metricsPath(invocation.metricsFile)
    , m_metricsLog(Text::tr("The metrics file is current again."))
{
    if (!invocation.webhookVariable.isEmpty()) {
        m_webhook.emplace(webhookFrom(invocation.webhookVariable, invocation.webhookFormat));
    }
    if (!m_metricsPath.isEmpty()) {
        const Observation nothingYet(pipeline);
        const Time now = secondOf(localNow());
        replaceFile(m_metricsPath, prometheusReport(nothingYet, analyse(nothingYet, {now - Seconds(1), now}, now)));
    }
}

void StatusOutputs::tell(const Observation &observation, const Analysis &analysis)
{
    if (!m_metricsPath.isEmpty()) {
        writeMetrics(observation, analysis);
    }
    // While history is read, the status passes through states that are no news. A failure is not one of them.
    const bool isStarting = observation.lookBack.running && analysis.problem.isEmpty();
    if (isStarting && analysis.status != Status::Critical) {
        return;
    }
    const Verdict &verdict = analysis.verdict;
    if (std::exchange(m_logged, analysis.status) != analysis.status) {
        printMessage(Text::tr("%1: %2").arg(labelOf(analysis.status),
                                            joinSentences({verdict.headline, verdict.detail, verdict.action})));
    }
    const Time now = secondOf(localNow());
    if (const std::optional<Status> previous = m_gate.follow(analysis.status, verdict.diagnosis, now);
        previous && m_webhook) {
        m_webhook->post(alertOf(observation, analysis, *previous, now));
    }
}

bool StatusOutputs::finish() const
{
    const bool hasUndelivered = m_webhook && m_webhook->hasUndelivered();
    if (hasUndelivered) {
        printMessage(Text::tr("The last alert has not reached the webhook."));
    }
    return m_metricsLog.problem().isEmpty() && !hasUndelivered;
}

void StatusOutputs::writeMetrics(const Observation &observation, const Analysis &analysis)
{
    try {
        replaceFile(m_metricsPath, prometheusReport(observation, analysis));
        m_metricsLog.note({});
    } catch (const Error &error) {
        m_metricsLog.note(error.message());
    }
}

} // namespace joinwatch
