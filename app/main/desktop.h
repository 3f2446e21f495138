#pragma once

#include "app/main/setup_controller.h"
#include "app/main/window_controller.h"
#include "app/monitor/shared_servers.h"

#include <QThreadPool>

namespace joinwatch {

class PipelinesWindow;
class StartPage;

/// The windows of the application: the start page, one for all live pipelines, and one for each replay.
class Desktop : public QObject
{
    Q_OBJECT

public:
    explicit Desktop(Invocation invocation);
    ~Desktop() override;

    /// Opens the sources of the command line, or else the pipelines that were open last, or else the start page.
    void start();
    void closeWindows();

private:
    void showStartPage();
    void open(const Invocation &invocation);
    void openPaths(const QStringList &paths, const QStringList &binlogFiles = {});
    void show(const OpenedFiles &files);
    void replay(const OpenedFile &file);
    void watch(const OpenedFile &file);
    void stopWatching(const QString &path);
    void closePipelines();

    PipelinesWindow &pipelinesWindow();
    WindowController *newController(const OpenedFile &file, WindowController *replaced = nullptr);
    void connectMenus(const SharedActions &actions, QWidget *window);

    void showError(const QString &message);
    void chooseFiles(QWidget *window);
    void chooseBinlogFiles(WindowController *controller);
    QList<WindowController *> controllers() const;

    Invocation m_invocation;
    std::shared_ptr<Secrets> m_secrets;
    SetupController m_setup;
    SharedServers m_servers;
    QThreadPool m_saving;
    std::unique_ptr<StartPage> m_startPage;
    std::unique_ptr<PipelinesWindow> m_pipelinesWindow;
    QHash<QString, WindowController *> m_watched; ///< The live ones among the children, by path.
};

/// Runs the event loop until the last window closes. Needs a QApplication.
ExitCode runDesktop(const Invocation &invocation);

} // namespace joinwatch
