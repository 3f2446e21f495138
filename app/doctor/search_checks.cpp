#include "app/doctor/checks.h"
#include "app/doctor/search_joins.h"
#include "app/search/search_backend.h"
#include "models/causes/search_cause.h"
#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch::doctor {
namespace {

Finding answerOf(const SearchSettings &search, const SearchHealth &health)
{
    const QString name = search.kind == SearchKind::Alibaba ? search.app : search.index;
    return {Level::Ok, Text::tr("Search"),
            health.documents ? Text::tr("%1 answers, and holds %2 documents.")
                                   .arg(name, formatExact(static_cast<double>(*health.documents)))
                             : Text::tr("%1 answers.").arg(name)};
}

Finding refusalOfWrites(const Cause &cause)
{
    return {Level::Problem, Text::tr("Search"), describe(cause),
            cause.is(SearchCause::OverQuota)
                ? Text::tr("It takes no more documents. Raise its storage quota in the OpenSearch console.")
                : Text::tr("It takes no writes. See in the OpenSearch console whether it has expired or has an "
                           "overdue payment.")};
}

Finding stateOf(const ServiceMetric &metric)
{
    const QString topic = Text::tr("Metric");
    if (!metric.isListed) {
        const QString text = Text::tr("CloudMonitor lists no metric like %1 in a known unit.").arg(metric.name);
        return metric.isDelay ? Finding{Level::Problem, topic, text,
                                        Text::tr("Alibaba Cloud's own figure for the delay is therefore unknown. To "
                                                 "measure it by searching, set under [search]:"),
                                        QStringLiteral("probe = true")}
                              : Finding{Level::Note, topic, text};
    }
    if (!metric.time) {
        return {Level::Note, topic, Text::tr("%1 has no datapoint in the last hour.").arg(metric.name)};
    }
    return {Level::Ok, topic,
            Text::tr("%1 was %2 %3, %4 ago.")
                .arg(metric.name, formatNumber(metric.value), metric.unit,
                     formatDuration(std::max<Milliseconds>(localNow() - *metric.time, {})))};
}

} // namespace

Findings checkSearch(const Pipeline &pipeline, Secrets &secrets, bool canReadMysql, const std::stop_token &stop)
{
    const QString topic = Text::tr("Search");
    if (!pipeline.search) {
        return {
            {Level::Note, topic,
             Text::tr("There is no search side, so delivered writes and freshness are not measured."),
             Text::tr("This is optional. For Alibaba Cloud, see joinwatch import --help. For OpenSearch, add to the "
                      "pipeline a section such as:"),
             QStringLiteral("[search]\nkind = \"opensearch\"\nurl = \"http://127.0.0.1:9200\"\nindex = \"items\"")}};
    }
    const SearchSettings &search = *pipeline.search;
    const ServerClock clock;
    const std::unique_ptr<SearchBackend> backend =
        makeSearchBackend(pipeline, {}, clock, searchSecretOf(search, secrets), stop);
    SearchReport report;
    try {
        backend->poll(report, std::nullopt);
    } catch (const Error &error) {
        return {stop.stop_requested() ? Finding{Level::Problem, topic, Text::tr("The check was cancelled.")}
                                      : explainSearchError(Level::Problem, asSearchError(error), search)};
    }

    Findings findings{report.problem ? explainSearchError(Level::Warning, *report.problem, search)
                                     : answerOf(search, report.health)};
    for (const Event &event : report.update.events) {
        if (event.kind == EventKind::WritesRefused) {
            findings.push_back(refusalOfWrites(event.cause));
        }
    }
    for (const Cause &cause : report.health.findings) {
        findings.push_back({Level::Warning, topic, describe(cause)});
    }
    if (!report.whyUnseen.isEmpty()) {
        findings.push_back(explainRefreshOff(report.whyUnseen));
    }
    std::ranges::transform(report.metrics, std::back_inserter(findings), stateOf);

    if (!search.probe) {
        findings.push_back({Level::Note, Text::tr("Freshness"), describe({SearchCause::ProbeOff})});
    } else if (canReadMysql) {
        append(findings, checkJoinsInSearch(pipeline, secrets, *backend, stop));
    }
    return findings;
}

} // namespace joinwatch::doctor
