#include "app/commands/commands.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/stopping.h"
#include "app/commands/terminal.h"
#include "app/files.h"
#include "app/login/resolve_login.h"
#include "app/monitor/background_watch.h"
#include "app/plan/pricing.h"
#include "app/plan/script.h"
#include "app/recording/automatic.h"
#include "models/core/format.h"
#include "models/core/text.h"
#include "models/plan/plan_report.h"

#include <QEventLoop>
#include <QScopeGuard>
#include <QStringDecoder>

#include <future>

namespace joinwatch {
namespace {

/// Enough for the probe to compare search once. The load comes from the look-back.
constexpr Seconds liveTimeOfPlan{2};

QString statementFrom(const Invocation &invocation)
{
    if (!invocation.sql.startsWith(u'@')) {
        return invocation.sql;
    }
    const QString path = invocation.sql.sliced(1);
    const QByteArray bytes = readFileUpTo(path, sql::maxLength);
    if (bytes.size() > sql::maxLength) {
        throw Error(Text::tr("%1 is larger than %2 MB.").arg(path, formatMegabytes(sql::maxLength)));
    }
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8),
                           QStringConverter::Flag::Stateless);
    QString text = decoder(bytes);
    if (decoder.hasError()) {
        throw Error(Text::tr("%1 is not UTF-8.").arg(path));
    }
    // Only a line feed ends a comment. A lone carriage return in a file that has line feeds is data.
    return text.replace(text.contains(u'\n') ? "\r\n" : "\r", "\n");
}

void requireOwnFileForScript(const Invocation &invocation)
{
    for (const QString &input : {invocation.source(), invocation.sql.mid(1)}) {
        if (!invocation.scriptFile.isEmpty() && resolvedPathOf(invocation.scriptFile) == resolvedPathOf(input)) {
            throw Error(Text::tr("--script would overwrite %1. Choose another file.").arg(input));
        }
    }
}

/// A sync's own speed shows only while it has a backlog, which the window may have recorded in the last day that it
/// ran.
std::optional<Capacity> recordedCapacityOf(const Pipeline &pipeline)
{
    if (pipeline.limits.enforced || !pipeline.search) {
        return std::nullopt;
    }
    try {
        const Observed recorded = observe({.sources = {automaticRecordingPath(automaticRecordingFolder(), pipeline)},
                                           .lookBack = std::chrono::hours(1)});
        const Capacity capacity = analyseAsPast(recorded.observation, recorded.window).capacity;
        return capacity.origin == Capacity::Origin::Observed ? std::optional(capacity) : std::nullopt;
    } catch (const Error &) {
        return std::nullopt; // There may be none. The plan then says that it goes by the limits.
    }
}

/// Watches the pipeline while the statement is priced.
ChangePlan planFor(const Invocation &invocation, const Pipeline &pipeline, const VettedStatement &statement)
{
    const std::shared_ptr<Secrets> secrets = secretsFor(pipeline);
    const Login login = resolveLogin(pipeline.mysql, *secrets);
    QEventLoop loop;
    std::stop_source stop;
    const StopRequest stopRequest;
    QObject::connect(&stopRequest, &StopRequest::received, &loop, [&] {
        stop.request_stop();
        loop.quit();
    });

    int running = 2;
    const auto endOne = [&](bool endsAll) {
        if (--running == 0 || endsAll) {
            loop.quit();
        }
    };
    Observation observation(pipeline);
    BackgroundWatch watch(pipeline, {.liveFor = liveTimeOfPlan, .longestWaitForCensus = {}}, secrets, /*record=*/false);
    QObject::connect(&watch, &Source::updated, &loop,
                     [&observation](const Update &update) { observation.apply(update); });
    QObject::connect(&watch, &Source::finished, &loop, [&] { endOne(false); }, Qt::QueuedConnection);
    std::future<Price> price = std::async(std::launch::async, [&] {
        const auto report = qScopeGuard([&] {
            QMetaObject::invokeMethod(&loop,
                                      [&endOne, hasFailed = std::uncaught_exceptions() > 0] { endOne(hasFailed); });
        });
        return priceStatement(login, pipeline, statement, stop.get_token());
    });
    watch.start();
    const std::optional<Capacity> recorded = recordedCapacityOf(pipeline);
    loop.exec();
    if (stop.stop_requested()) {
        throw Error(Text::tr("Stopped before the plan was made."));
    }

    const TimeRange seen = observation.timeline.extent();
    const Time end = seen.isEmpty() ? secondOf(localNow()) : seen.to;
    Analysis analysis =
        analyse(observation, {end - Watch::historyForStatus, end}, end, invocation.zone(), invocation.masking);
    if (recorded && analysis.capacity.origin == Capacity::Origin::Assumed) {
        analysis.capacity = *recorded;
    }
    return planChange(std::make_shared<const Price>(price.get()), analysis);
}

} // namespace

ExitCode runPlan(const Invocation &invocation)
{
    const Pipeline pipeline = pipelineIn(invocation.source());
    const VettedStatement statement(statementFrom(invocation));
    requireOwnFileForScript(invocation);
    const ChangePlan plan = planFor(invocation, pipeline, statement);
    printResult((invocation.format == OutputFormat::Json ? planJson : planText)(plan, invocation.masking));
    if (!invocation.scriptFile.isEmpty()) {
        replaceFile(invocation.scriptFile, scriptOf(plan), Readers::OwnerOnly);
    }
    return plan.answer == ChangePlan::Answer::Fine      ? ExitOk
           : plan.answer == ChangePlan::Answer::Unknown ? ExitUnknown
                                                        : ExitWarning;
}

} // namespace joinwatch
