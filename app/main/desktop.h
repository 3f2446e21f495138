#pragma once

#include "app/main/setup_controller.h"
#include "app/main/window_controller.h"

#include <QThreadPool>

namespace joinwatch {

class StartPage;

/// The windows of the application: the start page, and one for each open pipeline or recording.
class Desktop : public QObject
{
    Q_OBJECT

public:
    explicit Desktop(Invocation invocation);
    ~Desktop() override;

    /// Opens the source of the command line, or else the start page.
    void start();
    void closeWindows();

private:
    using Reader = std::function<OpenedFile()>;

    void showStartPage();
    void open(const Reader &read);
    void openPath(const QString &path, const QStringList &binlogFiles = {});
    void addWindow(const OpenedFile &file);
    void showError(const QString &message);
    void chooseFile(QWidget *window);
    void chooseBinlogFiles(WindowController *controller);
    QList<WindowController *> controllers() const;

    Invocation m_invocation;
    std::shared_ptr<Secrets> m_secrets;
    SetupController m_setup;
    QThreadPool m_saving;
    std::unique_ptr<StartPage> m_startPage;
};

/// Runs the event loop until the last window closes. Needs a QApplication.
ExitCode runDesktop(const Invocation &invocation);

} // namespace joinwatch
