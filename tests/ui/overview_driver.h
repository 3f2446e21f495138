#pragma once

#include "tests/ui/window_driver.h"
#include "ui/overview/overview_table.h"
#include "ui/window/pipelines_window.h"

#include <deque>

namespace joinwatch::test {

/// A shown window of several pipelines, each known by its name, on a clock that the test moves.
struct OverviewDriver
{
    explicit OverviewDriver(const QStringList &names, const SyntheticIncident &data = SyntheticIncident())
        : incident(data)
    {
        for (const QString &name : names) {
            incident.pipeline.name = name;
            window.add(name,
                       dashboards.emplace_back(incident.pipeline, MainWindow::Origin::Live, [this] { return now; }));
        }
        window.setWindowState(Qt::WindowNoState);
        window.resize(1366, 768);
        window.show();
    }

    void feed(int pipeline, const Update &update)
    {
        dashboards.at(pipeline).apply(update);
        dashboards.at(pipeline).refresh();
    }

    /// Lets calm seconds pass for all.
    void advance(Seconds length)
    {
        const Time from = secondOf(now);
        now += length;
        for (int pipeline = 0; pipeline < std::ssize(dashboards); ++pipeline) {
            feed(pipeline, incident.calm({from, from + length}));
        }
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        window.activateWindow();
        QTRY_COMPARE(QGuiApplication::focusWindow(), window.windowHandle());
        QTest::keyClick(window.windowHandle(), key, modifiers);
    }

    OverviewTable *table() const { return window.findChild<OverviewTable *>(); }

    /// "Critical shop", from the top.
    QStringList rows() const { return rowsOf(*table()); }

    static QStringList rowsOf(const OverviewTable &table)
    {
        const QAbstractItemModel *model = table.model();
        QStringList rows;
        for (int row = 0; row < model->rowCount(); ++row) {
            rows << model->index(row, 0).data().toString() + u' ' + model->index(row, 1).data().toString();
        }
        return rows;
    }

    void clickRow(int row) const
    {
        QTest::mouseClick(table()->viewport(), Qt::LeftButton, {},
                          table()->visualRect(table()->model()->index(row, 2)).center());
    }

    SyntheticIncident incident;
    PreciseTime now = SyntheticIncident::end;
    PipelinesWindow window;
    std::deque<MainWindow> dashboards;
};

} // namespace joinwatch::test
