#include "ui/window/window_actions.h"

#include "models/core/text.h"
#include "models/views/details.h"
#include "models/views/plots.h"
#include "models/views/viewport.h"
#include "ui/theme/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace joinwatch {
namespace {

void addThemeMenu(QMenu *view)
{
    QMenu *menu = view->addMenu(Text::tr("&Theme"));
    auto *group = new QActionGroup(menu);
    const auto addTheme = [&](const QString &text, ThemeChoice choice) {
        QAction *action = group->addAction(menu->addAction(text, menu, [choice] { chooseTheme(choice); }));
        action->setCheckable(true);
        // Another window may have changed it.
        QObject::connect(menu, &QMenu::aboutToShow, action, [=] { action->setChecked(chosenTheme() == choice); });
    };
    addTheme(Text::tr("As the &system"), ThemeChoice::System);
    addTheme(Text::tr("&Light"), ThemeChoice::Light);
    addTheme(Text::tr("&Dark"), ThemeChoice::Dark);
}

void addAbout(QMenu *menu, QMainWindow *window)
{
    menu->addAction(Text::tr("&About JoinWatch"), window, [window] {
        QMessageBox::about(window, Text::tr("About JoinWatch"),
                           Text::tr("JoinWatch %1 shows update rates and join fan-out between MySQL and OpenSearch.\n\n"
                                    "It is free software under the GNU General Public License, version 3.")
                               .arg(JOINWATCH_VERSION));
    });
}

void addHelpMenu(QMainWindow *window)
{
    QMenu *menu = window->menuBar()->addMenu(Text::tr("&Help"));
    menu->addAction(Text::tr("&Reading the charts"), QKeySequence::HelpContents, window, [window] {
        QMessageBox::about(window, Text::tr("Reading the charts"),
                           Text::tr("Drag to select a range: the tiles, tables, ticket and exports follow it. "
                                    "Turn the wheel to zoom, and drag with Shift to pan.\n\n"
                                    "Each point is the busiest second that it covers. An arrow marks a burst that runs "
                                    "off the top. Hatching means no data, and a dotted underline means that the counts "
                                    "are not exact.\n\nRest the pointer on any figure for its definition."));
    });
    addAbout(menu, window);
}

} // namespace

QTimeZone SharedActions::zone() const
{
    return utc->isChecked() ? QTimeZone::utc() : QTimeZone::systemTimeZone();
}

Masking SharedActions::masking() const
{
    return mask->isChecked() ? Masking::Masked : Masking::Shown;
}

QMenu *SharedActions::beginFileMenu(QMainWindow *window)
{
    // A desktop's own menu bar takes one for each window, and a window can have one for each of its pages.
    window->menuBar()->setNativeMenuBar(false);
    QMenu *menu = window->menuBar()->addMenu(Text::tr("&File"));
    newPipeline = menu->addAction(Text::tr("&New pipeline…"), QKeySequence::New);
    open = menu->addAction(Text::tr("&Open a pipeline or recording…"), QKeySequence::Open);
    startPage = menu->addAction(Text::tr("Start &page"));
    return menu;
}

void SharedActions::endFileMenu(QMenu *menu, QMainWindow *window)
{
    menu->addSeparator();
    stopWatching = menu->addAction(Text::tr("Stop &watching this pipeline"));
    menu->addAction(Text::tr("&Close"), Qt::CTRL | Qt::Key_W, window, [window] { window->window()->close(); });
    menu->addAction(Text::tr("&Quit"), Qt::CTRL | Qt::Key_Q, window, &QApplication::closeAllWindows);
}

void SharedActions::endViewMenu(QMenu *menu)
{
    static constexpr auto setting = "view/utc";
    utc = menu->addAction(Text::tr("Times in &UTC"), Qt::CTRL | Qt::Key_U);
    utc->setCheckable(true);
    utc->setChecked(QSettings().value(setting).toBool());
    QObject::connect(utc, &QAction::triggered, [](bool isChecked) { QSettings().setValue(setting, isChecked); });
    addThemeMenu(menu);
}

