#include "app/commands/observe.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/stopping.h"
#include "app/commands/terminal.h"
#include "app/files.h"
#include "app/monitor/background_watch.h"
#include "app/recording/merging.h"
#include "models/core/error.h"
#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// A backlog at the start of the window comes from the time before it, so a recording is read from this much earlier.
constexpr std::chrono::hours backlogLeadIn{24};

/// Sums up a source's reports.
struct Tally
{
    void add(const Update &update)
    {
        observation.apply(update);
        declared = hull(declared, declaredSpanOf(update));
        if (update.checkpoint && !wentLive) {
            wentLive = update.checkpoint->time;
        }
    }

    Observation observation;
    TimeRange declared;
    std::optional<Time> wentLive;
};

Observed conclude(Tally tally, const Invocation &invocation, bool isLive)
{
    const Watch &watch = invocation.watch;
    if (tally.declared.isEmpty()) {
        const Time now = secondOf(tally.observation.serverNow(localNow()));
        tally.declared = {now, now};
    }
    const Time to = std::min(tally.declared.to, watch.to.value_or(Time::max()));
    Time from = std::max(tally.declared.from, watch.from.value_or(Time::min()));
    if (isLive && !tally.observation.lookBack.isOff) {
        // More history has been read than is to be shown.
        const bool endsAsAsked = watch.to == to;
        from = std::max(from, watch.shownFrom(tally.wentLive.value_or(endsAsAsked ? to : to - Seconds(1))));
    } else if (invocation.lookBack && !isLive) {
        from = std::max(from, to - *invocation.lookBack);
    }
    return {std::move(tally.observation), {std::min(from, to), to}, tally.declared.to};
}

Observed observeRecording(const Invocation &invocation)
{
    const Recording recording = readRecording(invocation.source, excerptFor(invocation));
    Tally tally{Observation(recording.pipeline)};
    for (qsizetype block = 0; block < recording.blocks.size(); ++block) {
        tally.add(samplesOf(recording, block));
    }
    tally.add(replayedStateOf(recording));

    Observed observed = conclude(std::move(tally), invocation, false);
    if (!invocation.watch.from && !invocation.lookBack && observed.window.contains(recording.shownFrom)) {
        observed.window.from = recording.shownFrom;
    }
    if (observed.window.isEmpty()) {
        throw Error(recording.span.isEmpty()
                        ? Text::tr("%1 holds no samples yet.").arg(recording.path)
                        : Text::tr("%1 holds nothing in the window of time that was asked for. It covers %2.")
                              .arg(recording.path, formatRange(recording.span, invocation.zone())));
    }
    const TimeRange range = recording.range;
    const Time asked = invocation.lookBack ? range.to - *invocation.lookBack : invocation.watch.from.value_or(Time());
    if (std::max(asked, recording.span.from) < range.from) {
        printMessage(Text::tr("At most %1 of a recording are read at once. Choose earlier ones with --to.")
                         .arg(formatDuration(Timeline::capacity)));
    }
    return observed;
}

Observed observePipeline(const Invocation &invocation)
{
    const Pipeline pipeline = readPipeline(invocation.source);
    const bool isLive = invocation.watch.binlogFiles.isEmpty();
    // Downloaded files are read without the search side.
    std::shared_ptr<Secrets> secrets = secretsFor(isLive ? pipeline : Pipeline{.mysql = pipeline.mysql});
    Tally tally{Observation(pipeline)};

    BackgroundWatch watch(pipeline, watchFor(invocation), std::move(secrets), /*record=*/false);
    QObject::connect(&watch, &Source::updated, [&tally](const Update &update) { tally.add(update); });
    if (!runUntilFinished(watch)) {
        printMessage(Text::tr("Stopped without waiting for the servers, so the last seconds may be missing."));
        if (isLive && !tally.declared.isEmpty()) {
            // A server that has fallen silent must not pass for one that was well to the end.
            tally.declared.to = std::max(tally.declared.to, secondOf(tally.observation.serverNow(localNow())));
        }
    }
    return conclude(std::move(tally), invocation, isLive);
}

} // namespace

Observed observe(const Invocation &invocation)
{
    return looksLikeRecording(invocation.source) ? observeRecording(invocation) : observePipeline(invocation);
}

Watch watchFor(const Invocation &invocation)
{
    Watch watch = invocation.watch;
    const Time now = secondOf(localNow());
    if (watch.to && *watch.to < now && !watch.from && watch.binlogFiles.isEmpty()) {
        watch.from = *watch.to - watch.lookBack;
    }
    return watch;
}

Excerpt excerptFor(const Invocation &invocation)
{
    const Watch &watch = invocation.watch;
    if (!watch.binlogFiles.isEmpty()) {
        throw Error(Text::tr("%1 is a recording, and --binlog needs a pipeline.").arg(invocation.source));
    }
    return {.from = watch.from,
            .to = watch.to,
            .last = invocation.lookBack.value_or(watch.from ? Seconds(0) : Timeline::capacity),
            .leadIn = backlogLeadIn};
}

Pipeline pipelineFor(const Invocation &invocation)
{
    if (looksLikeRecording(invocation.source)) {
        throw Error(Text::tr("%1 is a recording, and this command needs a pipeline.").arg(invocation.source));
    }
    return readPipeline(invocation.source);
}

} // namespace joinwatch
