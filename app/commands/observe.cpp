#include "app/commands/observe.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/source_group.h"
#include "app/commands/stopping.h"
#include "app/commands/terminal.h"
#include "app/files.h"
#include "app/monitor/background_watch.h"
#include "app/monitor/shared_servers.h"
#include "app/recording/merging.h"
#include "models/core/error.h"
#include "models/core/format.h"
#include "models/core/text.h"

#include <QFileInfo>

#include <list>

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

Observed observeRecording(const QString &source, const Invocation &invocation)
{
    const Recording recording = readRecording(source, excerptFor(source, invocation));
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

/// A pipeline among the sources.
struct Watched
{
    ObservedSource &result;
    Tally tally;
    std::unique_ptr<BackgroundWatch> watch;
    bool hasFinished = false;
};

void observePipelines(const Invocation &invocation, std::list<Watched> &watched)
{
    const bool isLive = invocation.watch.binlogFiles.isEmpty();
    std::vector<Pipeline> logins;
    for (const Watched &each : watched) {
        // Downloaded files are read without the search side.
        const Pipeline &pipeline = each.tally.observation.pipeline;
        logins.push_back(isLive ? pipeline : Pipeline{.mysql = pipeline.mysql});
    }
    const std::shared_ptr<Secrets> secrets = secretsFor(logins);
    const Watch watch = watchFor(invocation);
    SharedServers servers;
    SourceGroup all;
    for (Watched &each : watched) {
        each.watch = std::make_unique<BackgroundWatch>(each.tally.observation.pipeline, watch, secrets,
                                                       /*record=*/false, &servers);
        QObject::connect(each.watch.get(), &Source::updated, [&each](const Update &update) { each.tally.add(update); });
        QObject::connect(each.watch.get(), &Source::finished, [&each] { each.hasFinished = true; });
        all.add(*each.watch);
    }
    if (!runUntilFinished(all)) {
        printMessage(Text::tr("Stopped without waiting for the servers, so the last seconds may be missing."));
    }
    for (auto &[result, tally, source, hasFinished] : watched) {
        if (!hasFinished && isLive && !tally.declared.isEmpty()) {
            // A server that has fallen silent must not pass for one that was well to the end.
            tally.declared.to = std::max(tally.declared.to, secondOf(tally.observation.serverNow(localNow())));
        }
        source.reset();
        result.observed = conclude(std::move(tally), invocation, isLive);
    }
}

} // namespace

QString ObservedSource::name() const
{
    return observed ? observed->observation.pipeline.name : stemOf(source);
}

std::vector<ObservedSource> observeEach(const Invocation &invocation)
{
    std::vector<ObservedSource> results(invocation.sources.size());
    std::list<Watched> watched;
    for (qsizetype index = 0; index < invocation.sources.size(); ++index) {
        ObservedSource &result = results[index];
        result.source = invocation.sources[index];
        try {
            if (looksLikeRecording(result.source)) {
                result.observed = observeRecording(result.source, invocation);
            } else {
                watched.push_back({result, {Observation(readPipeline(result.source))}});
            }
        } catch (const Error &error) {
            result.error = error.message();
        }
    }
    if (!watched.empty()) {
        observePipelines(invocation, watched);
    }
    return results;
}

Observed observe(const Invocation &invocation)
{
    ObservedSource result = std::move(observeEach(invocation).front());
    if (!result.observed) {
        throw Error(result.error);
    }
    return std::move(*result.observed);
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

Excerpt excerptFor(const QString &source, const Invocation &invocation)
{
    const Watch &watch = invocation.watch;
    if (!watch.binlogFiles.isEmpty()) {
        throw Error(Text::tr("%1 is a recording, and --binlog needs a pipeline.").arg(source));
    }
    return {.from = watch.from,
            .to = watch.to,
            .last = invocation.lookBack.value_or(watch.from ? Seconds(0) : Timeline::capacity),
            .leadIn = backlogLeadIn};
}

Pipeline pipelineIn(const QString &source)
{
    if (looksLikeRecording(source)) {
        throw Error(Text::tr("%1 is a recording, and this command needs a pipeline.").arg(source));
    }
    return readPipeline(source);
}

QString stemOf(const QString &source)
{
    return QFileInfo(source).completeBaseName();
}

void requireDistinctNames(const QStringList &sources, const QStringList &names)
{
    for (qsizetype index = 0; index < names.size(); ++index) {
        if (const qsizetype first = names.indexOf(names[index]); first < index) {
            throw Error(Text::tr("%1 and %2 are both named “%3”, so their metrics and alerts could not be told apart. "
                                 "Give one of them another name.")
                            .arg(sources[first], sources[index], names[index]));
        }
    }
}

} // namespace joinwatch
