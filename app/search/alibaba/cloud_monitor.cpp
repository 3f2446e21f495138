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
};

/// By Figure.
const MetricSign &signOf(int figure)
{
    static const QHash<QString, double> times{{u"ms"_s, 1e-3}, {u"milliseconds"_s, 1e-3}, {u"millisecond"_s, 1e-3},
                                              {u"s"_s, 1},     {u"seconds"_s, 1},         {u"second"_s, 1}};
    static const QHash<QString, double> sizes{{u"b"_s, 1}, {u"byte"_s, 1}, {u"bytes"_s, 1}};
    static const std::array<MetricSign, 4> signs{{
        {u"app_realtime_write_latency"_s, u"real_?time_?write_?(latency|delay)"_s, times},
        {u"app_realtime_trigger_latency"_s, u"real_?time_?trigger_?(latency|delay)"_s, times},
        {u"app_write_rate_limit_qps"_s, u"write_?rate_?limit"_s, {}},
        {u"DocSizebyApp"_s, u"doc_?size_?by_?app"_s, sizes},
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

void CloudMonitor::read(const Application &application, Update &report, const OnDone &onDone,
                        const OnFailure &onFailure)
{
    m_application = application;
    m_report = &report;
    m_onDone = onDone;
    m_onFailure = onFailure;
    if (m_hasDiscovered) {
        readNext(0);
    } else {
        discover(1, 0);
    }
}

void CloudMonitor::discover(int page, qsizetype listed)
{
    const auto onPage = [=, this](const QJsonObject &reply) {
        const QJsonArray descriptions = reply[u"Resources"][u"Resource"].toArray();
        for (const QJsonValue description : descriptions) {
            consider(description);
        }
        const qsizetype listedNow = listed + descriptions.size();
        const bool hasMore = !descriptions.isEmpty() && listedNow < reply[u"TotalCount"].toVariant().toLongLong();
        if (hasMore && page < mostMetricPages) {
            discover(page + 1, listedNow);
        } else {
            m_hasDiscovered = listedNow > 0;
            readNext(0);
        }
    };
    const Client::Query query{
        {u"Namespace"_s, u"acs_opensearch"_s}, {u"PageNumber"_s, QString::number(page)}, {u"PageSize"_s, u"30"_s}};
    m_client.monitor("DescribeMetricMetaList", query, onPage, m_onFailure);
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

void CloudMonitor::readNext(int figure)
{
    const Time now = secondOf(localNow());
    for (; figure < FigureCount; ++figure) {
        const Metric &metric = m_metrics[figure];
        const Time end = figure == IndexSize ? now : std::min(now, m_until.value_or(now));
        const TimeRange older{m_from, metric.read.from};
        const TimeRange range = older.isEmpty() ? TimeRange{metric.read.to, end} : older;
        if (!metric.name.isEmpty() && !range.isEmpty()) {
            readPage(figure, range, {}, 1);
            return;
        }
    }
    std::exchange(m_onDone, {})();
}

void CloudMonitor::readPage(int figure, TimeRange range, const QString &token, int page)
{
    const auto onPage = [=, this](const QJsonObject &reply) {
        // The datapoints are JSON inside a string.
        const QByteArray text = reply[u"Datapoints"].toString().toUtf8();
        const QJsonDocument datapoints = QJsonDocument::fromJson(text);
        if (!text.isEmpty() && !datapoints.isArray()) {
            throw Error(Text::tr("CloudMonitor's datapoints for %1 are not JSON.").arg(m_metrics[figure].name));
        }
        for (const QJsonValue datapoint : datapoints.array()) {
            take(figure, range, datapoint);
        }
        if (const QString next = reply[u"NextToken"].toString(); !next.isEmpty()) {
            if (page == mostMetricPages || next == token) {
                throw Error(Text::tr("CloudMonitor's pages for %1 do not end.").arg(m_metrics[figure].name));
            }
            readPage(figure, range, next, page + 1);
            return;
        }
        Metric &metric = m_metrics[figure];
        if (range.from < metric.read.from) {
            metric.read.from = range.from;
            readNext(figure);
        } else {
            // What is not published yet is asked for again, but not for ever.
            metric.read.to = std::max(metric.read.to, secondOf(localNow()) - 3 * publishingDelay - metric.period);
            readNext(figure + 1);
        }
    };

    const Metric &metric = m_metrics[figure];
    const QJsonArray dimensions{QJsonObject{{u"appName"_s, m_application.name}}};
    Client::Query query{
        {u"Namespace"_s, u"acs_opensearch"_s},
        {u"MetricName"_s, metric.name},
        {u"Period"_s, QString::number(metric.period.count())},
        {u"StartTime"_s, epochMillisecondsText(range.from)},
        {u"EndTime"_s, epochMillisecondsText(range.to)},
        {u"Dimensions"_s, QString::fromUtf8(QJsonDocument(dimensions).toJson(QJsonDocument::Compact))},
        {u"Length"_s, u"1440"_s},
    };
    if (!token.isEmpty()) {
        query[u"NextToken"_s] = token;
    }
    m_client.monitor("DescribeMetricList", query, onPage, m_onFailure);
}

void CloudMonitor::take(int figure, TimeRange range, const QJsonValue &datapoint)
{
    // A version that is being built is far behind by nature, and another region may have an application of this name.
    const QString version = datapoint[u"appId"].toVariant().toString();
    const QString region = datapoint[u"regionId"].toString();
    const bool isOurs = (version.isEmpty() || version == m_application.versionId || version == m_application.id)
                        && (region.isEmpty() || region == m_client.settings().region);

    Metric &metric = m_metrics[figure];
    const Time time = secondOf(PreciseTime(Milliseconds(datapoint[u"timestamp"].toVariant().toLongLong())));
    const std::optional<double> reported = valueIn(datapoint);
    if (!isOurs || !reported || time <= range.from || time > range.to) {
        return;
    }
    metric.read.to = std::max(metric.read.to, time);
    metric.lastDatapoint = std::max(metric.lastDatapoint.value_or(time), time);

    const double value = *reported * metric.scale;
    const TimeRange period{time, time + metric.period};
    if (figure == IndexSize) {
        m_indexBytes = qRound64(value);
    } else if (figure == ThrottledPushes) {
        m_report->throttles.push_back({period, value});
    } else {
        const Side side = figure == PrimaryDelay ? Side::Primary : Side::Secondary;
        const Time observed = std::min(period.to - Seconds(1), secondOf(localNow()));
        m_report->delays.push_back({observed, side, FractionalSeconds(value), false, metric.period});
    }
}

Seconds CloudMonitor::period() const
{
    return std::min(m_metrics[PrimaryDelay].period, m_metrics[SecondaryDelay].period);
}

QString CloudMonitor::whyNoDelay(Side side) const
{
    const int figure = side == Side::Primary ? PrimaryDelay : SecondaryDelay;
    const Metric &metric = m_metrics[figure];
    if (metric.name.isEmpty()) {
        return Text::tr("CloudMonitor lists no metric like %1 in a known unit.").arg(signOf(figure).documentedName);
    }
    const Time now = secondOf(localNow());
    if (metric.lastDatapoint < std::min(now, m_until.value_or(now)) - publishingDelay - metric.period) {
        return Text::tr("CloudMonitor has no recent data for %1.").arg(metric.name);
    }
    return {};
}

} // namespace joinwatch::alibaba
