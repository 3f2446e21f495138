#include "app/commands/commands.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/record/live_status.h"
#include "app/commands/record/status_outputs.h"
#include "app/commands/stopping.h"
#include "app/files.h"
#include "app/monitor/recorded_watch.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

void refuseMetricsOverInput(const Invocation &invocation)
{
    const QString metrics = resolvedPathOf(invocation.metricsFile);
    if (metrics == resolvedPathOf(invocation.source) || metrics == resolvedPathOf(invocation.output)
        || looksLikeRecording(metrics)) {
        throw Error(
            Text::tr("--metrics-file would overwrite %1. Give it a file of its own.").arg(invocation.metricsFile));
    }
}

} // namespace

ExitCode runRecord(const Invocation &invocation)
{
    const Pipeline pipeline = pipelineFor(invocation);
    if (invocation.webhookTest) {
        deliver(webhookFrom(invocation.webhookVariable, invocation.webhookFormat),
                testAlert(pipeline.name, secondOf(localNow())));
        printMessage(Text::tr("The webhook took the test message."));
        return ExitOk;
    }
    if (!invocation.metricsFile.isEmpty()) {
        refuseMetricsOverInput(invocation);
    }
    const std::unique_ptr<Secrets> secrets = secretsFor(pipeline);
    RecordedWatch watch(pipeline, watchFor(invocation), *secrets);
    watch.recordTo(invocation.output, RecordingKind::Manual);

    StatusOutputs outputs(invocation, pipeline);
    LiveStatus status(pipeline, std::bind_front(&StatusOutputs::tell, &outputs));

    ConditionLog mysql(Text::tr("Changes are being counted again."));
    ConditionLog search(Text::tr("The search side is back."));
    ConditionLog storage(Text::tr("Recording again. Nothing was lost."));
    bool hasCounted = false;
    QObject::connect(&watch, &Source::updated, [&](const Update &update) {
        status.apply(update);
        if (update.mysql && update.mysql->state != ConnectionState::Connecting) {
            mysql.note(update.mysql->problem);
            hasCounted = hasCounted || update.mysql->problem.isEmpty();
        }
        if (update.search && update.search->state != ConnectionState::Connecting) {
            search.note(update.search->problem);
        }
    });
    QObject::connect(&watch, &RecordedWatch::recordingProblemChanged, [&](const QString &problem) {
        storage.note(problem.isEmpty()
                         ? problem
                         : Text::tr("%1 Watching goes on, and is stored once that is fixed.").arg(problem));
    });

    printMessage(Text::tr("Recording “%1” to %2.").arg(pipeline.name, invocation.output));
    runUntilFinished(watch); // What is left unsettled lies past the checkpoint, for the next run.

    if (const QString problem = watch.stopRecording(); !problem.isEmpty()) {
        throw Error(Text::tr("%1 The last samples were not stored. Run the command again to read them from the binlog.")
                        .arg(problem));
    }
    status.judge();
    const bool neverReachedServer = !hasCounted && !mysql.problem().isEmpty();
    const ExitCode code = outputs.finish() && !neverReachedServer ? ExitOk : ExitUnknown;
    exitAtTheLatest(code); // Destroying the watch waits for its threads.
    return code;
}

} // namespace joinwatch
