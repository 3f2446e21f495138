#include "app/search/opensearch/opensearch_backend.h"

#include "models/causes/search_cause.h"

#include <QRegularExpression>

namespace joinwatch::opensearch {
namespace {

constexpr Seconds statisticsRetry{30};
constexpr Seconds settingsLifetime{30};
constexpr Milliseconds defaultRefresh{1000};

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

/// Reads a setting such as "30s". Unset for "-1", which turns refreshes off.
std::optional<Milliseconds> intervalIn(const QString &setting)
{
    static const QRegularExpression form(QStringLiteral(R"(\A([0-9]{1,9})(ms|s|m|h|d)\z)"));
    static const QHash<QString, qint64> units{
        {"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}};
    if (setting.startsWith(u'-')) {
        return std::nullopt;
    }
    const QRegularExpressionMatch parts = form.match(setting);
    return parts.hasMatch() ? Milliseconds(parts.captured(1).toLongLong() * units[parts.captured(2)]) : defaultRefresh;
}

} // namespace

Backend::Backend(const SearchSettings &settings, const ServerClock &clock, SecretProvider secret,
                 const std::stop_token &stop)
    : m_index(settings.index)
    , m_clock(clock)
    , m_client(settings, std::move(secret), stop)
{}

void Backend::poll(SearchReport &report, std::optional<PreciseTime> finishedAt)
{
    if (std::optional<IndexStats> stats = readStatistics()) {
        reportWrites(std::move(*stats), report, finishedAt);
        report.setProblem(std::nullopt);
    } else {
        checkSearchable(report);
    }
    report.health.lastReply = m_clock.now();
    if (m_settingsDue.hasExpired()) {
        readRefreshInterval(report);
    }
}

std::optional<IndexStats> Backend::readStatistics()
{
    if (!m_statisticsDue.hasExpired()) {
        return std::nullopt;
    }
    try {
        return parseIndexStats(m_client.call(indexStatsAction()));
    } catch (const SearchError &error) {
        if (error.kind != SearchError::Kind::Rejected && error.kind != SearchError::Kind::Denied) {
            throw;
        }
        m_statisticsDue.setRemainingTime(statisticsRetry);
        m_whyNoStatistics = error;
        return std::nullopt;
    }
}

std::optional<qint64> Backend::countBySearching()
{
    try {
        const QJsonValue count = m_client.call("_count").value(u"count");
        return count.isDouble() ? std::optional(count.toInteger()) : std::nullopt;
    } catch (const SearchError &error) {
        if (error.kind != SearchError::Kind::Rejected && error.kind != SearchError::Kind::Denied) {
            throw;
        }
        return std::nullopt;
    }
}

void Backend::checkSearchable(SearchReport &report)
{
    report.health.documents.reset();
    report.health.bytes.reset();
    try {
        if (!m_client.call("_field_caps?fields=_id").contains(u"fields")) {
            throw SearchError(*m_whyNoStatistics);
        }
    } catch (const Error &) {
        m_statisticsDue.setRemainingTime(0);
        const bool wasSearchable = report.health.state == ConnectionState::Live && report.problem;
        if (wasSearchable) {
            throw;
        }
        throw SearchError(*m_whyNoStatistics);
    }
    report.setProblem(m_whyNoStatistics);
}

void Backend::reportWrites(IndexStats stats, SearchReport &report, std::optional<PreciseTime> finishedAt)
{
    const Milliseconds offset = m_clock.offset();
    const Time second = secondOf(finishedAt.value_or(m_clock.now()));
    const std::optional<DeliverySample> writes = m_baseline ? writesBetween(m_baseline->stats, stats) : std::nullopt;
    report.health.documents = stats.documents == 0 ? countBySearching().value_or(0) : stats.documents;
    report.health.bytes = stats.bytes;

    if (writes) {
        // The MySQL side sets the clock once it has connected, which must not stretch or fold the range.
        const Seconds clockStep = std::chrono::round<Seconds>(offset - m_baseline->clockOffset);
        TimeRange range{m_baseline->second + clockStep, second};
        if (range.isEmpty()) {
            if (!finishedAt || !m_hasDelivered) {
                return; // No second has ended since the baseline, so these writes wait for the next poll.
            }
            range.from = second - Seconds(1);
        }
        report.update.deliveries.push_back({range, writes->delivered, writes->noOps});
    } else if (m_baseline) {
        report.update.events.push_back({secondOf(m_clock.now()), EventKind::Index, indexChangeTo(stats)});
        m_settingsDue.setRemainingTime(0);
    }
    m_hasDelivered = writes.has_value();
    m_baseline = {std::move(stats), second, offset};
}

Cause Backend::indexChangeTo(const IndexStats &stats) const
{
    const QString before = indexNamesIn(m_baseline->stats);
    const QString after = indexNamesIn(stats);
    return before == after ? Cause(SearchCause::IndexRecreated, {m_index})
                           : Cause(SearchCause::AliasMoved, {m_index, before, after});
}

void Backend::readRefreshInterval(SearchReport &report)
{
    m_settingsDue.setRemainingTime(settingsLifetime);
    QJsonObject indices;
    try {
        indices = m_client.call("_settings/index.refresh_interval?flat_settings=true&include_defaults=true");
    } catch (const Error &error) {
        // It takes a permission of its own, and a server may log each refusal.
        if (asSearchError(error).kind == SearchError::Kind::Denied) {
            m_settingsDue.setRemainingTime(std::chrono::hours(1));
        }
        if (report.health.refreshInterval > Milliseconds::zero()) {
            return;
        }
    }
    report.whyUnseen = {};
    report.health.refreshInterval = indices.isEmpty() ? defaultRefresh : Milliseconds(1);
    for (auto index = indices.constBegin(); index != indices.constEnd(); ++index) {
        const QJsonValue settings = index.value();
        const QStringView name = u"index.refresh_interval";
        const std::optional<Milliseconds> interval =
            intervalIn(settings[u"settings"][name].toString(settings[u"defaults"][name].toString()));
        report.health.refreshInterval = std::max(report.health.refreshInterval, interval.value_or(defaultRefresh));
        if (!interval) {
            report.whyUnseen = {SearchCause::RefreshOff, {index.key()}};
        }
    }
}

} // namespace joinwatch::opensearch
