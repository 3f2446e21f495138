#include "app/search/alibaba/alibaba_backend.h"

#include "app/mysql/catalog.h"
#include "models/causes/search_cause.h"

namespace joinwatch::alibaba {
namespace {

/// The tables and sources of the application whose changes the pipeline does not count.
QStringList partsLeftOut(const Schema &schema, const Pipeline &pipeline)
{
    const auto isNamed = [&pipeline](const Schema::DataSource &source) {
        for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
            const TablePattern pattern = pipeline.patternOf(role);
            if (source.isMysql() && matchesPattern(pattern, source.database, source.table, Qt::CaseInsensitive)) {
                return true;
            }
        }
        return false;
    };
    QString watchedInstance;
    QStringList parts;
    for (const Schema::Table &table : schema.tables) {
        if (table.sources.empty()) {
            parts.append(table.name);
        }
        for (const Schema::DataSource &source : table.sources) {
            if (!isNamed(source)) {
                parts.append(source.isMysql() ? source.database + u'.' + source.table : table.name);
                continue;
            }
            // A pipeline watches one server, so tables of the same name on a second one are not counted.
            watchedInstance = watchedInstance.isEmpty() ? source.instanceId : watchedInstance;
            if (source.instanceId != watchedInstance) {
                parts.append(QStringLiteral("%1.%2 (%3)").arg(source.database, source.table, source.instanceId));
            }
        }
    }
    parts.removeDuplicates();
    return parts;
}

} // namespace

Backend::Backend(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, SecretProvider keychain,
                 const std::stop_token &stop)
    : m_pipeline(pipeline)
    , m_clock(clock)
    , m_client(*pipeline.search, std::move(keychain), stop)
    , m_metrics(m_client, watch)
{}

FreshnessProbe::Budget Backend::budget() const
{
    // The ids of a look must fit one query clause.
    return {.period = Seconds(5), .looksPerRound = 6, .looksAtTheEnd = 12, .changesPerLook = 12};
}

compare::DocumentIndex &Backend::documents()
{
    if (m_schemaCall.problem) {
        throw SearchError(*m_schemaCall.problem);
    }
    return m_documents;
}

void Backend::poll(SearchReport &report, std::optional<PreciseTime> /*finishedAt*/)
{
    if (m_applicationDue.hasExpired()) {
        readApplication(report);
    }
    runIfDue(m_statisticsCall, [&] { readStatistics(report); });
    reportRefusal(report);
    runIfDue(m_metricsCall, [&] {
        report.metrics.clear();
        m_metrics.read(m_application, report.update);
        report.metrics = m_metrics.latest();
    });
    runIfDue(m_schemaCall, [&] { readSchema(report); });
    if (!m_schemaCall.problem) {
        m_schemaCall.due = QDeadlineTimer::Forever; // Another schema makes another version.
    }

    report.health.bytes = m_metrics.indexBytes();
    report.health.refreshInterval = Seconds(1);
    report.setProblem(m_metricsCall.problem      ? m_metricsCall.problem
                      : m_statisticsCall.problem ? m_statisticsCall.problem
                                                 : m_schemaCall.problem);
}

void Backend::runIfDue(SideCall &call, const std::function<void()> &read)
{
    if (!call.due.hasExpired()) {
        return;
    }
    try {
        read();
        call = {.due = QDeadlineTimer(m_metrics.period())};
    } catch (const Error &error) {
        call.problem = asSearchError(error);
        call.problem->kind =
            SearchError::Kind::Throttled; // Failed calls may be metered too, so each earns the long rest.
        call.due.setRemainingTime(call.backoff.after(*call.problem));
    }
}

void Backend::readApplication(SearchReport &report)
{
    const Application before = std::exchange(m_application, fetchApplication(m_client));
    if (!before.versionId.isEmpty() && before.versionId != m_application.versionId) {
        const Cause cause(SearchCause::VersionSwitched,
                          {m_application.name, before.versionId, m_application.versionId});
        report.update.events.push_back({secondOf(m_clock.now()), EventKind::Index, cause});
        m_schemaCall = {};
        m_standstill = {};
    }
    report.health.instanceId = m_application.instanceId;
    report.health.versionId = m_application.versionId;
    report.health.lastReply = m_clock.now();
    m_applicationDue.setRemainingTime(m_metrics.period());
}

void Backend::readSchema(SearchReport &report)
{
    constexpr qsizetype mostParts = 8;
    const Schema schema = fetchSchema(m_client, m_application.versionId);
    m_documents.setSchema(schema);
    QStringList parts = partsLeftOut(schema, m_pipeline);
    if (parts.size() > mostParts) {
        parts = parts.first(mostParts) << QStringLiteral("…");
    }
    report.health.findings.clear();
    if (!parts.isEmpty()) {
        report.health.findings.push_back({SearchCause::PartLeftOut, {m_application.name, parts.join(u", ")}});
    }
}

void Backend::readStatistics(SearchReport &report)
{
    report.health.documents.reset();
    const Statistics statistics = fetchStatistics(m_client, m_application.versionId);
    report.health.documents = statistics.documents;
    m_isOverQuota = statistics.isOverQuota;
    if (const TimeRange still = m_standstill.take(secondOf(m_clock.now()), statistics.lastUpdated); !still.isEmpty()) {
        report.update.deliveries.push_back({.range = still});
    }
}

Cause Backend::whyWritesAreRefused() const
{
    if (m_application.status.compare(u"frozen", Qt::CaseInsensitive) == 0) {
        return {SearchCause::Frozen, {m_application.name}};
    }
    if (!m_application.lockMode.isEmpty() && m_application.lockMode.compare(u"Unlock", Qt::CaseInsensitive) != 0) {
        return {SearchCause::Locked, {m_application.name, m_application.lockMode}};
    }
    return m_isOverQuota ? Cause(SearchCause::OverQuota, {m_application.name}) : Cause();
}

/// The first event ends any refusal that an earlier run left in the recording.
void Backend::reportRefusal(SearchReport &report)
{
    const Time now = secondOf(m_clock.now());
    const Cause refusal = whyWritesAreRefused();
    const Event event = refusal.isEmpty()
                            ? Event{now, EventKind::WritesAccepted, {SearchCause::AcceptsWrites, {m_application.name}}}
                            : Event{now, EventKind::WritesRefused, refusal};
    if (!m_lastRefusalEvent || m_lastRefusalEvent->cause != event.cause
        || (!refusal.isEmpty() && now - m_lastRefusalEvent->time >= statesRepeatedAfter)) {
        m_lastRefusalEvent = event;
        report.update.events.push_back(event);
    }
}

void Backend::coverHistory(Time from)
{
    if (m_metrics.reachBackTo(from) && !m_metricsCall.problem) {
        m_metricsCall.due.setRemainingTime(0);
    }
}

} // namespace joinwatch::alibaba
