#pragma once

#include "app/search/alibaba/alibaba_client.h"
#include "app/search/alibaba/alibaba_finder.h"
#include "app/search/alibaba/cloud_monitor.h"
#include "app/search/search_source.h"

#include <QDeadlineTimer>

namespace joinwatch::alibaba {

/// Reads an Alibaba Cloud application's ids and size, and CloudMonitor's figures for it.
/// Calls are metered, so it makes them only as often as the metrics change. Only the probe runs in every round.
class AlibabaSource : public SearchSource
{
    Q_OBJECT

public:
    AlibabaSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, SecretProvider keychain);

protected:
    void poll(const OnDone &onDone, const OnFailure &onFailure) override;
    DocumentFinder &finder() override { return m_finder; }
    void cancel() override { m_client.cancel(); }
    void coverHistory(Time from) override;
    void amendReasons(SearchHealth &health) const override;

private:
    void describeApplication(const OnDone &onDone, const OnFailure &onFailure);
    void readMetrics(const OnDone &onDone);

    Client m_client;
    CloudMonitor m_metrics;
    Finder m_finder{m_client};
    Application m_application;
    QDeadlineTimer m_applicationDue{0};
    QDeadlineTimer m_metricsDue{0};
    Backoff m_metricsBackoff;
    std::optional<SearchError> m_metricsProblem;
};

} // namespace joinwatch::alibaba
