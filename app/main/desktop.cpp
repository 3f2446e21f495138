#include "app/main/desktop.h"

#include "app/commands/stopping.h"
#include "app/commands/terminal.h"
#include "app/main/in_background.h"
#include "app/main/recent_files.h"
#include "app/monitor/background_watch.h"
#include "app/platform/console.h"
#include "ui/theme/theme.h"
#include "ui/window/pipelines_window.h"

#include <QAction>
#include <QApplication>
#include <QFileDialog>
#include <QSettings>

namespace joinwatch {
namespace {

/// Long enough for somebody to unlock the keychain.
constexpr std::chrono::minutes keychainPatience{1};
/// Long enough for the recordings to close.
constexpr Milliseconds longestQuit{800};

/// Not modal to other windows, and with no event loop of its own.
QFileDialog *newOpenDialog(QWidget *window, const QString &title, const QString &filters)
{
    auto *dialog = new QFileDialog(window, title, {}, filters);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->open();
    return dialog;
}

QStringList filesOfPipelinesFolder()
{
    QStringList paths;
    for (const QFileInfo &file : QDir(pipelinesFolder()).entryInfoList({"*.toml"}, QDir::Files)) {
        paths << file.filePath();
    }
    return paths;
}

} // namespace

Desktop::Desktop(Invocation invocation)
    : m_invocation(std::move(invocation))
    , m_secrets(std::make_shared<Secrets>(Secrets::Prompt(), keychainPatience))
    , m_setup(*m_secrets)
{
    connect(&m_setup, &SetupController::saved, this, [this](const QString &path) { openPaths({path}); });
    connect(&m_setup, &SetupController::failed, this, &Desktop::showError);
}

Desktop::~Desktop()
{
    closeWindows();
}

void Desktop::start()
{
    if (m_invocation.sources.isEmpty()) {
        m_invocation.sources = watchedPipelines();
        m_invocation.startPageOnError = true;
    }
    if (m_invocation.sources.isEmpty()) {
        showStartPage();
    } else {
        open(m_invocation);
    }
}

void Desktop::closeWindows()
{
    m_watched.clear();
    qDeleteAll(controllers());
    m_pipelinesWindow.reset();
    m_startPage.reset();
    m_saving.waitForDone();
}

void Desktop::showStartPage()
{
    m_startPage = std::make_unique<StartPage>();
    StartPage *page = m_startPage.get();
    connect(page, &StartPage::newPipelineRequested, this, [this, page] { m_setup.newPipeline(page); });
    connect(page, &StartPage::openRequested, this, [this, page] { chooseFiles(page); });
    connect(page, &StartPage::sampleRequested, this, [this] {
        inBackground(
            *QThreadPool::globalInstance(), this, openSample, [this](const OpenedFile &sample) { replay(sample); },
            [this](const QString &message) { showError(message); });
    });
    connect(page, &StartPage::pipelinesRequested, this, [this](const QStringList &paths) { openPaths(paths); });
    connect(page, &StartPage::recentRequested, this, [this](const QString &path) { openPaths({path}); });
    connect(page, &StartPage::editRequested, this,
            [this, page](const QString &path) { m_setup.editPipeline(path, page); });
    connect(page, &StartPage::forgetRequested, this, [page](const QString &path) {
        forgetRecentFile(path);
        page->setRecent(recentFiles());
    });
    inBackground(
        *QThreadPool::globalInstance(), page, filesOfPipelinesFolder,
        [page](const QStringList &paths) { page->setPipelines(paths); },
        [page](const QString &message) { page->showError(message); });
    page->setRecent(recentFiles());
    page->show();
}

void Desktop::open(const Invocation &invocation)
{
    inBackground(
        *QThreadPool::globalInstance(), this, [invocation] { return openFiles(invocation); },
        [this](const OpenedFiles &files) { show(files); }, [this](const QString &message) { showError(message); });
}

void Desktop::openPaths(const QStringList &paths, const QStringList &binlogFiles)
{
    open({.sources = paths, .watch = {.byteBudget = m_invocation.watch.byteBudget, .binlogFiles = binlogFiles}});
}

/// All in one turn of the event loop, so that pipelines on one server share a look-back.
void Desktop::show(const OpenedFiles &files)
{
    const bool isOneFile = files.opened.size() + files.broken.size() == 1;
    QStringList rows;
    for (const auto &[path, problem] : files.broken) {
        // A pipeline that is being watched is worth more than its file.
        const bool hasRow = m_pipelinesWindow && m_pipelinesWindow->paths().contains(path);
        if (m_watched.contains(path) || (isOneFile && !hasRow)) {
            showError(problem);
        } else {
            pipelinesWindow().addBroken(path, problem);
            rows << path;
        }
    }
    for (const OpenedFile &file : files.opened) {
        if (file.isLive()) {
            watch(file);
            rows << file.path;
        } else {
            replay(file);
        }
        const auto kind = file.recording ? RecentFile::Kind::Recording : RecentFile::Kind::Pipeline;
        rememberRecentFile({kind, file.pipeline.name, file.path, QDateTime::currentDateTime()});
    }
    if (!rows.isEmpty()) {
        if (rows.size() == 1) {
            m_pipelinesWindow->showPipeline(rows.front());
        } else {
            m_pipelinesWindow->showOverview();
        }
        m_pipelinesWindow->bringToFront();
        rememberWatchedPipelines(m_pipelinesWindow->paths());
    }
    if (!rows.isEmpty() || !files.opened.empty()) {
        m_startPage.reset();
    }
}

void Desktop::replay(const OpenedFile &file)
{
    WindowController *controller = newController(file);
    connect(&controller->window(), &MainWindow::closed, controller, &QObject::deleteLater);
    controller->window().show();
}

void Desktop::watch(const OpenedFile &file)
{
    WindowController *earlier = m_watched.value(file.path);
    if (earlier != nullptr && earlier->file().pipeline == file.pipeline) {
        return;
    }
    WindowController *controller = m_watched[file.path] = newController(file, earlier);
    pipelinesWindow().add(file.path, controller->window());
    if (earlier != nullptr) {
        controller->window().adoptTicketEdits(earlier->window());
        earlier->deleteLater();
    }
}

void Desktop::stopWatching(const QString &path)
{
    m_pipelinesWindow->remove(path);
    if (WindowController *controller = m_watched.take(path)) {
        controller->deleteLater();
    }
    rememberWatchedPipelines(m_pipelinesWindow->paths());
    if (m_pipelinesWindow->paths().isEmpty()) {
        showStartPage(); // First, since closing the last window ends the application.
        m_pipelinesWindow->close();
    } else {
        m_pipelinesWindow->showMessage(tr("No longer watching %1.").arg(QDir::toNativeSeparators(path)), Tone::Neutral);
    }
}

/// They stay remembered for the next start.
void Desktop::closePipelines()
{
    for (WindowController *controller : std::exchange(m_watched, {})) {
        controller->deleteLater();
    }
    m_pipelinesWindow->disconnect(this);
    m_pipelinesWindow.release()->deleteLater();
}

PipelinesWindow &Desktop::pipelinesWindow()
{
    if (!m_pipelinesWindow) {
        m_pipelinesWindow = std::make_unique<PipelinesWindow>();
        PipelinesWindow *window = m_pipelinesWindow.get();
        connectMenus(window->sharedActions(), window);
        connect(window, &PipelinesWindow::retryRequested, this, [this](const QString &path) { openPaths({path}); });
        connect(window, &PipelinesWindow::stopWatchingRequested, this, &Desktop::stopWatching);
        connect(window, &PipelinesWindow::closed, this, &Desktop::closePipelines);
    }
    return *m_pipelinesWindow;
}

WindowController *Desktop::newController(const OpenedFile &file, WindowController *replaced)
{
    auto *controller =
        new WindowController(file, {m_secrets, m_setup, m_servers, m_saving, m_invocation.record}, replaced, this);
    MainWindow *window = &controller->window();
    connectMenus(window->sharedActions(), window);
    connect(window, &MainWindow::openBinlogFilesRequested, this, [this, controller] { chooseBinlogFiles(controller); });
    return controller;
}

void Desktop::connectMenus(const SharedActions &actions, QWidget *window)
{
    connect(actions.newPipeline, &QAction::triggered, this, [this, window] { m_setup.newPipeline(window); });
    connect(actions.open, &QAction::triggered, this, [this, window] { chooseFiles(window); });
    connect(actions.startPage, &QAction::triggered, this, &Desktop::showStartPage);
}

/// Where the user is looking, or else in any window.
void Desktop::showError(const QString &message)
{
    QList<WindowController *> replays = controllers();
    replays.removeIf([](const WindowController *controller) { return controller->file().isLive(); });
    const auto active = std::ranges::find_if(
        replays, [](WindowController *controller) { return controller->window().isActiveWindow(); });
    const bool isInPipelines = m_pipelinesWindow && m_pipelinesWindow->isActiveWindow();
    if (active != replays.end()) {
        (*active)->window().showMessage(message, Tone::Critical);
    } else if (m_startPage && m_startPage->isVisible() && !isInPipelines) {
        m_startPage->showError(message);
    } else if (m_pipelinesWindow) {
        m_pipelinesWindow->showMessage(message, Tone::Critical);
    } else if (!replays.isEmpty()) {
        replays.back()->window().showMessage(message, Tone::Critical);
    } else if (m_invocation.startPageOnError || !platform::canShowMessages()) {
        showStartPage();
        m_startPage->showError(message);
    } else {
        printMessage(message);
        QCoreApplication::exit(ExitUnknown);
    }
}

void Desktop::chooseFiles(QWidget *window)
{
    const QString filters = tr("Pipelines and recordings (*.toml *.jwrec);;All files (*)");
    const QFileDialog *dialog = newOpenDialog(window, tr("Open"), filters);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList &paths) { openPaths(paths); });
}

