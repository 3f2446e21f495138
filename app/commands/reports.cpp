#include "app/commands/commands.h"

#include "app/commands/terminal.h"
#include "models/core/error.h"
#include "models/core/format.h"
#include "models/core/text.h"
#include "models/report/metrics.h"
#include "models/report/report.h"
#include "models/report/several_report.h"

namespace joinwatch {
namespace {

ExitCode exitCodeOf(Status status)
{
    switch (status) {
    case Status::Ok:
        return ExitOk;
    case Status::Warning:
        return ExitWarning;
    case Status::Critical:
        return ExitCritical;
    case Status::Unknown:
        break;
    }
    return ExitUnknown;
}

QByteArray reportFor(const Invocation &invocation, const Observation &observation, const Analysis &analysis)
{
    switch (invocation.format) {
    case OutputFormat::Json:
        return jsonReport(observation, analysis, invocation.masking);
    case OutputFormat::Csv:
        return csvReport(observation, analysis);
    case OutputFormat::Prometheus:
        return prometheusReport(observation, analysis);
    default:
        return textReport(observation, analysis, invocation.zone(), invocation.masking);
    }
}

ExitCode checkSeveral(const Invocation &invocation)
{
    const std::vector<ObservedSource> sources = observeEach(invocation);
    std::vector<SourceReport> reports;
    Metrics metrics;
    QStringList names;
    for (const ObservedSource &each : sources) {
        names.append(each.name());
        SourceReport &report = reports.emplace_back(SourceReport{.source = each.source, .headline = each.error});
        QString problem = each.error;
        if (each.observed) {
            const auto &[observation, window, now] = *each.observed;
            const Analysis analysis = analyse(observation, window, now, invocation.zone(), invocation.masking);
            report = {each.source, analysis.status, analysis.verdict.headline,
                      reportFor(invocation, observation, analysis)};
            metrics.add(observation, analysis);
            problem = analysis.problem;
        }
        metrics.addUnknownUnlessAdded(each.name(), secondOf(localNow()));
        if (invocation.format != OutputFormat::Text && !problem.isEmpty()) {
            printMessage(each.source + ": " + problem);
        }
    }
    if (invocation.format == OutputFormat::Prometheus) {
        requireDistinctNames(invocation.sources, names);
        printResult(metrics.text());
    } else {
        printResult(invocation.format == OutputFormat::Json ? jsonReportOfSeveral(reports)
                                                            : textReportOfSeveral(reports));
    }
    return exitCodeOf(worstOf(reports));
}

} // namespace

ExitCode runCheck(const Invocation &invocation)
{
    if (invocation.sources.size() > 1) {
        return checkSeveral(invocation);
    }
    const auto [observation, window, now] = observe(invocation);
    const Analysis analysis = analyse(observation, window, now, invocation.zone(), invocation.masking);
    printResult(reportFor(invocation, observation, analysis));

    // The text has the cause in it. A script that reads the other formats may show only stderr.
    if (invocation.format != OutputFormat::Text && !analysis.problem.isEmpty()) {
        printMessage(analysis.problem);
    }
    return exitCodeOf(analysis.status);
}

ExitCode runTicket(const Invocation &invocation)
{
    const auto [observation, window, now] = observe(invocation);
    const Analysis analysis = analyse(observation, window, now, invocation.zone());
    const TicketStyle style{.language = invocation.language,
                            .markup =
                                invocation.format == OutputFormat::Markdown ? Markup::Markdown : Markup::PlainText,
                            .zone = invocation.zone(),
                            .masking = invocation.masking};
    const Advice advice = advise(observation, analysis, invocation.choice);
    if (const std::optional<double> asked = invocation.choice.triggeredTps; asked && asked != advice.proposedTps) {
        throw Error(Text::tr("--tps %1 does not fit: a raise must be above the limit in force, %2, and a cap below it.")
                        .arg(formatExact(*asked), formatExact(analysis.limits.triggeredTps)));
    }
    const Ticket ticket = draftTicket(observation, analysis, advice, style);
    printResult(invocation.format == OutputFormat::Json ? ticketJson(ticket) : ticket.text.trimmed().toUtf8() + '\n');
    return exitCodeForData(analysis);
}

ExitCode exitCodeForData(const Analysis &analysis)
{
    if (analysis.hasData) {
        return ExitOk;
    }
    printMessage(analysis.problem.isEmpty() ? analysis.verdict.headline : analysis.problem);
    return ExitUnknown;
}

} // namespace joinwatch
