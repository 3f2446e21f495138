#include "models/report/report.h"

#include "models/analysis/replay.h"
#include "models/core/csv.h"
#include "models/core/format.h"

namespace joinwatch {
namespace {

QByteArray tableHeading(const char *metric, const QString &table)
{
    return csvCell(metric + (u':' + table));
}

struct CsvColumn
{
    QByteArray heading;
    Series series;
};

std::vector<CsvColumn> changeColumns(const Analysis &analysis)
{
    std::vector<CsvColumn> columns{{"combined", {Metric::Rows}},
                                   {"triggered", {Metric::Triggered}},
                                   {"demand", {Metric::Demand}},
                                   {"binlog_bytes", {Metric::BinlogBytes}}};
    std::vector<TableFigures> tables = analysis.tables;
    std::ranges::sort(tables, {}, &TableFigures::table);
    for (const TableFigures &table : tables) {
        columns.push_back({tableHeading("inserts", table.name), {Metric::Inserts, table.table}});
        columns.push_back({tableHeading("updates", table.name), {Metric::Updates, table.table}});
        columns.push_back({tableHeading("deletes", table.name), {Metric::Deletes, table.table}});
        if (table.isSecondary) {
            columns.push_back({tableHeading("triggered", table.name), {Metric::Triggered, table.table}});
        }
    }
    return columns;
}

QByteArray qualityCell(Quality quality)
{
    static const QByteArrayList inEnumOrder{"gap", "estimated", "measured", "estimated", "incomplete", "skipped"};
    return inEnumOrder.at(static_cast<qsizetype>(quality));
}

QByteArray delayCell(float measured)
{
    return measured < 0 ? QByteArray() : QByteArray::number(measured, 'f', 1);
}

} // namespace

QByteArray csvReport(const Observation &observation, const Analysis &analysis)
{
    const Timeline &timeline = observation.timeline;
    const std::vector<CsvColumn> columns = changeColumns(analysis);
    QByteArray csv = "time,quality";
    for (const CsvColumn &column : columns) {
        csv += ',' + column.heading;
    }
    csv += ",delivered,no_ops,measured_primary_delay_s,measured_secondary_delay_s,modelled_backlog\n";
    if (!analysis.hasData) {
        return csv;
    }

    for (Time time = analysis.range.from; time < analysis.range.to; time += Seconds(1)) {
        const auto addCell = [&csv](bool isKnown, qint64 count) {
            csv += ',';
            if (isKnown) {
                csv += QByteArray::number(count);
            }
        };
        Quality quality = timeline.coverage().at(time);
        if (quality == Quality::Gap && timeline.at({Metric::Rows}, time) != 0) {
            quality = Quality::Incomplete;
        }
        csv += formatIso(time).toLatin1() + ',' + qualityCell(quality);
        for (const CsvColumn &column : columns) {
            const bool isCounted = column.series.metric != Metric::BinlogBytes || analysis.method != Method::Counters;
            addCell(quality != Quality::Gap && isCounted, timeline.at(column.series, time));
        }
        for (const Metric metric : {Metric::Delivered, Metric::NoOps}) {
            addCell(timeline.deliveryCoverage().at(time) != Quality::Gap, timeline.at({metric}, time));
        }
        const BacklogPoint &point = *analysis.replay->at(time);
        csv += ',' + delayCell(point.measuredDelay.primary) + ',' + delayCell(point.measuredDelay.secondary);
        addCell(point.isKnown && quality != Quality::Gap, qRound64(point.documents.sum()));
        csv += '\n';
    }
    return csv;
}

} // namespace joinwatch
