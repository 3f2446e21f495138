#pragma once

#include "app/main/opened_file.h"
#include "ui/window/main_window.h"

class QThreadPool;

namespace joinwatch {

class Secrets;
class SetupController;
class SharedServers;

/// Feeds one window from its pipeline or recording, and does what that window asks of them.
class WindowController : public QObject
{
    Q_OBJECT

public:
    /// What all windows share. It outlives them.
    struct Services
    {
        std::shared_ptr<Secrets> secrets;
        SetupController &setup;
        SharedServers &servers;
        QThreadPool &saving;
        bool record;
    };

    /// `replaced` is the controller of the same pipeline before an edit. It lets go of the server and of the recording,
    /// and its window keeps what it shows.
    WindowController(OpenedFile file, Services services, WindowController *replaced, QObject *parent);

    MainWindow &window() { return m_window; }
    const OpenedFile &file() const { return m_file; }

private:
    void watchPipeline(WindowController *replaced);
    void openOnRangeAskedFor();
    void replayRecording();
    void connectSetup();
    void connectTools();
    void askForRefusedPassword();
    void reportLogins(const Update &update);
    void showRecordingState(const QString &problem);
    void saveIncidentTo(const QString &path, TimeRange range, bool masked);

    OpenedFile m_file;
    Services m_services;
    MainWindow m_window;
    std::unique_ptr<Source> m_source;
    bool m_hasAskedForMysqlPassword = false;
    bool m_hasAskedForSearchPassword = false;
    bool m_isMysqlLive = false;
    bool m_isSearchLive = false;
    bool m_hadRecordingProblem = false;
};

} // namespace joinwatch
