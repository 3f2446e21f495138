#pragma once

#include "app/monitor/catch_up.h"
#include "app/monitor/deduplicator.h"
#include "app/recording/file_format.h"
#include "app/recording/recording.h"

#include <memory>

namespace joinwatch {

class Monitor;
class Recorder;
class Seat;
class Secrets;
class SharedServers;

/// A Monitor that goes on from a recording: it reports the recorded history, fills the time since from the binlog, and
/// records all that is new. Unlike other Sources it reads files, so the window keeps it off the GUI thread.
class RecordedWatch : public Source
{
    Q_OBJECT

public:
    /// Watches that are made with the same `servers` share their streams.
    RecordedWatch(Pipeline pipeline, Watch watch, std::shared_ptr<Secrets> secrets, SharedServers *servers = nullptr);
    ~RecordedWatch() override;

    /// Call before start(). Throws Error when the file is refused; it can then still watch, without recording.
    void recordTo(const QString &path, RecordingKind kind);

    void start() override;
    void finish() override;

    void lookFurtherBack(Time from);
    void cancelLookBack();
    void retryLogins();

    /// Stores the rest and closes the file. Gives the cause if something was lost.
    QString stopRecording();

signals:
    /// Empty when recording works again.
    void recordingProblemChanged(const QString &problem);

private:
    void replayOrStopRecording(const std::function<Recording()> &read);
    void replayBackTo(Time from);
    void replayBackOverGap();
    void admit(const Update &report);
    void startDueLookBack();

    Pipeline m_pipeline;
    Watch m_watch;
    std::shared_ptr<Secrets> m_secrets;
    std::unique_ptr<Seat> m_seat; ///< Until the monitor takes it.
    Recording m_history;
    Deduplicator m_deduplicator;
    CatchUp m_catchUp;
    bool m_isFinishing = false;
    QString m_lossCause;
    std::unique_ptr<Monitor> m_monitor;
    std::unique_ptr<Recorder> m_recorder; ///< Destroyed first, so that a source that is slow to stop costs no data.
};

} // namespace joinwatch
