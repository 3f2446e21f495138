#include "app/search/alibaba/alibaba_source.h"

#include "models/core/joining.h"

#include <QVariant>

namespace joinwatch::alibaba {
namespace {

constexpr Seconds probeInterval{5};

} // namespace

AlibabaSource::AlibabaSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                             SecretProvider keychain)
    : SearchSource(pipeline, watch, clock, probeInterval)
    , m_client(*pipeline.search, std::move(keychain), this)
    , m_metrics(m_client, watch)
{}

void AlibabaSource::poll(const OnDone &onDone, const OnFailure &onFailure)
{
    if (m_applicationDue.hasExpired()) {
        describeApplication([this, onDone] { readMetrics(onDone); }, onFailure);
    } else {
        readMetrics(onDone);
    }
}

void AlibabaSource::describeApplication(const OnDone &onDone, const OnFailure &onFailure)
{
    const auto onStatistics = [this, onDone](const QJsonObject &reply) {
        bool isCount = false;
        const qint64 documents = reply[u"result"][u"docCount"].toVariant().toLongLong(&isCount);
        health().documents = isCount && documents >= 0 ? std::optional(documents) : std::nullopt;
        health().lastReply = clock().now();
        m_applicationDue.setRemainingTime(m_metrics.period());
        onDone();
    };
    const auto onApplication = [=, this](const Application &application) {
        if (!m_application.versionId.isEmpty() && application.versionId != m_application.versionId) {
            indexChanged(tr("%1 switched from version %2 to %3.")
                             .arg(application.name, m_application.versionId, application.versionId));
        }
        m_application = application;
        m_finder.setVersion(application.versionId);
        health().instanceId = application.instanceId;
        health().versionId = application.versionId;
        const QStringList path{m_client.settings().app, QStringLiteral("apps"), application.versionId,
                               QStringLiteral("statistics")};
        m_client.manage("DescribeAppStatistics", path, {}, onStatistics, onFailure);
    };
    fetchApplication(m_client, onApplication, onFailure);
}

void AlibabaSource::readMetrics(const OnDone &onDone)
{
    if (!m_metricsDue.hasExpired()) {
        setProblem(m_metricsProblem);
        onDone();
        return;
    }
    // CloudMonitor has a policy and a quota of its own, so it fails alone.
    const auto conclude = [this, onDone](const std::optional<SearchError> &failure, Milliseconds rest) {
        m_metricsProblem = failure;
        m_metricsDue.setRemainingTime(rest);
        setProblem(failure);
        health().bytes = m_metrics.indexBytes();
        onDone();
    };
    const auto onRead = [this, conclude] {
        m_metricsBackoff.reset();
        conclude(std::nullopt, m_metrics.period());
    };
    const OnFailure onFailure = [this, conclude](SearchError error) {
        error.kind = SearchError::Kind::Throttled; // Failed calls may be metered too, so each earns the long rest.
        conclude(error, m_metricsBackoff.after(error));
    };
    attempt([&] { m_metrics.read(m_application, report(), onRead, onFailure); }, onFailure);
}

void AlibabaSource::coverHistory(Time from)
{
    if (m_metrics.reachBackTo(from) && !m_metricsProblem) {
        m_metricsDue.setRemainingTime(0);
    }
}

void AlibabaSource::amendReasons(SearchHealth &health) const
{
    const auto amend = [this](QString &probeReason, Side side) {
        const QString metricReason = m_metrics.whyNoDelay(side);
        if (metricReason.isEmpty()) {
            probeReason.clear();
        } else if (!probeReason.isEmpty()) {
            probeReason = joinSentences({m_metricsProblem ? m_metricsProblem->message() : metricReason, probeReason});
        }
    };
    amend(health.primaryNotMeasured, Side::Primary);
    amend(health.secondaryNotMeasured, Side::Secondary);
}

} // namespace joinwatch::alibaba
