#include "ui/charts/chart_stack.h"

#include "models/views/plots.h"

#include <QResizeEvent>
#include <QTabBar>

#include <span>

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
    connect(m_tabs, &QTabBar::currentChanged, this,
            [this](int tab) { chooseThirdChart(plotKinds.at(sharedPlace + tab)); });
}

void ChartStack::setScene(const Scene &scene)
{
    if (const bool hasJoins = scene.observation->pipeline.roles.size() > 1; hasJoins != m_hasJoins) {
        m_hasJoins = hasJoins;
        placeCharts();
    }
    for (size_t index = 0; index < m_charts.size(); ++index) {
        TimeChart *chart = m_charts[index];
        const QString name = nameOf(shownInPlaceOf(plotKinds[index], scene));
        if (const int tab = static_cast<int>(index) - sharedPlace; tab >= 0 && m_tabs->tabText(tab) != name) {
            m_tabs->setTabText(tab, name);
            m_tabs->adjustSize();
        }
        if (!chart->isHidden()) {
            const bool isShared = index == sharedPlace && !m_tabs->isHidden();
            chart->setPlot(isShared ? sharedPlot(scene)
                                    : plotOf(scene, shownInPlaceOf(plotKinds[index], scene), chart->bucketsThatFit()),
                           scene.zone);
        }
    }
}

/// Until the user chooses, a backlog that is not measured gives way to a chart that is never empty.
Plot ChartStack::sharedPlot(const Scene &scene)
{
    const auto plotIn = [&](PlotKind place) {
        const QSignalBlocker notByTheUser(m_tabs);
        m_tabs->setCurrentIndex(static_cast<int>(place) - sharedPlace);
        return plotOf(scene, shownInPlaceOf(place, scene), m_charts[sharedPlace]->bucketsThatFit());
    };
    Plot plot = plotIn(m_thirdChart);
    const bool isDefault = m_thirdChart == PlotKind::Backlog && !m_isThirdChartChosen;
    return plot.traces.empty() && isDefault ? plotIn(PlotKind::Delivery) : plot;
}

void ChartStack::setOpened(Time opened)
{
    if (std::exchange(m_marks.opened, opened) != opened) {
        shareMarks();
    }
}

void ChartStack::setThirdChart(PlotKind kind)
{
    if (std::ranges::count(std::span(plotKinds).subspan(sharedPlace), kind) > 0) {
        m_thirdChart = kind;
        emit outdated();
    }
}

void ChartStack::chooseThirdChart(PlotKind kind)
{
    m_isThirdChartChosen = true;
    setThirdChart(kind);
}

void ChartStack::resizeEvent(QResizeEvent *event)
{
    const bool showedAll = m_tabs->isHidden();
    placeCharts();
    // Only the width sets the buckets, so a verdict that takes another line need not cost a second frame.
    if (event->oldSize().width() != width() || m_tabs->isHidden() != showedAll) {
        emit outdated();
    }
}

void ChartStack::placeCharts()
{
    const QRect area = rect().marginsRemoved(stackMargins);
    const bool showsAll = area.height() >= std::ssize(m_charts) * comfortableChartHeight;
    std::vector<TimeChart *> shown;
    for (size_t index = 0; index < m_charts.size(); ++index) {
        const bool hasPlace =
            (showsAll || index <= sharedPlace) && (m_hasJoins || plotKinds[index] != PlotKind::Triggered);
        m_charts[index]->setVisible(hasPlace);
        if (hasPlace) {
            shown.push_back(m_charts[index]);
        }
    }
    const int each =
        (area.height() - TimeChart::timeAxisHeight + TimeChart::bareAxisHeight) / static_cast<int>(shown.size());
    int top = area.top();
    for (TimeChart *chart : shown) {
        const bool isLast = chart == shown.back();
        chart->setTimeAxisVisible(isLast);
        chart->setGeometry(area.left(), top, area.width(), isLast ? area.bottom() + 1 - top : each);
        top += each;
    }
    m_tabs->setVisible(!showsAll);
    m_tabs->adjustSize();
}

void ChartStack::shareMarks()
{
    for (TimeChart *chart : m_charts) {
        chart->setMarks(m_marks);
    }
}

} // namespace joinwatch
