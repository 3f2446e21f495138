#include "app/commands/commands.h"

#include "app/commands/terminal.h"
#include "app/files.h"
#include "app/login/secrets.h"
#include "app/recording/retell.h"
#include "app/recording/recorded_watch.h"
#include "models/core/text.h"
#include "models/report/report.h"

#include <QFileInfo>
#include <QTimer>

namespace joinwatch {
namespace {

using namespace std::chrono_literals;

/// A frozen server must not hold up a service's stop. What is unsettled lies past the checkpoint, for the next run.
constexpr Milliseconds patienceWhenStopped{800};

/// Logs a condition when it begins, changes or ends, and not each time that it is seen.
class ConditionLog
{
public:
    explicit ConditionLog(QString allClear)
        : m_allClear(std::move(allClear))
    {}

    void note(const QString &problem)
    {
        if (std::exchange(m_problem, problem) != problem) {
            printMessage(problem.isEmpty() ? m_allClear : problem);
        }
    }

    const QString &problem() const { return m_problem; }

private:
    QString m_allClear;
    QString m_problem;
};

/// Keeps a Prometheus text file current with the analysis of the last hour.
class MetricsFile
{
public:
    /// Throws Error when the file cannot be written.
    MetricsFile(QString path, const Pipeline &pipeline)
        : m_path(std::move(path))
        , m_observation(pipeline)
    {
        write();
        QObject::connect(&m_timer, &QTimer::timeout, [this] { refresh(); });
        m_timer.start(2s);
    }

    void apply(const Update &update) { m_observation.apply(update); }

    /// Whether it could be written.
    bool refresh()
    {
        forgetOldHistory();
        try {
            write();
            m_log.note({});
        } catch (const Error &error) {
            m_log.note(error.message());
        }
        return m_log.problem().isEmpty();
    }

private:
    void write() const
    {
        const PreciseTime now = m_observation.serverNow(localNow());
        const Time end = secondOf(now) + 1s;
        replaceFile(m_path, prometheusReport(m_observation, analyse(m_observation, {end - 1h, end}, now)));
    }

    /// A service runs for months, and a day is enough to model the backlog.
    void forgetOldHistory()
    {
        const TimeRange extent = m_observation.timeline.extent();
        if (extent.length() > 36h) {
            Observation recent(m_observation.pipeline);
            retell(m_observation, {extent.to - 24h, extent.to + 1h},
                   [&](const Update &update) { recent.apply(update); });
            m_observation = std::move(recent);
        }
    }

    QString m_path;
    Observation m_observation;
    QTimer m_timer;
    ConditionLog m_log{Text::tr("The metrics file is current again.")};
};

void refuseMetricsOverInput(const Invocation &invocation)
{
    const auto resolved = [](const QFileInfo &file) {
        return file.exists() ? file.canonicalFilePath() : file.absoluteFilePath();
    };
    const QString metrics = resolved(QFileInfo(invocation.metricsFile));
    if (metrics == resolved(QFileInfo(invocation.source)) || metrics == resolved(QFileInfo(invocation.output))
        || looksLikeRecording(metrics)) {
        throw Error(
            Text::tr("--metrics-file would overwrite %1. Give it a file of its own.").arg(invocation.metricsFile));
    }
}

} // namespace

ExitCode runRecord(const Invocation &invocation)
{
    const Pipeline pipeline = pipelineFor(invocation);
    if (!invocation.metricsFile.isEmpty()) {
        refuseMetricsOverInput(invocation);
    }
    const std::unique_ptr<Secrets> secrets = secretsFor(pipeline);
    RecordedWatch watch(pipeline, watchFor(invocation), *secrets);
    watch.recordTo(invocation.output, RecordingKind::Manual);

    std::optional<MetricsFile> metrics;
    if (!invocation.metricsFile.isEmpty()) {
        metrics.emplace(invocation.metricsFile, pipeline);
    }

    ConditionLog mysql(Text::tr("Changes are being counted again."));
    ConditionLog search(Text::tr("The search side is back."));
    ConditionLog storage(Text::tr("Recording again. Nothing was lost."));
    bool hasCounted = false;
    QObject::connect(&watch, &Source::updated, [&](const Update &update) {
        if (metrics) {
            metrics->apply(update);
        }
        if (update.mysql && update.mysql->link != Link::Connecting) {
            mysql.note(update.mysql->problem);
            hasCounted = hasCounted || update.mysql->problem.isEmpty();
        }
        if (update.search && update.search->link != Link::Connecting) {
            search.note(update.search->problem);
        }
    });
    QObject::connect(&watch, &RecordedWatch::recordingProblemChanged, [&](const QString &problem) {
        storage.note(problem.isEmpty()
                         ? problem
                         : Text::tr("%1 Watching goes on, and is stored once that is fixed.").arg(problem));
    });

    printMessage(Text::tr("Recording “%1” to %2.").arg(pipeline.name, invocation.output));
    runUntilFinished(watch, patienceWhenStopped);

    if (const QString problem = watch.stopRecording(); !problem.isEmpty()) {
        throw Error(Text::tr("%1 The last samples were not stored. Run the command again to read them from the binlog.")
                        .arg(problem));
    }
    const bool areMetricsCurrent = !metrics || metrics->refresh();
    const bool neverReachedServer = !hasCounted && !mysql.problem().isEmpty();
    return areMetricsCurrent && !neverReachedServer ? ExitOk : ExitUnknown;
}

} // namespace joinwatch
