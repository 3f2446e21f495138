#include "app/commands/commands.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/record/recorded_pipeline.h"
#include "app/commands/source_group.h"
#include "app/commands/stopping.h"
#include "app/files.h"
#include "app/monitor/shared_servers.h"
#include "app/worker_failure.h"
#include "models/core/text.h"

#include <QDir>
#include <QTimer>

#include <list>

namespace joinwatch {
namespace {

constexpr Seconds awaitedStatusInterval{2};
constexpr Seconds loggedStatusInterval{10};

/// A pipeline file, and where it is to be recorded.
struct Job
{
    QString source;
    QString recording;
    std::optional<Pipeline> pipeline; ///< Unset if the file cannot be read.

    QString name() const { return pipeline ? pipeline->name : stemOf(source); }
};

bool recordsToFolder(const Invocation &invocation)
{
    return invocation.sources.size() > 1 || invocation.output.endsWith(u'/') || QFileInfo(invocation.output).isDir();
}

/// One pipeline's failure is the command's. Among several it is logged, and the others go on.
template <typename Work>
void attemptAmong(const Invocation &invocation, const Job &job, const Work &work)
{
    if (invocation.sources.size() == 1) {
        work();
    } else {
        attempt(work, [&job](const Error &error) {
            printMessage(Text::tr("%1 is not recorded: %2").arg(job.source, error.message()));
        });
    }
}

std::vector<Job> jobsOf(const Invocation &invocation)
{
    std::vector<Job> jobs;
    for (const QString &source : invocation.sources) {
        Job job{source, recordsToFolder(invocation) ? QDir(invocation.output).filePath(stemOf(source) + ".jwrec")
                                                    : invocation.output};
        // Some file systems take names in either case for the same.
        const auto clash = std::ranges::find_if(jobs, [&job](const Job &other) {
            return other.recording.compare(job.recording, Qt::CaseInsensitive) == 0;
        });
        if (clash != jobs.end()) {
            throw Error(Text::tr("%1 and %2 would both be recorded to %3. Rename one of them.")
                            .arg(clash->source, source, job.recording));
        }
        attemptAmong(invocation, job, [&] { job.pipeline = pipelineIn(source); });
        jobs.push_back(std::move(job));
    }
    return jobs;
}

void checkOutputs(const Invocation &invocation, const std::vector<Job> &jobs)
{
    if (recordsToFolder(invocation)
        && (invocation.output.endsWith(u".jwrec") || QFileInfo(invocation.output).isFile())) {
        throw Error(
            Text::tr("With several pipelines, --output names a folder, not the file %1.").arg(invocation.output));
    }
    if (invocation.metricsFile.isEmpty()) {
        return;
    }
    const QString metrics = resolvedPathOf(invocation.metricsFile);
    const auto isOverwritten = [&metrics](const Job &job) {
        return metrics == resolvedPathOf(job.source) || metrics == resolvedPathOf(job.recording);
    };
    if (std::ranges::any_of(jobs, isOverwritten) || looksLikeRecording(metrics)) {
        throw Error(
            Text::tr("--metrics-file would overwrite %1. Give it a file of its own.").arg(invocation.metricsFile));
    }
}

std::list<RecordedPipeline> openRecordings(const Invocation &invocation, const std::vector<Job> &jobs)
{
    std::vector<Pipeline> pipelines;
    for (const Job &job : jobs) {
        if (job.pipeline) {
            pipelines.push_back(*job.pipeline);
        }
    }
    const std::shared_ptr<Secrets> secrets = secretsFor(pipelines);
    const Watch watch = watchFor(invocation);
    SharedServers servers;
    std::list<RecordedPipeline> recorded;
    for (const Job &job : jobs) {
        attemptAmong(invocation, job, [&] {
            if (job.pipeline) {
                recorded.emplace_back(std::make_unique<RecordedWatch>(*job.pipeline, watch, secrets, &servers),
                                      *job.pipeline, job.recording,
                                      jobs.size() > 1 ? stemOf(job.source) + ": " : QString());
            }
        });
    }
    return recorded;
}

ExitCode sendTestMessage(const Invocation &invocation)
{
    QStringList names;
    for (const QString &source : invocation.sources) {
        names.append(pipelineIn(source).name);
    }
    deliver(webhookFrom(invocation.webhookVariable, invocation.webhookFormat),
            testAlert(names.join(u", "), secondOf(localNow())));
    printMessage(Text::tr("The webhook took the test message."));
    return ExitOk;
}

} // namespace

ExitCode runRecord(const Invocation &invocation)
{
    if (invocation.webhookTest) {
        return sendTestMessage(invocation);
    }
    const std::vector<Job> jobs = jobsOf(invocation);
    checkOutputs(invocation, jobs);
    QStringList names;
    std::ranges::transform(jobs, std::back_inserter(names), &Job::name);
    if (!invocation.metricsFile.isEmpty() || !invocation.webhookVariable.isEmpty()) {
        requireDistinctNames(invocation.sources, names);
    }
    StatusOutputs outputs(invocation, names);

    // Nothing has been created up to here, so a mistake in the command leaves no recording behind.
    if (recordsToFolder(invocation) && !QDir().mkpath(invocation.output)) {
        throw Error(Text::tr("The folder %1 cannot be created.").arg(invocation.output));
    }
    std::list<RecordedPipeline> recorded = openRecordings(invocation, jobs);
    if (recorded.empty()) {
        return ExitUnknown;
    }
    const auto judge = [&] {
        for (RecordedPipeline &pipeline : recorded) {
            pipeline.judge(outputs, invocation.masking);
        }
        outputs.writeMetrics();
    };
    QTimer timer;
    QObject::connect(&timer, &QTimer::timeout, judge);
    timer.start(outputs.areAwaited() ? awaitedStatusInterval : loggedStatusInterval);

    SourceGroup all;
    for (RecordedPipeline &pipeline : recorded) {
        all.add(pipeline.source());
    }
    runUntilFinished(all); // What is left unsettled lies past the checkpoint, for the next run.

    const auto stored = std::ranges::count_if(recorded, &RecordedPipeline::stop);
    judge();
    const ExitCode code = outputs.finish() && stored == std::ssize(jobs) ? ExitOk : ExitUnknown;
    exitAtTheLatest(code); // Destroying a watch waits for its threads.
    return code;
}

} // namespace joinwatch
