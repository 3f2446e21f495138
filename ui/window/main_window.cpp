#include "ui/window/main_window.h"

#include "models/views/overview.h"
#include "models/views/plots.h"
#include "models/views/urgency.h"
#include "ui/charts/chart_stack.h"
#include "ui/dashboard/dashboard.h"
#include "ui/dashboard/details_panel.h"
#include "ui/dashboard/notice_bar.h"
#include "ui/dashboard/verdict_banner.h"
#include "ui/theme/controls.h"
#include "ui/theme/labels.h"
#include "ui/theme/theme.h"
#include "ui/window/export_controls.h"
#include "ui/window/status_line.h"
#include "ui/window/time_controls.h"
#include "ui/window/window_place.h"

#include <QBoxLayout>
#include <QMenuBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>

namespace joinwatch {
namespace {

constexpr Milliseconds urgentRefresh{60};
/// A little over the second in which data arrives, so that a steady stream is drawn once a second and not twice.
constexpr Milliseconds idleRefresh{1250};
/// Twenty pipelines can be open, of which at most one is looked at.
constexpr Milliseconds hiddenRefresh{2000};

/// Widgets take their fonts when they are made, so the theme must come before the first member that makes one.
QMainWindow *themed(QMainWindow *window)
{
    installTheme();
    return window;
}

} // namespace

MainWindow::MainWindow(const Pipeline &pipeline, Origin origin, std::function<PreciseTime()> clock)
    : m_observation(pipeline)
    , m_origin(origin)
    , m_clock(std::move(clock))
    , m_openedLocally(m_clock())
    , m_actions(themed(this))
    , m_dashboard(new Dashboard(Dashboard::Use::Window))
    , m_time(new TimeControls(m_actions, m_dashboard->charts(), origin == Origin::Live, this))
    , m_statusLine(new StatusLine)
    , m_exports(new ExportControls(m_actions, m_dashboard, std::bind_front(&MainWindow::scene, this), this))
    , m_overviewButton(newButtonFor(m_actions.overview))
    , m_others(new LineLabel(Type::SmallStrong, QPalette::WindowText))
{
    setWindowIcon(QIcon(":/icons/joinwatch.png"));
    if (origin != Origin::Live) {
        restorePlace(*this);
    }
    layOut();
    restoreLayout();
    connectRequests();
    connect(m_exports, &ExportControls::reported, this, &MainWindow::showMessage);
    connect(m_exports, &ExportControls::incidentFileChosen, this, &MainWindow::saveIncidentRequested);

    m_refreshTimer.setSingleShot(true);
    const auto refreshNow = [this] {
        refreshWithin(Milliseconds::zero());
    };
    connect(&m_refreshTimer, &QTimer::timeout, this, &MainWindow::refresh);
    connect(m_dashboard, &Dashboard::outdated, this, refreshNow);
    connect(m_time, &TimeControls::moved, this, refreshNow);
    connect(m_actions.utc, &QAction::toggled, this, refreshNow);
    connect(m_dashboard->details(), &DetailsPanel::momentChosen, m_time, &TimeControls::showMoment);
    refresh();
}

MainWindow::~MainWindow()
{
    // Children outlive this class's members, and must not call back while they go.
    m_dashboard->disconnect(this);
}

TimeRange MainWindow::selectedRange() const
{
    return m_time->viewport().range();
}

Scene MainWindow::presentScene(Masking masking) const
{
    const Time end = liveExtent(m_observation, now()).to;
    return {m_observation, {end - PipelineSummary::span, end}, now(), zone(), masking};
}

void MainWindow::setOthers(const Overview &others)
{
    const bool hasOthers = !others.pipelines().empty();
    m_actions.overview->setEnabled(hasOthers);
    m_overviewButton->setVisible(hasOthers);
    if (const QString text = hasOthers ? tr("Other pipelines: %1").arg(others.tally()) : QString();
        text != m_others->text()) {
        m_others->setText(text, hasOthers ? std::optional(toneOf(others.status())) : std::nullopt);
        // A menu bar does not notice that its corner has changed in size.
        menuBar()->setCornerWidget(m_others);
    }
}

void MainWindow::showFrom(Time from)
{
    const Time end = m_observation.timeline.extent().to;
    m_time->showLast(from < end ? end - from : Viewport::everything);
}

void MainWindow::showRange(TimeRange range)
{
    refresh(); // A range is cut to what is known.
    m_time->showRange(range);
}

void MainWindow::showLast(Seconds span)
{
    m_time->showLast(span);
}

void MainWindow::apply(const Update &update)
{
    const bool urgent = isUrgent(update, m_observation);
    const bool lookBackEnds = m_observation.lookBack.running && update.lookBack && !update.lookBack->running;
    m_observation.apply(update);
    m_statusJudgedAt.reset();
    refreshWithin(!isVisible() ? hiddenRefresh : urgent ? urgentRefresh : idleRefresh);
    if (lookBackEnds) {
        refresh();
        m_exports->refreshOpenTicket();
    }
}

void MainWindow::showMessage(const QString &text, Tone tone)
{
    if (tone == Tone::Good || tone == Tone::Neutral) {
        m_statusLine->showBriefly(text, tone);
        return;
    }
    const DashboardNotice message{text, tone, DashboardNotice::Action::Dismiss};
    std::erase(m_messages, message);
    m_messages.insert(m_messages.begin(), message);
    refreshWithin(Milliseconds::zero());
}

void MainWindow::setRecordingState(const QString &text)
{
    m_statusLine->setRecordingState(text);
}

void MainWindow::refresh()
{
    m_refreshTimer.stop();
    if (m_origin == Origin::Live) {
        m_refreshTimer.start(isVisible() ? idleRefresh : hiddenRefresh);
        m_time->setExtent(liveExtent(m_observation, now()), zone());
        m_dashboard->charts()->setOpened(secondOf(m_observation.serverNow(m_openedLocally)));
    } else {
        m_time->setExtent(m_observation.timeline.extent(), zone());
    }
    if (isVisible()) {
        draw();
    } else if (m_origin == Origin::Live) {
        announce(presentScene(Masking::Shown));
    }
}

void MainWindow::draw()
{
    const Scene drawn = scene(Masking::Shown);
    m_dashboard->setScene(drawn, m_messages);
    m_statusLine->setScene(drawn);
    showStatus(drawn);
    for (QAction *action : std::as_const(m_actions.thirdCharts)) {
        action->setText(nameOf(shownInPlaceOf(static_cast<PlotKind>(action->data().toInt()), drawn)));
    }
    m_remedy = remedyOf(drawn);
    const QAction *tool = actionFor(drawn.analysis.verdict);
    const QString toolText = tool != nullptr && tool->isEnabled() ? tool->iconText() : QString();
    m_dashboard->verdict()->setButton(m_remedy ? labelOf(m_remedy->action) : toolText);
    m_actions.lookFurtherBack->setEnabled(m_observation.lookBack.hasOlderLog && !m_observation.lookBack.running);
}

void MainWindow::adoptTicketEdits(const MainWindow &earlier)
{
    m_exports->adoptTicketEdits(*earlier.m_exports);
}

void MainWindow::showEvent(QShowEvent *event)
{
    QMainWindow::showEvent(event);
    refresh();
}

void MainWindow::hideEvent(QHideEvent *event)
{
    saveLayout();
    QMainWindow::hideEvent(event);
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    rememberPlace(*this);
    QMainWindow::closeEvent(event);
    emit closed();
}

void MainWindow::layOut()
{
    auto *exportButton = new QPushButton(tr("Export"));
    exportButton->setMenu(m_actions.exportMenu);
    QPushButton *ticketButton = newButtonFor(m_actions.draftTicket);
    setAccented(ticketButton, true);
    ticketButton->setMinimumWidth(ticketButton->sizeHint().width() + 20);
    m_dashboard->addBeforeName(m_overviewButton);
    m_dashboard->addToHeader(m_time->buttons());
    m_dashboard->addBelowHeader(m_time->replayBar());
    m_dashboard->addToHeader(exportButton);
    m_dashboard->addToHeader(ticketButton);

    QScrollArea *scroller = newScroller(m_dashboard);
    setCentralWidget(scroller);
    setStatusBar(m_statusLine);
    setFocusProxy(scroller);
    setFocus();

    menuBar()->setCornerWidget(m_others);
    setOthers(Overview());
}

void MainWindow::connectRequests()
{
    connect(m_actions.overview, &QAction::triggered, this, &MainWindow::overviewRequested);
    connect(m_actions.stopWatching, &QAction::triggered, this, &MainWindow::stopWatchingRequested);
    m_actions.stopWatching->setEnabled(m_origin == Origin::Live);
    connect(m_actions.openBinlogFiles, &QAction::triggered, this, &MainWindow::openBinlogFilesRequested);
    connect(m_actions.editPipeline, &QAction::triggered, this, &MainWindow::editPipelineRequested);
    connect(m_actions.doctor, &QAction::triggered, this, &MainWindow::doctorRequested);
    connect(m_actions.verify, &QAction::triggered, this, [this] { emit verifyRequested(std::nullopt); });
    connect(m_actions.plan, &QAction::triggered, this, &MainWindow::planRequested);
    m_actions.verify->setEnabled(m_origin == Origin::Live && m_observation.pipeline.search.has_value());
    m_actions.plan->setEnabled(m_origin == Origin::Live);
    connect(m_actions.lookFurtherBack, &QAction::triggered, this, &MainWindow::lookFurtherBack);
    connect(m_dashboard->notices(), &NoticeBar::actedOn, this, &MainWindow::actOn);
    connect(m_dashboard->verdict(), &VerdictBanner::buttonClicked, this, &MainWindow::followVerdict);
    for (QAction *action : {m_actions.openBinlogFiles, m_actions.editPipeline, m_actions.doctor}) {
        action->setEnabled(m_origin != Origin::Recording);
    }
    for (const DetailKind kind : detailKinds) {
        connect(m_actions.details.at(static_cast<int>(kind)), &QAction::triggered, this,
                [this, kind] { m_dashboard->details()->setCurrent(kind); });
    }
    for (QAction *action : std::as_const(m_actions.thirdCharts)) {
        connect(action, &QAction::triggered, this, [this, action] {
            m_dashboard->charts()->chooseThirdChart(static_cast<PlotKind>(action->data().toInt()));
        });
    }
}

void MainWindow::restoreLayout()
{
    const QSettings settings;
    m_dashboard->setDetailsHeight(settings.value("window/detailsHeight").toInt());
    m_dashboard->details()->setCurrent(static_cast<DetailKind>(settings.value("window/details").toInt()));
    m_dashboard->charts()->setThirdChart(static_cast<PlotKind>(settings.value("window/thirdChart").toInt()));
}

void MainWindow::saveLayout() const
{
    QSettings settings;
    settings.setValue("window/detailsHeight", m_dashboard->detailsHeight());
    settings.setValue("window/details", static_cast<int>(m_dashboard->details()->current()));
    settings.setValue("window/thirdChart", static_cast<int>(m_dashboard->charts()->thirdChart()));
}

void MainWindow::refreshWithin(Milliseconds delay)
{
    if (!m_refreshTimer.isActive() || m_refreshTimer.remainingTimeAsDuration() > delay) {
        m_refreshTimer.start(delay);
    }
}

/// A live window's title and notifications keep to the present, wherever the charts are.
void MainWindow::showStatus(const Scene &scene)
{
    const bool isBehind = m_origin == Origin::Live && !scene.isLatest();
    if (!isBehind) {
        announce(scene);
    } else if (m_statusJudgedAt != secondOf(now())) {
        announce(presentScene(Masking::Shown));
    }
    m_dashboard->setPresentStatus(isBehind ? std::optional(m_status) : std::nullopt);
}

void MainWindow::announce(const Scene &scene)
{
    m_status = (m_origin == Origin::Live ? scene.analysis : scene.judged()).status;
    m_statusJudgedAt = secondOf(now());
    // Qt takes a single "[*]" in a title for its own.
    const QString name = QString(m_observation.pipeline.name).replace("[*]", "[*][*]");
    const QString pattern = m_origin == Origin::Live ? tr("%1 · %2 – JoinWatch") : tr("%1 · %2 (replay) – JoinWatch");
    setWindowTitle(pattern.arg(labelOf(m_status), name));
    emit judged(scene);
}

QAction *MainWindow::actionFor(const Verdict &verdict) const
{
    switch (verdict.tool) {
    case Verdict::Tool::Ticket:
        return m_actions.draftTicket;
    case Verdict::Tool::Verify:
        return m_actions.verify;
    case Verdict::Tool::None:
        break;
    }
    return nullptr;
}

void MainWindow::followVerdict()
{
    if (const std::optional<DashboardNotice> remedy = m_remedy) {
        actOn(*remedy);
        return;
    }
    const Analysis analysis = scene(Masking::Masked).analysis;
    QAction *action = actionFor(analysis.verdict);
    if (action == m_actions.verify && analysis.loss.since) {
        // Only samples were seen to be lost, so the losses can have begun earlier.
        emit verifyRequested(*analysis.loss.since - std::chrono::minutes(10));
    } else if (action != nullptr) {
        action->trigger();
    }
}

void MainWindow::actOn(const DashboardNotice &notice)
{
    switch (notice.action) {
    case DashboardNotice::Action::Dismiss:
        std::erase(m_messages, notice);
        refreshWithin(Milliseconds::zero());
        break;
    case DashboardNotice::Action::CancelLookBack:
        emit cancelLookBackRequested();
        break;
    case DashboardNotice::Action::LookFurtherBack:
        lookFurtherBack();
        break;
    case DashboardNotice::Action::MysqlPassword:
        emit mysqlPasswordRequested();
        break;
    case DashboardNotice::Action::SearchPassword:
        emit searchPasswordRequested();
        break;
    case DashboardNotice::Action::Doctor:
        emit doctorRequested();
        break;
    case DashboardNotice::Action::AllowPlainText:
        emit plainTextAllowed();
        break;
    case DashboardNotice::Action::None:
        break;
    }
}

void MainWindow::lookFurtherBack()
{
    const TimeRange known = m_time->viewport().extent();
    m_time->showLast(Viewport::everything);
    emit lookFurtherBackRequested(known.from - std::chrono::hours(1));
}

PreciseTime MainWindow::now() const
{
    return m_origin == Origin::Live ? m_observation.serverNow(m_clock()) : m_observation.timeline.extent().to;
}

QTimeZone MainWindow::zone() const
{
    return m_actions.zone();
}

Scene MainWindow::scene(Masking masking) const
{
    const auto present = m_time->viewport().isFollowing() ? std::optional(now()) : std::nullopt;
    return {m_observation, selectedRange(), present, zone(), masking};
}

} // namespace joinwatch
