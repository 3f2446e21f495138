#pragma once

#include "models/core/masking.h"

#include <QList>
#include <QTimeZone>

class QAction;
class QActionGroup;
class QMainWindow;
class QMenu;

namespace joinwatch {

/// The menu entries that the overview and a dashboard have in common.
struct SharedActions
{
    QTimeZone zone() const;
    Masking masking() const;

    QAction *newPipeline = nullptr;
    QAction *open = nullptr;
    QAction *startPage = nullptr;
    QAction *stopWatching = nullptr;
    QAction *utc = nullptr;

    QMenu *exportMenu = nullptr;
    QAction *copyPicture = nullptr;
    QAction *savePicture = nullptr;
    QAction *saveCsv = nullptr;
    QAction *mask = nullptr;

protected:
    QMenu *beginFileMenu(QMainWindow *window);
    void endFileMenu(QMenu *menu, QMainWindow *window);
    void endViewMenu(QMenu *menu);
    void addPictureExports();
    void endExportMenu();
};

struct OverviewActions : SharedActions
{
    explicit OverviewActions(QMainWindow *window);
};

/// The menus of a dashboard. Its buttons use the same actions, and its window connects them.
struct WindowActions : SharedActions
{
    explicit WindowActions(QMainWindow *window);

    QAction *openBinlogFiles = nullptr;
    QAction *editPipeline = nullptr;
    QAction *doctor = nullptr;

    QAction *verify = nullptr;
    QAction *plan = nullptr;

    QActionGroup *spans = nullptr; ///< Each holds its seconds as data.
    QAction *live = nullptr;
    QAction *zoomIn = nullptr;
    QAction *zoomOut = nullptr;
    QAction *earlier = nullptr;
    QAction *later = nullptr;
    QAction *latest = nullptr;
    QAction *lookFurtherBack = nullptr;

    QAction *overview = nullptr;
    QList<QAction *> details;     ///< By DetailKind.
    QList<QAction *> thirdCharts; ///< Each holds its PlotKind as data.

    QAction *draftTicket = nullptr;
    QAction *saveAll = nullptr;
    QAction *saveReport = nullptr;
    QAction *saveIncident = nullptr;

private:
    void addFileMenu(QMainWindow *window);
    void addTimeMenu(QMainWindow *window);
    void addViewMenu(QMainWindow *window);
    void addToolsMenu(QMainWindow *window);
    void addExportMenu(QMainWindow *window);
};

} // namespace joinwatch
