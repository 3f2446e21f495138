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
    PlotKind thirdChart() const;
    void setThirdChart(PlotKind kind);

signals:
    /// It needs setScene() again.
    void outdated();
    void selected(joinwatch::TimeRange range);
    void zoomed(double factor, double anchor);
    void panned(joinwatch::Seconds distance);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void shareMarks();

    std::array<TimeChart *, plotKinds.size()> m_charts{};
    QTabBar *m_tabs;
    TimeChart::Marks m_marks;
};

} // namespace joinwatch
