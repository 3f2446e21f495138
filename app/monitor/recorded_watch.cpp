#include "app/monitor/recorded_watch.h"

#include "app/monitor/monitor.h"
#include "app/monitor/shared_servers.h"
#include "app/recording/recorder.h"
#include "app/watch/seat.h"

namespace joinwatch {
namespace {

/// The longest range that the window offers at a click. More is read when the user looks further back.
constexpr std::chrono::hours historyAtStart{24};

Time wantedStartOf(const Watch &watch)
{
    return watch.neededFrom(secondOf(localNow()));
}

/// The first second that a report counts changes in, or declares to be seen.
Time firstCountedIn(const Update &report)
{
    Time first = Time::max();
    for (const ChangeSample &sample : report.changes) {
        first = std::min(first, sample.time);
    }
    for (const Coverage &coverage : report.coverage) {
        first = coverage.quality == Quality::Gap ? first : std::min(first, coverage.range.from);
    }
    return first;
}

} // namespace

RecordedWatch::RecordedWatch(Pipeline pipeline, Watch watch, std::shared_ptr<Secrets> secrets, SharedServers *servers)
    : m_pipeline(std::move(pipeline))
    , m_watch(std::move(watch))
    , m_secrets(std::move(secrets))
{
    SharedServers own;
    m_seat = (servers ? *servers : own).seatFor(m_pipeline, m_watch, m_secrets);
}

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
    m_deduplicator = Deduplicator(m_history.state);
    replayOrStopRecording([this] { return m_history; });
    m_history.blocks.clear();
    TimeRange backfill = m_history.state.backfill.value_or(TimeRange());
    if (!backfill.isEmpty()) {
        replayBackTo(backfill.from - Seconds(1));
    }
    replayBackOverGap();
    // The last census stands until a new one is finished.
    emit updated({.censuses = m_history.state.censuses});

    // A shared look-back cannot begin at the checkpoint of each, and takes their holes in its stride.
    const Time wanted = wantedStartOf(m_watch);
    const bool isShared = m_seat->hasCompany();
    const Watch resumed = isShared ? m_deduplicator.resumeByTime(m_watch, wanted) : m_deduplicator.resume(m_watch);
    const std::optional<Time> hole = isShared ? std::nullopt : m_deduplicator.firstHole(wanted);
    if (const std::optional<Time> unreadFrom = hole ? hole : resumed.from) {
        backfill = {*unreadFrom, std::max(*unreadFrom, secondOf(localNow())) + Seconds(1)};
    }
    m_catchUp = CatchUp(backfill);
    if (hole) {
        m_catchUp.want(*hole);
    }
    m_monitor = std::make_unique<Monitor>(m_pipeline, resumed, *m_secrets, std::move(m_seat));
    connect(m_monitor.get(), &Source::updated, this, &RecordedWatch::admit);
    connect(m_monitor.get(), &Source::finished, this, &Source::finished);
    m_monitor->start();
}

void RecordedWatch::finish()
{
    m_isFinishing = true;
    m_monitor->finish();
}

void RecordedWatch::lookFurtherBack(Time from)
{
    m_catchUp.want(from);
    startDueLookBack();
}

void RecordedWatch::cancelLookBack()
{
    m_catchUp.cancel();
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
            m_deduplicator.note(samples);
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

/// The checkpoint, or the place where a catch-up was cut short, may lie days before the end of the file. The
/// deduplicator finds neither unless it knows where the gap begins.
void RecordedWatch::replayBackOverGap()
{
    const Time earliest = std::max<Time>(m_history.span.from, m_history.span.to - Timeline::capacity);
    while (m_history.range.from > earliest && m_deduplicator.isGap(m_history.range.from)) {
        replayBackTo(std::max<Time>(earliest, m_history.range.from - historyAtStart));
    }
}

void RecordedWatch::admit(const Update &report)
{
    // A source may read a lead-in from before the time that it was asked for.
    if (const Time first = firstCountedIn(report); first < m_history.range.from) {
        replayBackTo(first - std::chrono::hours(1));
    }
    Update update = m_deduplicator.admit(report);
    m_catchUp.track(update);
    if (m_recorder) {
        m_recorder->add(update);
    }
    emit updated(update);
    startDueLookBack();
}

void RecordedWatch::startDueLookBack()
{
    if (m_isFinishing) {
        return;
    }
    if (const std::optional<Time> from = m_catchUp.takeDueLookBack()) {
        replayBackTo(*from);
        m_deduplicator.prepareToLookBack();
        m_monitor->lookFurtherBack(*from);
    }
}

} // namespace joinwatch
