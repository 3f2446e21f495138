#include "models/views/overview.h"

#include "models/core/csv.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/views/plots.h"

#include <QFileInfo>

#include <cmath>

namespace joinwatch {
namespace {

using SummaryState = PipelineSummary::State;
using SummaryFigure = PipelineSummary::Figure;

SummaryState summaryStateOf(const Observation &observation)
{
    const MysqlHealth &mysql = observation.mysql;
    if ((mysql.state == ConnectionState::Failed && mysql.loginRefused)
        || (observation.search && observation.search->loginRefused)) {
        return SummaryState::NeedsPassword;
    }
    return mysql.state == ConnectionState::Connecting ? SummaryState::Connecting : SummaryState::Watched;
}

/// A backlog that is in doubt is a lower bound, and one of zero says nothing.
std::optional<SummaryFigure> figureOfBacklog(const Analysis &analysis, double value)
{
    const Backlog &backlog = analysis.backlog;
    const bool isOpenEnded = !backlog.doubt.isEmpty() || !analysis.problem.isEmpty();
    if (!backlog.documents || (isOpenEnded && value < 1)) {
        return std::nullopt;
    }
    return SummaryFigure{value, isOpenEnded || backlog.inherited, backlog.basis};
}

std::optional<SummaryFigure> worstDelayOf(const Analysis &analysis)
{
    std::optional<SummaryFigure> worst = figureOfBacklog(analysis, analysis.backlog.delay.max().count());
    for (const Side side : bothSides) {
        const Freshness &measured = analysis.freshness[side];
        if (measured.delay && (!worst || measured.delay->count() >= worst->value)) {
            worst = {measured.delay->count(), measured.atLeast, Basis::Measured};
        }
    }
    return worst;
}

template <typename Format>
TableCell figureCell(const std::optional<SummaryFigure> &figure, Format format)
{
    if (!figure) {
        return {.text = noFigure()};
    }
    return {.text = asLowerBound(format(figure->value), figure->atLeast),
            .value = figure->value,
            .secondLine = labelOf(figure->basis)};
}

TableCell chartCell(const Sparkline &chart)
{
    return {.text = chart.label, .value = chart.peak, .chart = chart};
}

QByteArray csvFigure(const std::optional<SummaryFigure> &figure, int decimals)
{
    return figure ? QByteArray::number(figure->value, 'f', decimals) + (figure->atLeast ? ",true," : ",false,")
                        + idOf(figure->basis).toLatin1()
                  : QByteArray(",,");
}

} // namespace

PipelineSummary summaryOf(const QString &id, const Scene &scene)
{
    const Analysis &analysis = scene.analysis;
    const Time end = std::max(scene.range.to, analysis.judgedAt);
    const TimeRange charted{end - PipelineSummary::span, end};
    PipelineSummary summary{.id = id,
                            .name = scene.observation->pipeline.name,
                            .state = summaryStateOf(*scene.observation),
                            .status = analysis.status,
                            .diagnosis = analysis.verdict.diagnosis,
                            .isReadingHistory = scene.observation->lookBack.running,
                            .judgedAt = analysis.judgedAt,
                            .moment = scene.isPresent() ? QString() : formatDateTime(analysis.judgedAt, scene.zone),
                            .headline = analysis.verdict.headline,
                            .cause = analysis.verdict.detail,
                            .action = analysis.verdict.action,
                            .delay = worstDelayOf(analysis),
                            .backlog = figureOfBacklog(analysis, analysis.backlog.documents.value_or(0)),
                            .delayChart = delaySparklineOf(scene, charted),
                            .demandChart = demandSparklineOf(scene, charted)};
    if (summary.state == SummaryState::Watched || summary.status == Status::Critical) {
        return summary;
    }
    // A recording that was continued a moment after it ended can look well before the server has been reached.
    summary.status = Status::Unknown;
    summary.diagnosis = Diagnosis::NoData;
    if (summary.state == SummaryState::Connecting) {
        summary.headline = Text::tr("JoinWatch is still connecting to MySQL.");
        summary.cause.clear();
        summary.action.clear();
        summary.delay.reset();
        summary.backlog.reset();
    } else {
        summary.action = Text::tr("Open its dashboard to enter the password.");
    }
    return summary;
}

PipelineSummary summaryOfBroken(const QString &path, const QString &problem, Masking masking)
{
    return {.id = path,
            .name = QFileInfo(path).fileName(),
            .state = SummaryState::Broken,
            .headline = Text::tr("Not watched: its file cannot be used. Mend it, then open it again."),
            .cause = masking == Masking::Shown ? problem : QString()};
}

QString statusLabelOf(const PipelineSummary &summary)
{
    switch (summary.status == Status::Unknown ? summary.state : SummaryState::Watched) {
    case SummaryState::Connecting:
        return Text::tr("Connecting");
    case SummaryState::NeedsPassword:
        return Text::tr("Needs a password");
    case SummaryState::Broken:
        return Text::tr("Broken");
    case SummaryState::Watched:
        break;
    }
    return labelOf(summary.status);
}

Overview::Overview(std::vector<PipelineSummary> pipelines)
    : m_pipelines(std::move(pipelines))
{
    // Delays that are small, or within a factor of two, would only shuffle the rows from one second to the next.
    const auto badness = [](const PipelineSummary &summary) {
        const double delay = summary.status != Status::Ok && summary.delay ? summary.delay->value : 0;
        return std::pair(summary.status, std::ilogb(std::max(delay, 1.0)));
    };
    std::ranges::stable_sort(m_pipelines, [&](const PipelineSummary &left, const PipelineSummary &right) {
        return badness(left) != badness(right) ? badness(left) > badness(right)
                                               : left.name.compare(right.name, Qt::CaseInsensitive) < 0;
    });
}

Status Overview::status() const
{
    return m_pipelines.empty() ? Status::Unknown : m_pipelines.front().status;
}

QString Overview::tally() const
{
    const auto counted = [this](Status status, const QString &pattern) {
        const auto count = std::ranges::count(m_pipelines, status, &PipelineSummary::status);
        return count > 0 ? pattern.arg(count) : QString();
    };
    return joinWithDots({counted(Status::Critical, Text::tr("%1 critical")),
                         counted(Status::Unknown, Text::tr("%1 unknown")),
                         counted(Status::Warning, Text::tr("%1 warning")), counted(Status::Ok, Text::tr("%1 OK"))});
}

QString Overview::caption(const QTimeZone &zone) const
{
    const auto latest = std::ranges::max_element(m_pipelines, {}, &PipelineSummary::judgedAt);
    if (latest == m_pipelines.end() || !latest->judgedAt) {
        return {};
    }
    return joinWithDots(
        {formatDateTime(*latest->judgedAt, zone) + u' ' + formatZone(*latest->judgedAt, zone),
         Text::tr("charts of the last %1, each to its own scale").arg(formatDuration(PipelineSummary::span))});
}

DetailLayout Overview::layout()
{
    using enum TableColumn::Kind;
    const QString span = formatDuration(PipelineSummary::span);
    return {
        .title = Text::tr("All pipelines"),
        .columns = {{Text::tr("Status"), Text::tr("As on the pipeline's dashboard."), Label, 15},
                    {Text::tr("Pipeline"), {}, Label, 15},
                    {Text::tr("Verdict"), Text::tr("What is wrong, and below it why and what to do."), Label, 63},
                    {Text::tr("Backlog"), Text::tr("Documents that were asked for and are not written yet."), Number,
                     8},
                    {Text::tr("Delay"), Text::tr("How far search is behind MySQL, on the worse side."), Number, 8},
                    {Text::tr("Delay, %1").arg(span), Text::tr("The longest delay at each moment."), Chart, 13},
                    {Text::tr("Demand, %1").arg(span),
                     Text::tr("Documents asked for each second: primary changes plus triggered writes."), Chart, 13}},
        .lines = 2};
}

std::vector<TableRow> Overview::rows() const
{
    std::vector<TableRow> rows;
    for (const PipelineSummary &summary : m_pipelines) {
        const auto badness = static_cast<double>(m_pipelines.size() - rows.size());
        rows.push_back(
            {.id = summary.id,
             .cells = {{.text = statusLabelOf(summary),
                        .value = badness,
                        .tone = toneOf(summary.status),
                        .secondLine = summary.moment},
                       {.text = summary.name, .explanation = summary.name + u'\n' + summary.id},
                       {.text = summary.headline,
                        .explanation = joinSentences({summary.headline, summary.cause, summary.action}),
                        .secondLine = joinSentences({summary.cause, summary.action})},
                       figureCell(summary.backlog, formatCount),
                       figureCell(summary.delay, [](double delay) { return formatDuration(FractionalSeconds(delay)); }),
                       chartCell(summary.delayChart),
                       chartCell(summary.demandChart)}});
    }
    return rows;
}

QByteArray Overview::csv() const
{
    QByteArray csv = "pipeline,time,status,diagnosis,delay_s,delay_at_least,delay_basis,backlog,backlog_at_least,"
                     "backlog_basis,verdict,action\n";
    for (const PipelineSummary &summary : m_pipelines) {
        const QByteArrayList cells{csvCell(summary.name),
                                   summary.judgedAt ? csvCell(formatIso(*summary.judgedAt)) : QByteArray(),
                                   csvCell(idOf(summary.status)),
                                   csvCell(idOf(summary.diagnosis)),
                                   csvFigure(summary.delay, 1),
                                   csvFigure(summary.backlog, 0),
                                   csvCell(joinSentences({summary.headline, summary.cause})),
                                   csvCell(summary.action)};
        csv += cells.join(',') + '\n';
    }
    return csv;
}

} // namespace joinwatch
