#include "app/commands/record/status_outputs.h"

#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"

namespace joinwatch {

StatusOutputs::StatusOutputs(const Invocation &invocation, const QStringList &pipelineNames)
    : m_pipelineNames(pipelineNames)
    , m_metricsPath(invocation.metricsFile)
    , m_metricsLog(Text::tr("The metrics file is current again."))
{
    if (!invocation.webhookVariable.isEmpty()) {
        m_webhook.emplace(webhookFrom(invocation.webhookVariable, invocation.webhookFormat));
    }
    if (!m_metricsPath.isEmpty()) {
        replaceFile(m_metricsPath, takeMetrics());
    }
}

void StatusOutputs::post(Alert alert)
{
    if (m_webhook) {
        m_webhook->post(std::move(alert));
    }
}

void StatusOutputs::addMetrics(const Observation &observation, const Analysis &analysis)
{
    if (!m_metricsPath.isEmpty()) {
        m_metrics.add(observation, analysis);
    }
}

QByteArray StatusOutputs::takeMetrics()
{
    for (const QString &name : m_pipelineNames) {
        m_metrics.addUnknownUnlessAdded(name, secondOf(localNow()));
    }
    return std::exchange(m_metrics, {}).text();
}

void StatusOutputs::writeMetrics()
{
    if (m_metricsPath.isEmpty()) {
        return;
    }
    try {
        replaceFile(m_metricsPath, takeMetrics());
        m_metricsLog.note({});
    } catch (const Error &error) {
        m_metricsLog.note(error.message());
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

} // namespace joinwatch
