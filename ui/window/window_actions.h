#pragma once

#include <QList>

class QAction;
class QActionGroup;
class QMainWindow;
class QMenu;

namespace joinwatch {

/// The menus of a window. Its buttons use the same actions, and the window connects them.
struct WindowActions
{
    explicit WindowActions(QMainWindow *window);

    QAction *newPipeline = nullptr;
    QAction *open = nullptr;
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

    QList<QAction *> details;     ///< By DetailKind.
    QList<QAction *> thirdCharts; ///< Each holds its PlotKind as data.
    QAction *utc = nullptr;

    QMenu *exportMenu = nullptr;
    QAction *draftTicket = nullptr;
    QAction *copyPicture = nullptr;
    QAction *savePicture = nullptr;
    QAction *saveSeries = nullptr;
    QAction *saveAll = nullptr;
    QAction *saveReport = nullptr;
    QAction *saveIncident = nullptr;
    QAction *mask = nullptr;

private:
    void addFileMenu(QMainWindow *window);
    void addTimeMenu(QMainWindow *window);
    void addViewMenu(QMainWindow *window);
    void addToolsMenu(QMainWindow *window);
    void addExportMenu(QMainWindow *window);
};

} // namespace joinwatch
