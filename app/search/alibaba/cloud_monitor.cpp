#include "app/search/alibaba/cloud_monitor.h"

#include "app/search/alibaba/alibaba_client.h"
#include "models/core/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QVariant>

namespace joinwatch::alibaba {
namespace {

using namespace Qt::StringLiterals;

/// A datapoint is published some minutes after the time that it describes.
constexpr Seconds publishingDelay{300};
constexpr std::chrono::days longestRange{30};
constexpr int mostMetricPages = 100;

struct MetricSign
{
    QString documentedName;
    QString likeName;              ///< The documented names date from 2020, so a close one is accepted in their place.
    QHash<QString, double> scales; ///< By lower-case unit, to seconds or bytes. Empty: the unit does not matter.
    QString unit;
};

/// By Figure.
const MetricSign &signOf(int figure)
{
    static const QHash<QString, double> times{{u"ms"_s, 1e-3}, {u"milliseconds"_s, 1e-3}, {u"millisecond"_s, 1e-3},
                                              {u"s"_s, 1},     {u"seconds"_s, 1},         {u"second"_s, 1}};
    static const QHash<QString, double> sizes{{u"b"_s, 1}, {u"byte"_s, 1}, {u"bytes"_s, 1}};
    static const std::array<MetricSign, 4> signs{{
        {u"app_realtime_write_latency"_s, u"real_?time_?write_?(latency|delay)"_s, times, u"s"_s},
        {u"app_realtime_trigger_latency"_s, u"real_?time_?trigger_?(latency|delay)"_s, times, u"s"_s},
        {u"app_write_rate_limit_qps"_s, u"write_?rate_?limit"_s, {}, u"/s"_s},
        {u"DocSizebyApp"_s, u"doc_?size_?by_?app"_s, sizes, u"B"_s},
    }};
    return signs.at(figure);
}

QString epochMillisecondsText(PreciseTime time)
{
    return QString::number(time.time_since_epoch().count());
}

/// The worst that the period saw, where the metric has it.
std::optional<double> valueIn(const QJsonValue &datapoint)
{
    for (const QStringView statistic : {u"Maximum", u"Average", u"Value"}) {
        bool isNumber = false;
        const double value = datapoint[statistic].toVariant().toDouble(&isNumber);
        if (isNumber && value >= 0 && value < 1e15) {
            return value;
        }
    }
    return std::nullopt;
}

/// A version that is being built is far behind by nature, and another region may have an application of this name.
bool isAbout(const QJsonValue &datapoint, const Application &application, const QString &region)
{
    const QString ofVersion = datapoint[u"appId"].toVariant().toString();
    const QString ofRegion = datapoint[u"regionId"].toString();
    return (ofVersion.isEmpty() || ofVersion == application.versionId || ofVersion == application.id)
           && (ofRegion.isEmpty() || ofRegion == region);
}

} // namespace

CloudMonitor::CloudMonitor(Client &client, const Watch &watch)
    : m_client(client)
    , m_until(watch.to)
{
    const Time now = secondOf(localNow());
    Time from = watch.from.value_or(now - std::max(watch.lookBack, publishingDelay));
    if (watch.resumeFrom) {
        from = watch.resumeFrom->time - publishingDelay;
    }
    m_from = std::max<Time>(from, now - longestRange) - Seconds(1);
    for (Metric &metric : m_metrics) {
        metric.read = {m_from, m_from};
    }
    m_metrics[IndexSize].read = {Time(), now - std::chrono::hours(1)}; // Only its latest value matters.
}

bool CloudMonitor::reachBackTo(Time from)
{
    const Time earliest = std::max<Time>(from, secondOf(localNow()) - longestRange) - Seconds(1);
    if (earliest > m_from - period()) {
        return false;
    }
    m_from = earliest;
    return true;
}

void CloudMonitor::read(const Application &application, Update &report)
{
    if (!m_hasDiscovered) {
        discover();
    }
    for (int figure = 0; figure < FigureCount; ++figure) {
        Metric &metric = m_metrics[figure];
        if (metric.name.isEmpty()) {
            continue;
        }
        readRange(figure, {m_from, metric.read.from}, application, report);
        metric.read.from = std::min(metric.read.from, m_from);

        const Time now = secondOf(localNow());
        const Time end = figure == IndexSize ? now : std::min(now, m_until.value_or(now));
        readRange(figure, {metric.read.to, end}, application, report);
        // What is not published yet is asked for again, but not for ever.
        metric.read.to = std::max(metric.read.to, now - 3 * publishingDelay - metric.period);
    }
}

void CloudMonitor::discover()
{
    qsizetype listed = 0;
    for (int page = 1; page <= mostMetricPages; ++page) {
        const QJsonObject reply = m_client.monitor("DescribeMetricMetaList", {{u"Namespace"_s, u"acs_opensearch"_s},
                                                                              {u"PageNumber"_s, QString::number(page)},
                                                                              {u"PageSize"_s, u"30"_s}});
        const QJsonArray descriptions = reply[u"Resources"][u"Resource"].toArray();
        for (const QJsonValue description : descriptions) {
            consider(description);
        }
        listed += descriptions.size();
        if (descriptions.isEmpty() || listed >= reply[u"TotalCount"].toVariant().toLongLong()) {
            break;
        }
    }
    m_hasDiscovered = listed > 0;
}

void CloudMonitor::consider(const QJsonValue &description)
{
    const QString name = description[u"MetricName"].toString();
    const QString unit = description[u"Unit"].toString().trimmed().toLower();
    for (int figure = 0; figure < FigureCount; ++figure) {
        const MetricSign &sign = signOf(figure);
        Metric &metric = m_metrics[figure];
        const bool isAlike =
            name.contains(QRegularExpression(sign.likeName, QRegularExpression::CaseInsensitiveOption));
        const bool isBest = name == sign.documentedName || (isAlike && metric.name.isEmpty());
        if (isBest && (sign.scales.isEmpty() || sign.scales.contains(unit))) {
            metric.name = name;
            metric.scale = sign.scales.value(unit, 1);
            const int shortest = description[u"Periods"].toVariant().toString().section(u',', 0, 0).toInt();
            metric.period = Seconds(std::clamp(shortest, 60, 3600));
        }
    }
}

void CloudMonitor::readRange(int figure, TimeRange range, const Application &application, Update &report)
{
    if (range.isEmpty()) {
        return;
    }
    const Metric &metric = m_metrics[figure];
    const QJsonArray dimensions{QJsonObject{{u"appName"_s, application.name}}};
    Client::Query query{
        {u"Namespace"_s, u"acs_opensearch"_s},
        {u"MetricName"_s, metric.name},
        {u"Period"_s, QString::number(metric.period.count())},
        {u"StartTime"_s, epochMillisecondsText(range.from)},
        {u"EndTime"_s, epochMillisecondsText(range.to)},
        {u"Dimensions"_s, QString::fromUtf8(QJsonDocument(dimensions).toJson(QJsonDocument::Compact))},
        {u"Length"_s, u"1440"_s},
    };
    for (int page = 1;; ++page) {
        const QJsonObject reply = m_client.monitor("DescribeMetricList", query);
        // The datapoints are JSON inside a string.
        const QByteArray text = reply[u"Datapoints"].toString().toUtf8();
        const QJsonDocument datapoints = QJsonDocument::fromJson(text);
        if (!text.isEmpty() && !datapoints.isArray()) {
            throw Error(Text::tr("CloudMonitor's datapoints for %1 are not JSON.").arg(metric.name));
        }
        for (const QJsonValue datapoint : datapoints.array()) {
            const Time time = secondOf(PreciseTime(Milliseconds(datapoint[u"timestamp"].toVariant().toLongLong())));
            const std::optional<double> value = valueIn(datapoint);
            if (value && time > range.from && time <= range.to
                && isAbout(datapoint, application, m_client.settings().region)) {
                take(figure, time, *value * metric.scale, report);
            }
        }
        const QString next = reply[u"NextToken"].toString();
        if (next.isEmpty()) {
            return;
        }
        if (page == mostMetricPages || next == query.value(u"NextToken"_s)) {
            throw Error(Text::tr("CloudMonitor's pages for %1 do not end.").arg(metric.name));
        }
        query[u"NextToken"_s] = next;
    }
}

void CloudMonitor::take(int figure, Time time, double value, Update &report)
{
    Metric &metric = m_metrics[figure];
    metric.read.to = std::max(metric.read.to, time);
    if (time >= metric.lastDatapoint) {
        metric.lastDatapoint = time;
        metric.lastValue = value;
    }
    const TimeRange period{time, time + metric.period};
    if (figure == ThrottledPushes) {
        report.throttles.push_back({period, value});
    } else if (figure != IndexSize) {
        const Side side = figure == PrimaryDelay ? Side::Primary : Side::Secondary;
        const Time observed = std::min(period.to - Seconds(1), secondOf(localNow()));
        report.delays.push_back({observed, side, FractionalSeconds(value), false, metric.period});
    }
}

Seconds CloudMonitor::period() const
{
    return std::min(m_metrics[PrimaryDelay].period, m_metrics[SecondaryDelay].period);
}

std::vector<ServiceMetric> CloudMonitor::latest() const
{
    std::vector<ServiceMetric> metrics;
    for (int figure = 0; figure < FigureCount; ++figure) {
        const Metric &metric = m_metrics[figure];
        metrics.push_back({.name = metric.name.isEmpty() ? signOf(figure).documentedName : metric.name,
                           .unit = signOf(figure).unit,
                           .isDelay = figure == PrimaryDelay || figure == SecondaryDelay,
                           .isListed = !metric.name.isEmpty(),
                           .time = metric.lastDatapoint,
                           .value = metric.lastValue});
    }
    return metrics;
}

std::optional<qint64> CloudMonitor::indexBytes() const
{
    const Metric &size = m_metrics[IndexSize];
    return size.lastDatapoint ? std::optional(qRound64(size.lastValue)) : std::nullopt;
}

} // namespace joinwatch::alibaba
