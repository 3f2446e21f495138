#include "ui/charts/chart_stack.h"

#include "models/views/plots.h"

#include <QResizeEvent>
#include <QTabBar>

namespace joinwatch {
namespace {

constexpr int sharedPlace = 2;
constexpr int comfortableChartHeight = 118;
constexpr QMargins stackMargins(2, 6, 2, 2);

} // namespace

ChartStack::ChartStack(QWidget *parent)
    : Panel(parent)
    , m_tabs(new QTabBar)
{
    setMinimumHeight(264);
    for (TimeChart *&chart : m_charts) {
        chart = new TimeChart(this);
        connect(chart, &TimeChart::selected, this, &ChartStack::selected);
        connect(chart, &TimeChart::zoomed, this, &ChartStack::zoomed);
        connect(chart, &TimeChart::panned, this, &ChartStack::panned);
        connect(chart, &TimeChart::hovered, this, [this](std::optional<Time> time) {
            if (std::exchange(m_marks.crosshair, time) != time) {
                shareMarks();
            }
        });
        connect(chart, &TimeChart::selecting, this, [this](std::optional<TimeRange> range) {
            m_marks.selection = range;
            shareMarks();
        });
    }
    for (size_t index = sharedPlace; index < plotKinds.size(); ++index) {
        m_tabs->addTab(nameOf(plotKinds[index]));
    }
    m_tabs->setAccessibleName(tr("Third chart"));
    m_tabs->setUsesScrollButtons(false);
    m_charts[sharedPlace]->setHeading(m_tabs);
    connect(m_tabs, &QTabBar::currentChanged, this, &ChartStack::outdated);
}

void ChartStack::setScene(const Scene &scene)
{
    for (size_t index = 0; index < m_charts.size(); ++index) {
        TimeChart *chart = m_charts[index];
        if (!chart->isHidden()) {
            const PlotKind kind = index == sharedPlace && !m_tabs->isHidden() ? thirdChart() : plotKinds[index];
            chart->setPlot(plotOf(scene, kind, chart->bucketsThatFit()), scene.zone);
        }
    }
}

void ChartStack::setOpened(Time opened)
{
    if (std::exchange(m_marks.opened, opened) != opened) {
        shareMarks();
    }
}

PlotKind ChartStack::thirdChart() const
{
    return plotKinds.at(sharedPlace + m_tabs->currentIndex());
}

void ChartStack::setThirdChart(PlotKind kind)
{
    m_tabs->setCurrentIndex(static_cast<int>(kind) - sharedPlace);
}

void ChartStack::resizeEvent(QResizeEvent *event)
{
    const QRect area = rect().marginsRemoved(stackMargins);
    const int all = static_cast<int>(m_charts.size());
    const int shown = area.height() >= all * comfortableChartHeight ? all : sharedPlace + 1;
    // Only the width sets the buckets, so a verdict that takes another line need not cost a second frame.
    const bool needsOtherPlots = event->oldSize().width() != width() || m_tabs->isHidden() != (shown == all);
    const int each = (area.height() - TimeChart::timeAxisHeight + TimeChart::bareAxisHeight) / shown;
    for (int index = 0; index < all; ++index) {
        const bool isLast = index == shown - 1;
        const int top = area.top() + index * each;
        m_charts[index]->setVisible(index < shown);
        m_charts[index]->setTimeAxisVisible(isLast);
        m_charts[index]->setGeometry(area.left(), top, area.width(), isLast ? area.bottom() + 1 - top : each);
    }
    m_tabs->setVisible(shown < all);
    m_tabs->adjustSize();
    if (needsOtherPlots) {
        emit outdated();
    }
}

void ChartStack::shareMarks()
{
    for (TimeChart *chart : m_charts) {
        chart->setMarks(m_marks);
    }
}

} // namespace joinwatch
