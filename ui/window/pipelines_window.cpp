#include "ui/window/pipelines_window.h"

#include "ui/theme/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/overview_page.h"
#include "ui/window/status_notifier.h"
#include "ui/window/window_place.h"

#include <QAction>
#include <QStackedLayout>

namespace joinwatch {
namespace {

/// Each pipeline is judged in its own time. What comes within this long is drawn together.
constexpr Milliseconds gatherJudgements{250};

} // namespace

PipelinesWindow::PipelinesWindow()
    : m_pages(new QStackedLayout(this))
{
    installTheme();
    setWindowIcon(QIcon(":/icons/joinwatch.png"));
    m_overview = new OverviewPage(std::bind_front(&PipelinesWindow::judgeAll, this));
    m_pages->addWidget(m_overview);
    m_notifier = new StatusNotifier(this);
    restorePlace(*this);

    m_refreshTimer.setSingleShot(true);
    m_refreshTimer.setInterval(gatherJudgements);
    connect(&m_refreshTimer, &QTimer::timeout, this, &PipelinesWindow::refresh);
    connect(m_overview, &OverviewPage::stopWatchingRequested, this, &PipelinesWindow::stopWatchingRequested);
    connect(m_overview, &OverviewPage::chosen, this, [this](const QString &path) {
        // A row outlasts its pipeline while the pointer holds it.
        if (const auto entry = m_entries.find(path); entry != m_entries.end() && entry->second.dashboard == nullptr) {
            emit retryRequested(path);
        }
        showPipeline(path);
    });
    connect(m_notifier, &StatusNotifier::iconClicked, this, &PipelinesWindow::bringToFront);
    connect(m_notifier, &StatusNotifier::messageClicked, this, [this](const QString &path) {
        showPipeline(path);
        bringToFront();
    });
}

PipelinesWindow::~PipelinesWindow() = default;

void PipelinesWindow::add(const QString &path, MainWindow &dashboard)
{
    const bool wasShowing = m_entries.contains(path) && m_entries[path].dashboard == m_pages->currentWidget();
    remove(path);
    m_entries[path] = {&dashboard, summaryOf(path, dashboard.presentScene(Masking::Shown))};
    m_pages->addWidget(&dashboard);

    QAction *utc = m_overview->sharedActions().utc;
    dashboard.sharedActions().utc->setChecked(utc->isChecked());
    connect(utc, &QAction::toggled, dashboard.sharedActions().utc, &QAction::setChecked);
    connect(dashboard.sharedActions().utc, &QAction::toggled, utc, &QAction::setChecked);
    connect(&dashboard, &MainWindow::overviewRequested, this, &PipelinesWindow::showOverview);
    connect(&dashboard, &MainWindow::stopWatchingRequested, this, [this, path] { emit stopWatchingRequested(path); });
    connect(&dashboard, &MainWindow::judged, this,
            [this, path](const Scene &present) { setSummary(summaryOf(path, present)); });
    connect(&dashboard, &QWidget::windowTitleChanged, this, [this, &dashboard](const QString &title) {
        if (shownDashboard() == &dashboard) {
            setWindowTitle(title);
        }
    });
    showPage(wasShowing ? &dashboard : m_pages->currentWidget());
}

void PipelinesWindow::addBroken(const QString &path, const QString &problem)
{
    remove(path);
    m_entries[path].summary = summaryOfBroken(path, problem, Masking::Shown);
    refresh();
}

void PipelinesWindow::remove(const QString &path)
{
    const auto removed = m_entries.extract(path);
    if (removed.empty()) {
        return;
    }
    m_notifier->forget(path);
    if (MainWindow *dashboard = removed.mapped().dashboard) {
        dashboard->disconnect(this);
        if (shownDashboard() == dashboard) {
            showOverview();
        }
        m_pages->removeWidget(dashboard);
    }
    refresh();
}

QStringList PipelinesWindow::paths() const
{
    QStringList paths;
    for (const auto &[path, entry] : m_entries) {
        paths << path;
    }
    return paths;
}

void PipelinesWindow::showOverview()
{
    showPage(m_overview);
}

void PipelinesWindow::showPipeline(const QString &path)
{
    const auto entry = m_entries.find(path);
    if (entry != m_entries.end() && entry->second.dashboard != nullptr) {
        showPage(entry->second.dashboard);
    } else {
        showOverview();
    }
}

void PipelinesWindow::showMessage(const QString &text, Tone tone)
{
    if (MainWindow *dashboard = shownDashboard()) {
        dashboard->showMessage(text, tone);
    } else {
        m_overview->showMessage(text, tone);
    }
}

void PipelinesWindow::bringToFront()
{
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
}

const SharedActions &PipelinesWindow::sharedActions() const
{
    return m_overview->sharedActions();
}

void PipelinesWindow::closeEvent(QCloseEvent *event)
{
    rememberPlace(*this);
    QWidget::closeEvent(event);
    emit closed();
}

void PipelinesWindow::setSummary(const PipelineSummary &summary)
{
    m_entries.at(summary.id).summary = summary;
    m_notifier->follow(summary);
    if (!m_refreshTimer.isActive()) {
        m_refreshTimer.start();
    }
}

void PipelinesWindow::showPage(QWidget *page)
{
    if (MainWindow *left = shownDashboard(); left != page) {
        m_pages->setCurrentWidget(page);
        page->setFocus();
        if (left != nullptr) {
            left->refresh(); // Its last judgement was of the range that it showed.
        }
    }
    refresh();
}

void PipelinesWindow::refresh()
{
    m_refreshTimer.stop();
    MainWindow *dashboard = shownDashboard();
    std::vector<PipelineSummary> summaries;
    summaries.reserve(m_entries.size());
    for (const auto &[path, entry] : m_entries) {
        if (dashboard == nullptr || entry.dashboard != dashboard) {
            summaries.push_back(entry.summary);
        }
    }
    const Overview overview(std::move(summaries));
    if (dashboard != nullptr) {
        dashboard->setOthers(overview);
        setWindowTitle(dashboard->windowTitle());
    } else {
        m_overview->setOverview(overview);
        setWindowTitle(tr("%1 · %2 – JoinWatch").arg(labelOf(overview.status()), Overview::layout().title));
    }
}

Overview PipelinesWindow::judgeAll(Masking masking) const
{
    std::vector<PipelineSummary> summaries;
    summaries.reserve(m_entries.size());
    for (const auto &[path, entry] : m_entries) {
        summaries.push_back(entry.dashboard != nullptr ? summaryOf(path, entry.dashboard->presentScene(masking))
                                                       : summaryOfBroken(path, entry.summary.cause, masking));
    }
    return Overview(std::move(summaries));
}

MainWindow *PipelinesWindow::shownDashboard() const
{
    return qobject_cast<MainWindow *>(m_pages->currentWidget());
}

} // namespace joinwatch