void Desktop::chooseBinlogFiles(WindowController *controller)
{
    const QFileDialog *dialog = newOpenDialog(&controller->window(), tr("Open binlog files"), {});
    connect(dialog, &QFileDialog::filesSelected, this,
            [this, path = controller->file().path](const QStringList &files) { openPaths({path}, files); });
}

QList<WindowController *> Desktop::controllers() const
{
    return findChildren<WindowController *>(Qt::FindDirectChildrenOnly);
}

ExitCode runDesktop(const Invocation &invocation)
{
    QGuiApplication::setDesktopFileName(QStringLiteral("joinwatch"));
    QGuiApplication::setWindowIcon(QIcon(QStringLiteral(":/icons/joinwatch.png")));
    installTheme();

    const StopRequest stop;
    QObject::connect(&stop, &StopRequest::received, &QApplication::closeAllWindows);
    QObject::connect(&stop, &StopRequest::received, [] { QCoreApplication::exit(ExitOk); });
    Desktop desktop(invocation);
    desktop.start();
    const auto code = static_cast<ExitCode>(QApplication::exec());
    desktop.closeWindows();
    QSettings().sync();

    exitAtTheLatest(code, longestQuit);
    BackgroundWatch::waitForAll();
    return code;
}

} // namespace joinwatch
