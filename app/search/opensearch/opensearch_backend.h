#pragma once

#include "app/search/opensearch/index_stats.h"
#include "app/search/opensearch/opensearch_client.h"
#include "app/search/opensearch/opensearch_documents.h"
#include "app/search/search_backend.h"

#include <QDeadlineTimer>

namespace joinwatch::opensearch {

/// Reads an index's statistics once a second.
class Backend : public SearchBackend
{
public:
    Backend(const SearchSettings &settings, const ServerClock &clock, SecretProvider secret,
            const std::stop_token &stop);

    void poll(SearchReport &report, std::optional<PreciseTime> finishedAt) override;
    compare::DocumentIndex &documents() override { return m_documents; }
    FreshnessProbe::Budget budget() const override { return {}; }
    int documentsToLearnFrom() const override { return 300; }

private:
    /// The reading up to which writes have been reported.
    struct Baseline
    {
        IndexStats stats;
        Time second;
        Milliseconds clockOffset;
    };

    /// Unset where the server has no statistics, or keeps them to itself.
    std::optional<IndexStats> readStatistics();
    /// Such a server may still be searched, and so have its freshness measured.
    void checkSearchable(SearchReport &report);
    /// An index that nobody searches is not refreshed, and its statistics miss all that was loaded. This wakes it.
    std::optional<qint64> countBySearching();
    void reportWrites(IndexStats stats, SearchReport &report, std::optional<PreciseTime> finishedAt);
    Cause indexChangeTo(const IndexStats &stats) const;
    void readRefreshInterval(SearchReport &report);

    QString m_index;
    const ServerClock &m_clock;
    Client m_client;
    Documents m_documents{m_client};
    std::optional<Baseline> m_baseline;
    bool m_hasDelivered = false;
    std::optional<SearchError> m_whyNoStatistics;
    QDeadlineTimer m_statisticsDue{0};
    QDeadlineTimer m_settingsDue{0};
};

} // namespace joinwatch::opensearch
