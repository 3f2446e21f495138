#pragma once

#include "ui/charts/time_chart.h"
#include "ui/theme/panel.h"

class QTabBar;

namespace joinwatch {

struct Scene;

/// The charts on one time axis, under one crosshair. Where five do not fit, the last three share a place.
class ChartStack : public Panel
{
    Q_OBJECT

public:
    explicit ChartStack(QWidget *parent = nullptr);

    void setScene(const Scene &scene);
    void setOpened(Time opened);
    PlotKind thirdChart() const { return m_thirdChart; }
    /// The backlog gives way to another while it is empty.
    void setThirdChart(PlotKind kind);
    /// The user's own choice stays, even so.
    void chooseThirdChart(PlotKind kind);

signals:
    /// It needs setScene() again.
    void outdated();
    void selected(joinwatch::TimeRange range);
    void zoomed(double factor, double anchor);
    void panned(joinwatch::Seconds distance);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    Plot sharedPlot(const Scene &scene);
    void placeCharts();
    void shareMarks();

    std::array<TimeChart *, plotKinds.size()> m_charts{};
    QTabBar *m_tabs;
    PlotKind m_thirdChart = PlotKind::Backlog;
    bool m_isThirdChartChosen = false;
    bool m_hasJoins = true; ///< Without any, nothing is ever triggered, and that chart gives up its place.
    TimeChart::Marks m_marks;
};

} // namespace joinwatch
