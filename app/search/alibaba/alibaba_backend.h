#pragma once

#include "app/search/alibaba/alibaba_client.h"
#include "app/search/alibaba/alibaba_documents.h"
#include "app/search/alibaba/cloud_monitor.h"
#include "app/search/alibaba/standstill.h"
#include "app/search/backoff.h"

#include <QDeadlineTimer>

namespace joinwatch::alibaba {

/// Reads an Alibaba Cloud application's state and size, and CloudMonitor's figures for it.
/// Calls are metered, so it makes them only as often as the metrics change. Only the probe runs in every round.
class Backend : public SearchBackend
{
public:
    Backend(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, SecretProvider keychain,
            const std::stop_token &stop);

    void poll(SearchReport &report, std::optional<PreciseTime> finishedAt) override;
    void coverHistory(Time from) override;
    compare::DocumentIndex &documents() override;
    FreshnessProbe::Budget budget() const override;
    int documentsToLearnFrom() const override { return 100; }

private:
    /// A call that has a permission and a quota of its own, and so fails alone.
    struct SideCall
    {
        QDeadlineTimer due{0};
        Backoff backoff;
        std::optional<SearchError> problem;
    };

    void runIfDue(SideCall &call, const std::function<void()> &read);
    void readApplication(SearchReport &report);
    void readSchema(SearchReport &report);
    void readStatistics(SearchReport &report);
    Cause whyWritesAreRefused() const;
    void reportRefusal(SearchReport &report);

    Pipeline m_pipeline;
    const ServerClock &m_clock;
    Client m_client;
    CloudMonitor m_metrics;
    Documents m_documents{m_client};

    Application m_application;
    QDeadlineTimer m_applicationDue{0};
    SideCall m_schemaCall;
    SideCall m_statisticsCall;
    SideCall m_metricsCall;
    bool m_isOverQuota = false;
    Standstill m_standstill;
    std::optional<Event> m_lastRefusalEvent;
};

} // namespace joinwatch::alibaba
