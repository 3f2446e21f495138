#include "app/search/opensearch/opensearch_source.h"

namespace joinwatch::opensearch {
namespace {

constexpr Seconds statisticsRetry{30};

QString indexNamesIn(const IndexStats &stats)
{
    constexpr qsizetype mostNames = 5;
    QStringList names;
    for (const auto &[uuid, name] : stats.indices) {
        names.append(name);
    }
    names.sort();
    if (names.size() > mostNames) {
        names = names.last(mostNames);
        names.prepend(QStringLiteral("…"));
    }
    return names.join(QStringLiteral(", "));
}

} // namespace

OpenSearchSource::OpenSearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                                   SecretProvider secret)
    : SearchSource(pipeline, watch, clock, Seconds(1))
    , m_index(pipeline.search->index)
    , m_client(*pipeline.search, std::move(secret), this)
{}

void OpenSearchSource::poll(const OnDone &onDone, const OnFailure &onFailure)
{
    const auto onStats = [this, onDone](const QJsonObject &reply) {
        account(parseIndexStats(reply));
        setProblem(std::nullopt);
        health().lastReply = clock().now();
        onDone();
    };
    const auto onNoStats = [this, onDone, onFailure](const SearchError &error) {
        if (error.kind == SearchError::Kind::Rejected || error.kind == SearchError::Kind::Denied) {
            m_statisticsDue.setRemainingTime(statisticsRetry);
            m_whyNoStatistics = error;
            checkSearchable(onDone, onFailure);
        } else {
            onFailure(error);
        }
    };
    if (m_statisticsDue.hasExpired()) {
        m_client.call(indexStatsAction(), {}, onStats, onNoStats);
    } else {
        checkSearchable(onDone, onFailure);
    }
}

void OpenSearchSource::checkSearchable(const OnDone &onDone, const OnFailure &onFailure)
{
    health().documents.reset();
    health().bytes.reset();
    const auto onAnswer = [this, onDone](const QJsonObject &reply) {
        if (!reply.contains(u"fields")) {
            throw SearchError(*m_whyNoStatistics);
        }
        setProblem(m_whyNoStatistics);
        health().lastReply = clock().now();
        onDone();
    };
    const auto onNoAnswer = [this, onFailure](const SearchError &error) {
        const bool wasSearchable = health().link == Link::Live && !health().problem.isEmpty();
        m_statisticsDue.setRemainingTime(0);
        onFailure(wasSearchable ? error : *m_whyNoStatistics);
    };
    m_client.call("_field_caps?fields=_id", {}, onAnswer, onNoAnswer);
}

void OpenSearchSource::account(IndexStats stats)
{
    const Milliseconds offset = clock().offset();
    const Time second = secondOf(finishedAt().value_or(clock().now()));
    const std::optional<DeliverySample> writes = m_baseline ? writesBetween(m_baseline->stats, stats) : std::nullopt;
    health().documents = stats.documents;
    health().bytes = stats.bytes;

    if (writes) {
        // The MySQL side sets the clock once it has connected, which must not stretch or fold the range.
        const Seconds clockStep = std::chrono::round<Seconds>(offset - m_baseline->clockOffset);
        TimeRange range{m_baseline->second + clockStep, second};
        if (range.isEmpty()) {
            if (!finishedAt() || !m_hasDelivered) {
                return; // No second has ended since the baseline, so these writes wait for the next poll.
            }
            range.from = second - Seconds(1);
        }
        report().deliveries.push_back({range, writes->delivered, writes->noOps});
    } else if (m_baseline) {
        noteOtherIndices(stats);
    }
    m_hasDelivered = writes.has_value();
    m_baseline = {std::move(stats), second, offset};
}

void OpenSearchSource::noteOtherIndices(const IndexStats &stats)
{
    const QString before = indexNamesIn(m_baseline->stats);
    const QString after = indexNamesIn(stats);
    if (before != after) {
        indexChanged(tr("%1 moved from %2 to %3.").arg(m_index, before, after));
    } else {
        indexChanged(tr("The index behind %1 was created again, restored or recovered.").arg(m_index));
    }
}

} // namespace joinwatch::opensearch