void SharedActions::addPictureExports()
{
    copyPicture = exportMenu->addAction(Text::tr("&Copy a picture"), Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    savePicture = exportMenu->addAction(Text::tr("Save a &picture…"), Qt::CTRL | Qt::Key_E);
}

void SharedActions::endExportMenu()
{
    exportMenu->addSeparator();
    // Never remembered: every window starts out masking.
    mask = exportMenu->addAction(Text::tr("&Mask keys, accounts and SQL literals"));
    mask->setCheckable(true);
    mask->setChecked(true);
}

OverviewActions::OverviewActions(QMainWindow *window)
{
    endFileMenu(beginFileMenu(window), window);
    stopWatching->setShortcut(QKeySequence::Delete);
    endViewMenu(window->menuBar()->addMenu(Text::tr("&View")));
    exportMenu = window->menuBar()->addMenu(Text::tr("&Export"));
    addPictureExports();
    saveCsv = exportMenu->addAction(Text::tr("Save the rows as C&SV…"));
    endExportMenu();
    addAbout(window->menuBar()->addMenu(Text::tr("&Help")), window);
}

WindowActions::WindowActions(QMainWindow *window)
{
    addFileMenu(window);
    addTimeMenu(window);
    addViewMenu(window);
    addToolsMenu(window);
    addExportMenu(window);
    addHelpMenu(window);
}

void WindowActions::addFileMenu(QMainWindow *window)
{
    QMenu *menu = beginFileMenu(window);
    openBinlogFiles = menu->addAction(Text::tr("Open &binlog files…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O);
    menu->addSeparator();
    editPipeline = menu->addAction(Text::tr("&Edit the pipeline and limits…"), Qt::CTRL | Qt::Key_Comma);
    doctor = menu->addAction(Text::tr("Check the &set-up…"), Qt::CTRL | Qt::Key_D);
    endFileMenu(menu, window);
}

void WindowActions::addTimeMenu(QMainWindow *window)
{
    using namespace std::chrono_literals;
    QMenu *menu = window->menuBar()->addMenu(Text::tr("&Time"));
    spans = new QActionGroup(menu);
    spans->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    const auto addSpan = [&](const QString &text, const QString &brief, Seconds span) {
        QAction *action = spans->addAction(menu->addAction(text, QString::number(spans->actions().size() + 1)));
        action->setIconText(brief);
        action->setCheckable(true);
        action->setData(static_cast<qint64>(span.count()));
    };
    addSpan(Text::tr("5 minutes"), Text::tr("5m"), 5min);
    addSpan(Text::tr("15 minutes"), Text::tr("15m"), 15min);
    addSpan(Text::tr("1 hour"), Text::tr("1h"), 1h);
    addSpan(Text::tr("6 hours"), Text::tr("6h"), 6h);
    addSpan(Text::tr("24 hours"), Text::tr("24h"), 24h);
    addSpan(Text::tr("Everything"), Text::tr("All"), Viewport::everything);
    menu->addSeparator();
    live = menu->addAction(Text::tr("&Pause"), Qt::Key_P);
    latest = menu->addAction(Text::tr("Go to the la&test"), Qt::Key_L);
    zoomIn = menu->addAction(Text::tr("Zoom &in"));
    zoomIn->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    zoomOut = menu->addAction(Text::tr("Zoom &out"), Qt::Key_Minus);
    earlier = menu->addAction(Text::tr("&Earlier"), Qt::Key_BracketLeft);
    later = menu->addAction(Text::tr("&Later"), Qt::Key_BracketRight);
    menu->addSeparator();
    lookFurtherBack = menu->addAction(Text::tr("Read further &back"), Qt::CTRL | Qt::Key_B);
}

void WindowActions::addViewMenu(QMainWindow *window)
{
    QMenu *menu = window->menuBar()->addMenu(Text::tr("&View"));
    overview = menu->addAction(Text::tr("&All pipelines"));
    overview->setShortcuts({Qt::Key_Escape, Qt::CTRL | Qt::Key_0});
    overview->setIconText(Text::tr("‹ All"));
    menu->addSeparator();
    int key = Qt::Key_1;
    for (const DetailKind kind : detailKinds) {
        const auto itsKey = static_cast<Qt::Key>(kind == DetailKind::Incidents ? Qt::Key_I : key++);
        details << menu->addAction(layoutOf(kind).title, Qt::CTRL | itsKey);
    }
    menu->addSeparator();
    for (const PlotKind kind : {PlotKind::Backlog, PlotKind::Delivery, PlotKind::Freshness}) {
        thirdCharts << menu->addAction(nameOf(kind), Qt::CTRL | static_cast<Qt::Key>(key++));
        thirdCharts.last()->setData(static_cast<int>(kind));
    }
    menu->addSeparator();
    endViewMenu(menu);
}

void WindowActions::addToolsMenu(QMainWindow *window)
{
    QMenu *menu = window->menuBar()->addMenu(Text::tr("T&ools"));
    verify = menu->addAction(Text::tr("&Find the wrong documents…"), Qt::CTRL | Qt::SHIFT | Qt::Key_V);
    verify->setIconText(Text::tr("Find the wrong documents…"));
    plan = menu->addAction(Text::tr("&Plan an UPDATE or DELETE…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P);
}

void WindowActions::addExportMenu(QMainWindow *window)
{
    exportMenu = window->menuBar()->addMenu(Text::tr("&Export"));
    draftTicket = exportMenu->addAction(Text::tr("Draft &ticket"), Qt::CTRL | Qt::Key_T);
    // Left to itself, the button would keep the "(T)" that marks a menu's key in Chinese.
    draftTicket->setIconText(Text::tr("Draft ticket"));
    exportMenu->addSeparator();
    addPictureExports();
    saveCsv = exportMenu->addAction(Text::tr("Save the &series as CSV…"));
    saveAll = exportMenu->addAction(Text::tr("Save ticket, picture &and CSV…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S);
    saveReport = exportMenu->addAction(Text::tr("Save a post-mortem &report…"));
    saveIncident = exportMenu->addAction(Text::tr("Save &incident…"), QKeySequence::Save);
    endExportMenu();
}

} // namespace joinwatch
