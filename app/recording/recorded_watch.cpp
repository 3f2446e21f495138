#include "app/recording/recorded_watch.h"

#include "app/monitor.h"
#include "app/recording/recorder.h"

namespace joinwatch {
namespace {

/// The longest range that the window offers at a click. More is read when the user looks further back.
constexpr std::chrono::hours historyAtStart{24};

Time wantedStartOf(const Watch &watch)
{
    return watch.from.value_or(secondOf(localNow()) - watch.lookBack);
}

} // namespace

RecordedWatch::RecordedWatch(Pipeline pipeline, Watch watch, Secrets &secrets)
    : m_pipeline(std::move(pipeline))
    , m_watch(std::move(watch))
    , m_secrets(secrets)
{}

RecordedWatch::~RecordedWatch() = default;

void RecordedWatch::recordTo(const QString &path, RecordingKind kind)
{
    auto recorder = std::make_unique<Recorder>(path, kind, m_pipeline);
    m_history = readRecording(path, {.from = wantedStartOf(m_watch), .last = historyAtStart});
    m_recorder = std::move(recorder);
    connect(m_recorder.get(), &Recorder::problemChanged, this, &RecordedWatch::recordingProblemChanged);
}

void RecordedWatch::start()
{
    replayOrStopRecording([this] { return m_history; });
    m_history.blocks.clear();
    replayBackOverGap();
    // The last census stands until a new one is finished.
    m_seam.note({.censuses = m_history.state.censuses});
    emit updated({.censuses = m_history.state.censuses});

    const Watch resumed = m_seam.resume(m_watch, m_history.state.checkpoint);
    m_holeToFill = m_seam.firstHole(wantedStartOf(m_watch));
    m_monitor = std::make_unique<Monitor>(m_pipeline, resumed, m_secrets);
    connect(m_monitor.get(), &Source::updated, this, &RecordedWatch::admit);
    connect(m_monitor.get(), &Source::finished, this, &Source::finished);
    m_monitor->start();
}

void RecordedWatch::finish()
{
    m_holeToFill.reset();
    m_monitor->finish();
}

void RecordedWatch::lookFurtherBack(Time from)
{
    replayBackTo(from);
    m_seam.prepareToLookBack();
    m_monitor->lookFurtherBack(from);
}

void RecordedWatch::cancelLookBack()
{
    m_holeToFill.reset();
    m_monitor->cancelLookBack();
}

void RecordedWatch::retryLogins()
{
    m_monitor->retryLogins();
}

QString RecordedWatch::stopRecording()
{
    if (const std::unique_ptr<Recorder> recorder = std::move(m_recorder)) {
        m_lossCause = recorder->close();
    }
    return m_lossCause;
}

void RecordedWatch::replayOrStopRecording(const std::function<Recording()> &read)
{
    try {
        const Recording recording = read();
        for (qsizetype block = 0; block < recording.blocks.size(); ++block) {
            const Update samples = samplesOf(recording, block);
            m_seam.note(samples);
            emit updated(samples);
        }
    } catch (const Error &error) {
        // Without knowing what the file holds, more recording could store a change twice.
        stopRecording();
        m_history = {};
        m_lossCause = error.message();
        emit recordingProblemChanged(error.message());
    }
}

void RecordedWatch::replayBackTo(Time from)
{
    if (std::max(from, m_history.span.from) < m_history.range.from) {
        const Excerpt older{.from = from, .to = std::exchange(m_history.range.from, from), .last = {}};
        replayOrStopRecording([&] { return readRecording(m_history.path, older); });
    }
}

/// The checkpoint, or the place where a catch-up was cut short, may lie days before the end of the file. The seam
/// finds neither unless it knows where the gap begins.
void RecordedWatch::replayBackOverGap()
{
    const Time earliest = std::max<Time>(m_history.span.from, m_history.span.to - Timeline::capacity);
    while (m_history.range.from > earliest && m_seam.isGap(m_history.range.from)) {
        replayBackTo(std::max<Time>(earliest, m_history.range.from - historyAtStart));
    }
}

void RecordedWatch::admit(const Update &report)
{
    const Update update = m_seam.admit(report);
    if (m_recorder) {
        m_recorder->add(update);
    }
    emit updated(update);

    const bool hasCaughtUp = report.lookBack && !report.lookBack->running;
    if (m_holeToFill && hasCaughtUp) {
        lookFurtherBack(*std::exchange(m_holeToFill, {}));
    }
}

} // namespace joinwatch
