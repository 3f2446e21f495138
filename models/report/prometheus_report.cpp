#include "models/report/metrics.h"
#include "models/report/report.h"

#include <QLocale>

#include <map>

namespace joinwatch {
namespace {

/// Adds the gauges of one pipeline to their families.
class Gauges
{
public:
    using Labels = std::vector<std::pair<const char *, QString>>;

    Gauges(QString pipeline, std::map<QByteArray, QByteArray> &families)
        : m_pipeline(std::move(pipeline))
        , m_families(families)
    {}

    void add(const QByteArray &name, const char *help, std::optional<double> value, const Labels &labels = {})
    {
        if (!value) {
            return;
        }
        const QByteArray fullName = "joinwatch_" + name;
        QByteArray &family = m_families[name];
        if (family.isEmpty()) {
            family = "# HELP " + fullName + ' ' + help + "\n# TYPE " + fullName + " gauge\n";
        }
        family += fullName + "{pipeline=" + quoted(m_pipeline);
        for (const auto &[label, text] : labels) {
            family += ',' + QByteArray(label) + '=' + quoted(text);
        }
        family += "} " + QByteArray::number(*value, 'f', QLocale::FloatingPointShortest) + '\n';
    }

private:
    static QByteArray quoted(const QString &text)
    {
        return '"' + text.toUtf8().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    QString m_pipeline;
    std::map<QByteArray, QByteArray> &m_families;
};

std::optional<double> inSeconds(std::optional<FractionalSeconds> duration)
{
    return duration ? std::optional(duration->count()) : std::nullopt;
}

/// The exit code of `check`.
double statusCode(Status status)
{
    constexpr std::array inEnumOrder{0, 1, 3, 2};
    return inEnumOrder.at(static_cast<std::size_t>(status));
}

void addTableGauges(Gauges &gauges, const Observation &observation, const Analysis &analysis)
{
    for (const TableFigures &table : analysis.tables) {
        const Gauges::Labels labels{{"table", table.name}};
        gauges.add("table_rows_per_second", "Changed rows, mean of the last 10 s.", table.rowsPerSecond, labels);
        if (analysis.hasData) {
            gauges.add("table_window_rows", "Changed rows in the whole window.", table.counts.rows(), labels);
            gauges.add("table_window_documents", "Documents caused in the whole window.", table.documents, labels);
        }
    }
    for (const JoinFigures &join : analysis.joins) {
        // Two joins of one table need not have aliases, so the position keeps their labels distinct.
        const Gauges::Labels labels{{"table", observation.pipeline.roles[join.role].label()},
                                    {"join", QString::number(join.role)}};
        gauges.add("join_delay_seconds", "From a commit to its showing in search.",
                   inSeconds(analysis.freshnessByRole[join.role].delay), labels);
        gauges.add("join_ratio", "Documents per row of the secondary table.", join.ratio, labels);
        if (join.distribution && join.distribution->finished) {
            gauges.add("join_largest_fanout", "The largest N of any key.", join.distribution->max, labels);
            gauges.add("join_keys_over_limit", "Keys whose N is above the limit.", join.distribution->keysOverLimit,
                       labels);
        }
    }
}

void addStatusGauges(Gauges &gauges, Status status, Diagnosis diagnosis, bool isComplete, Time judgedAt)
{
    gauges.add("status", "0 ok, 1 warning, 2 critical, 3 unknown.", statusCode(status));
    gauges.add("diagnosis", "Always 1; the label names the diagnosis.", 1, {{"diagnosis", idOf(diagnosis)}});
    gauges.add("complete", "1 when every change in the window was counted exactly.", isComplete ? 1 : 0);
    gauges.add("window_end_timestamp_seconds", "The moment that was judged.", judgedAt.time_since_epoch().count());
}

} // namespace

void Metrics::add(const Observation &observation, const Analysis &analysis)
{
    m_pipelines.insert(observation.pipeline.name);
    Gauges gauges(observation.pipeline.name, m_families);
    addStatusGauges(gauges, analysis.status, analysis.verdict.diagnosis, analysis.complete, analysis.judgedAt);
    if (analysis.hasData) {
        gauges.add("estimated", "1 when the current rates are estimates.",
                   analysis.triggered.basis == Basis::Estimated ? 1 : 0);
        gauges.add("window_length_seconds", "The length of the window.", analysis.range.length().count());
    }
    for (const RateFigure *rate : analysis.rates()) {
        const QByteArray name = idOf(rate->kind).toLatin1();
        gauges.add(name + "_per_second", "Mean of the last 10 s.", rate->value);
        gauges.add(name + "_limit_per_second", "The limit in force.", rate->limit);
    }
    gauges.add("weighted_fanout", "Triggered writes per secondary change in the last 60 s.", analysis.fanout.value);
    gauges.add("fanout_limit", "The advised limit of N.", analysis.fanout.limit);

    const Backlog &backlog = analysis.backlog;
    gauges.add("backlog_documents", "Documents not yet written.", backlog.documents);
    gauges.add("backlog_documents_at_most", "The same with all that could not be counted.", backlog.atMost);
    gauges.add("sync_speed_per_second", "Documents a second, as measured while the sync was last behind.",
               analysis.syncSpeed());
    gauges.add("backlog_clears_in_seconds", "Absent when it never clears at this load.", inSeconds(backlog.clearsIn));
    const auto addDelays = [&](const char *side, const Freshness &measured, FractionalSeconds modelled) {
        gauges.add("measured_delay_seconds", "From a commit to its showing in search.", inSeconds(measured.delay),
                   {{"side", side}});
        if (backlog.documents) {
            gauges.add("modelled_delay_seconds", "The age of the oldest queued write.", modelled.count(),
                       {{"side", side}});
        }
    };
    addDelays("primary", analysis.freshness.primary, backlog.delay.primary);
    addDelays("secondary", analysis.freshness.secondary, backlog.delay.secondary);
    gauges.add("delivered_per_second", "Documents written by search, mean of the last 10 s.",
               analysis.delivery.perSecond);
    gauges.add("throttled_per_second", "Pushes that Alibaba Cloud throttled.", analysis.delivery.throttledPerSecond);
    addTableGauges(gauges, observation, analysis);
}

void Metrics::addUnknownUnlessAdded(const QString &pipeline, Time now)
{
    if (!m_pipelines.contains(pipeline)) {
        m_pipelines.insert(pipeline);
        Gauges gauges(pipeline, m_families);
        addStatusGauges(gauges, Status::Unknown, Diagnosis::NoData, false, now);
    }
}

QByteArray Metrics::text() const
{
    QByteArray all;
    for (const auto &[name, family] : m_families) {
        all += family;
    }
    return all;
}

QByteArray prometheusReport(const Observation &observation, const Analysis &analysis)
{
    Metrics metrics;
    metrics.add(observation, analysis);
    return metrics.text();
}

} // namespace joinwatch
