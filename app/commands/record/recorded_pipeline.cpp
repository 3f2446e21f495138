#include "app/commands/record/recorded_pipeline.h"

#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {

RecordedPipeline::RecordedPipeline(std::unique_ptr<RecordedWatch> watch, const Pipeline &pipeline, const QString &path,
                                   const QString &prefix)
    : m_prefix(prefix)
    , m_status(pipeline)
    , m_mysql(Text::tr("Changes are being counted again."), prefix)
    , m_search(Text::tr("The search side is back."), prefix)
    , m_storage(Text::tr("Recording again. Nothing was lost."), prefix)
    , m_watch(std::move(watch))
{
    m_watch->recordTo(path, RecordingKind::Manual);
    QObject::connect(m_watch.get(), &Source::updated, [this](const Update &update) { follow(update); });
    QObject::connect(m_watch.get(), &RecordedWatch::recordingProblemChanged, [this](const QString &problem) {
        m_storage.note(problem.isEmpty()
                           ? problem
                           : Text::tr("%1 Watching goes on, and is stored once that is fixed.").arg(problem));
    });
    printMessage(Text::tr("Recording “%1” to %2.").arg(pipeline.name, path));
}

void RecordedPipeline::follow(const Update &update)
{
    m_status.apply(update);
    if (update.mysql && update.mysql->state != ConnectionState::Connecting) {
        m_mysql.note(update.mysql->problem);
        m_hasCounted = m_hasCounted || update.mysql->problem.isEmpty();
    }
    if (update.search && update.search->state != ConnectionState::Connecting) {
        m_search.note(update.search->problem);
    }
}

void RecordedPipeline::judge(StatusOutputs &outputs, Masking masking)
{
    const Analysis analysis = m_status.judge(localNow(), masking);
    const Observation &observation = m_status.observation();
    outputs.addMetrics(observation, analysis);
    // While history is read, the status passes through states that are no news. A failure is not one of them.
    const bool isStarting = observation.lookBack.running && analysis.problem.isEmpty();
    if (isStarting && analysis.status != Status::Critical) {
        return;
    }
    const Verdict &verdict = analysis.verdict;
    const Time now = secondOf(localNow());
    const std::optional<Status> previous = m_gate.follow(analysis.status, verdict.diagnosis, now);
    const std::pair story(analysis.status, verdict.diagnosis);
    // Trouble under a standing warning is logged at once, and any other change of diagnosis when it has held.
    if (m_logged != story
        && (!m_logged || m_logged->first != story.first || m_logged->second == Diagnosis::NearLimit || previous)) {
        m_logged = story;
        printMessage(m_prefix
                     + Text::tr("%1: %2").arg(labelOf(analysis.status),
                                              joinSentences({verdict.headline, verdict.detail, verdict.action})));
    }
    if (previous) {
        outputs.post(alertOf(observation, analysis, *previous, now));
    }
}

bool RecordedPipeline::stop()
{
    const QString loss = m_watch->stopRecording();
    if (!loss.isEmpty()) {
        printMessage(
            m_prefix
            + Text::tr("%1 The last samples were not stored. Run the command again to read them from the binlog.")
                  .arg(loss));
    }
    return loss.isEmpty() && (m_hasCounted || m_mysql.problem().isEmpty());
}

} // namespace joinwatch
