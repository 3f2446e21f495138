#include "app/main/desktop.h"

#include "app/commands/stopping.h"
#include "app/commands/terminal.h"
#include "app/main/in_background.h"
#include "app/main/recent_files.h"
#include "app/monitor/background_watch.h"
#include "app/platform/console.h"
#include "ui/theme/theme.h"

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
QFileDialog *newOpenDialog(QWidget *window, const QString &title, const QString &filters, QFileDialog::FileMode mode)
{
    auto *dialog = new QFileDialog(window, title, {}, filters);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    dialog->open();
    return dialog;
}

} // namespace

Desktop::Desktop(Invocation invocation)
    : m_invocation(std::move(invocation))
    , m_secrets(std::make_shared<Secrets>(Secrets::Prompt(), keychainPatience))
    , m_setup(*m_secrets)
{
    connect(&m_setup, &SetupController::saved, this, [this](const QString &path) { openPath(path); });
    connect(&m_setup, &SetupController::failed, this, &Desktop::showError);
}

Desktop::~Desktop() = default;

void Desktop::start()
{
    if (m_invocation.source.isEmpty()) {
        showStartPage();
    } else {
        open([invocation = m_invocation] { return openFile(invocation); });
    }
}

void Desktop::closeWindows()
{
    qDeleteAll(controllers());
    m_startPage.reset();
    m_saving.waitForDone();
}

void Desktop::showStartPage()
{
    m_startPage = std::make_unique<StartPage>();
    StartPage *page = m_startPage.get();
    connect(page, &StartPage::newPipelineRequested, this, [this, page] { m_setup.newPipeline(page); });
    connect(page, &StartPage::openRequested, this, [this, page] { chooseFile(page); });
    connect(page, &StartPage::sampleRequested, this, [this] { open(openSample); });
    connect(page, &StartPage::recentRequested, this, [this](const QString &path) { openPath(path); });
    connect(page, &StartPage::editRequested, this,
            [this, page](const QString &path) { m_setup.editPipeline(path, page); });
    connect(page, &StartPage::forgetRequested, this, [page](const QString &path) {
        forgetRecentFile(path);
        page->setRecent(recentFiles());
    });
    page->setRecent(recentFiles());
    page->show();
}

void Desktop::open(const Reader &read)
{
    inBackground(
        *QThreadPool::globalInstance(), this, read, [this](const OpenedFile &file) { addWindow(file); },
        [this](const QString &message) { showError(message); });
}

void Desktop::openPath(const QString &path, const QStringList &binlogFiles)
{
    const Watch watch{.byteBudget = m_invocation.watch.byteBudget, .binlogFiles = binlogFiles};
    open([invocation = Invocation{.source = path, .watch = watch}] { return openFile(invocation); });
}

void Desktop::addWindow(const OpenedFile &file)
{
    const QList<WindowController *> open = controllers();
    const auto found = std::ranges::find_if(open, [&file](const WindowController *other) {
        return file.isLive() && other->file().isLive() && other->file().path == file.path;
    });
    WindowController *earlier = found == open.end() ? nullptr : *found;
    if (earlier != nullptr && earlier->file().pipeline == file.pipeline) {
        earlier->window().raise();
        earlier->window().activateWindow();
        return;
    }

    auto *controller = new WindowController(file, {m_secrets, m_setup, m_saving, m_invocation.record}, earlier, this);
    MainWindow *window = &controller->window();
    connect(window, &MainWindow::closed, controller, &QObject::deleteLater);
    connect(window, &MainWindow::newPipelineRequested, this, [this, window] { m_setup.newPipeline(window); });
    connect(window, &MainWindow::openRequested, this, [this, window] { chooseFile(window); });
    connect(window, &MainWindow::openBinlogFilesRequested, this, [this, controller] { chooseBinlogFiles(controller); });

    // The new window is shown first, since closing the last one ends the application.
    if (earlier != nullptr) {
        window->restoreGeometry(earlier->window().saveGeometry());
    }
    window->show();
    if (earlier != nullptr) {
        window->adoptTicketEdits(earlier->window());
        earlier->window().close();
    }
    if (file.path.isEmpty()) {
        return; // After a look at the sample, the start page is still needed.
    }
    m_startPage.reset();
    const auto kind = file.recording ? RecentFile::Kind::Recording : RecentFile::Kind::Pipeline;
    rememberRecentFile({kind, file.pipeline.name, file.path, QDateTime::currentDateTime()});
}

void Desktop::showError(const QString &message)
{
    const QList<WindowController *> open = controllers();
    const auto active =
        std::ranges::find_if(open, [](WindowController *controller) { return controller->window().isActiveWindow(); });
    if (active != open.end()) {
        (*active)->window().showMessage(message, Tone::Critical);
    } else if (m_startPage && m_startPage->isVisible()) {
        m_startPage->showError(message);
    } else if (!open.isEmpty()) {
        open.back()->window().showMessage(message, Tone::Critical);
    } else if (m_invocation.startPageOnError || !platform::canShowMessages()) {
        showStartPage();
        m_startPage->showError(message);
    } else {
        printMessage(message);
        QCoreApplication::exit(ExitUnknown);
    }
}

void Desktop::chooseFile(QWidget *window)
{
    const QString filters = tr("Pipelines and recordings (*.toml *.jwrec);;All files (*)");
    const QFileDialog *dialog = newOpenDialog(window, tr("Open"), filters, QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) { openPath(path); });
}

void Desktop::chooseBinlogFiles(WindowController *controller)
{
    const QFileDialog *dialog =
        newOpenDialog(&controller->window(), tr("Open binlog files"), {}, QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this,
            [this, path = controller->file().path](const QStringList &files) { openPath(path, files); });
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
