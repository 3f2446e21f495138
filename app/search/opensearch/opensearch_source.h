#pragma once

#include "app/search/opensearch/index_stats.h"
#include "app/search/opensearch/opensearch_client.h"
#include "app/search/opensearch/opensearch_finder.h"
#include "app/search/search_source.h"

#include <QDeadlineTimer>

namespace joinwatch::opensearch {

/// Reads an opensearch.org index's statistics once a second.
class OpenSearchSource : public SearchSource
{
    Q_OBJECT

public:
    OpenSearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, SecretProvider secret);

protected:
    void poll(const OnDone &onDone, const OnFailure &onFailure) override;
    DocumentFinder &finder() override { return m_finder; }
    void cancel() override { m_client.cancel(); }

private:
    /// The reading up to which writes have been reported.
    struct Baseline
    {
        IndexStats stats;
        Time second;
        Milliseconds clockOffset;
    };

    /// A server that keeps its statistics to itself may still be searched, and so have its freshness measured.
    void checkSearchable(const OnDone &onDone, const OnFailure &onFailure);
    void account(IndexStats stats);
    void noteOtherIndices(const IndexStats &stats);

    QString m_index;
    Client m_client;
    Finder m_finder{m_client};
    std::optional<Baseline> m_baseline;
    bool m_hasDelivered = false;
    std::optional<SearchError> m_whyNoStatistics;
    QDeadlineTimer m_statisticsDue{0};
};

} // namespace joinwatch::opensearch
