#include "models/report/several_report.h"

#include "models/core/format.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <vector>

namespace joinwatch {

Status worstOf(std::span<const SourceReport> reports)
{
    return std::ranges::max_element(reports, {}, &SourceReport::status)->status;
}

QByteArray textReportOfSeveral(std::span<const SourceReport> reports)
{
    std::vector<SourceReport> worstFirst(reports.begin(), reports.end());
    std::ranges::stable_sort(worstFirst, std::greater(), &SourceReport::status);
    QByteArray summary;
    QByteArray details;
    for (const SourceReport &each : worstFirst) {
        summary +=
            onOneLine(labelOf(each.status).toUpper() + ": " + each.source + ": " + each.headline).toUtf8() + '\n';
        if (!each.report.isEmpty()) {
            details += "\n== " + onOneLine(each.source).toUtf8() + " ==\n" + each.report;
        }
    }
    return summary + details;
}

QByteArray jsonReportOfSeveral(std::span<const SourceReport> reports)
{
    QJsonArray pipelines;
    for (const SourceReport &each : reports) {
        QJsonObject json = each.report.isEmpty() ? QJsonObject{{"status", idOf(each.status)}, {"error", each.headline}}
                                                 : QJsonDocument::fromJson(each.report).object();
        json["file"] = each.source;
        pipelines.append(json);
    }
    return QJsonDocument(QJsonObject{{"status", idOf(worstOf(reports))}, {"pipelines", pipelines}}).toJson();
}

} // namespace joinwatch
