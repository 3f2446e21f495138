#include "ui/charts/series_view.h"

#include "ui/theme/drawing.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace joinwatch {
namespace {

/// The chart reaches this far below the baseline, where the outline that closes each area is painted over.
constexpr int hiddenStrip = 3;
/// Series are kept for reuse, but for this many: adding one costs more than redrawing it.
constexpr qsizetype spareSeries = 8;

template <typename Series>
void releaseUnused(std::vector<Series *> &pool, qsizetype used)
{
    while (std::ssize(pool) > used + spareSeries) {
        pool.back()->chart()->removeSeries(pool.back());
        delete pool.back();
        pool.pop_back();
    }
    for (qsizetype index = 0; index < std::ssize(pool); ++index) {
        pool[index]->setVisible(index < used);
    }
}

} // namespace

SeriesView::SeriesView(QWidget *parent)
    : QGraphicsView(parent)
    , m_chart(new QChart)
{
    setScene(new QGraphicsScene(this));
    scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    scene()->addItem(m_chart);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportUpdateMode(FullViewportUpdate);
    setRenderHint(QPainter::Antialiasing);
    setInteractive(false);
    // QGraphicsView would ask for the size of its scene, which is whatever it was given last.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    m_chart->legend()->hide();
    m_chart->setBackgroundVisible(false);
    for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
        auto *axis = new QValueAxis(m_chart);
        axis->setRange(0, 1);
        axis->hide();
        m_chart->addAxis(axis, side);
    }
}

QRectF SeriesView::plotArea() const
{
    return rect().marginsRemoved(m_margins);
}

void SeriesView::setShapes(const std::vector<Shape> &shapes)
{
    qsizetype areas = 0;
    qsizetype lines = 0;
    for (const Shape &shape : shapes) {
        const QPen pen(shape.colour, shape.width, shape.style, Qt::FlatCap, Qt::BevelJoin);
        if (shape.fill.isValid()) {
            if (areas == std::ssize(m_areas)) {
                auto *area = new QAreaSeries;
                area->setUpperSeries(new QLineSeries(area));
                attach(m_areas.emplace_back(area));
            }
            QAreaSeries *area = m_areas[areas++];
            area->setPen(pen);
            area->setBrush(shape.fill);
            area->upperSeries()->replace(shape.points);
        } else {
            if (lines == std::ssize(m_lines)) {
                attach(m_lines.emplace_back(new QLineSeries));
            }
            QLineSeries *line = m_lines[lines++];
            line->setPen(pen);
            line->replace(shape.points);
        }
    }
    releaseUnused(m_areas, areas);
    releaseUnused(m_lines, lines);
    viewport()->update();
}

void SeriesView::setPlotMargins(QMargins margins)
{
    if (std::exchange(m_margins, margins) != margins) {
        placeChart();
    }
}

QPointF SeriesView::positionOf(QPointF point) const
{
    const QRectF area = plotArea();
    return {area.left() + point.x() * area.width(), area.bottom() - point.y() * area.height()};
}

void SeriesView::drawValueAxis(QPainter &painter, const std::function<QString(double)> &labelAt) const
{
    const Theme &theme = themeOf(palette());
    const QRectF area = plotArea();
    QColor grid = theme.muted;
    grid.setAlphaF(0.18F);
    for (const double fraction : {0.0, 0.5, 1.0}) {
        const qreal y = std::round(positionOf({0, fraction}).y());
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), grid);
        drawLabel(painter, QRectF(0, y - 7, area.left() - 7, 15), labelAt(fraction), Type::Tiny, theme.muted,
                  Qt::AlignRight);
    }
}

void SeriesView::drawLegend(QPainter &painter, const std::vector<LegendEntry> &entries, qreal left) const
{
    constexpr qreal keyWidth = 17;
    constexpr qreal spacing = 12;
    // Long names are cut until all entries fit; short ones stay whole.
    const auto widthWithin = [&](qreal longest) {
        qreal width = -spacing;
        for (const LegendEntry &entry : entries) {
            width += keyWidth + std::min(textWidth(entry.text, Type::Small), longest) + spacing;
        }
        return width;
    };
    qreal longest = 240;
    while (longest > 30 && widthWithin(longest) > plotArea().right() - left) {
        longest *= 0.85;
    }

    const qreal middle = headingHeight / 2.0 - 2;
    qreal x = plotArea().right() - widthWithin(longest);
    for (const LegendEntry &entry : entries) {
        if (entry.line == Qt::NoPen) {
            drawBox(painter, QRectF(x + 3, middle - 4.5, 9, 9), entry.colour, entry.colour, 2);
        } else {
            painter.setPen(QPen(entry.colour, 1.5, entry.line, Qt::FlatCap));
            painter.drawLine(QPointF(x - 2, middle), QPointF(x + 13, middle));
        }
        const qreal width = std::min(textWidth(entry.text, Type::Small), longest);
        const QString text = QFontMetricsF(fontOf(Type::Small)).elidedText(entry.text, Qt::ElideMiddle, width);
        drawLabel(painter, QRectF(x + keyWidth, middle - 8, width, 16), text, Type::Small, themeOf(palette()).muted);
        x += keyWidth + width + spacing;
    }
}

void SeriesView::drawTag(QPainter &painter, const QRectF &box, const QString &text, const QColor &colour) const
{
    QColor backing = themeOf(palette()).panel;
    backing.setAlphaF(0.85F);
    drawBox(painter, box, backing, Qt::transparent, 3);
    drawLabel(painter, box, text, Type::Tiny, colour, Qt::AlignHCenter);
}

void SeriesView::resizeEvent(QResizeEvent *event)
{
    QGraphicsView::resizeEvent(event);
    placeChart();
}

void SeriesView::drawBackground(QPainter *painter, const QRectF &exposed)
{
    painter->fillRect(exposed, themeOf(palette()).panel);
}

void SeriesView::drawForeground(QPainter *painter, const QRectF & /*exposed*/)
{
    const QRectF area = plotArea();
    painter->fillRect(QRectF(0, area.bottom() + 1, width(), hiddenStrip + 1), themeOf(palette()).panel);
}

void SeriesView::attach(QAbstractSeries *series)
{
    m_chart->addSeries(series);
    for (QAbstractAxis *axis : m_chart->axes()) {
        series->attachAxis(axis);
    }
}

void SeriesView::placeChart()
{
    const QRectF area = plotArea();
    if (area.isEmpty()) {
        return;
    }
    setSceneRect(rect());
    m_chart->resize(size());
    m_chart->setPlotArea(area.adjusted(0, 0, 0, hiddenStrip));
    m_chart->axes(Qt::Vertical).constFirst()->setRange(-hiddenStrip / area.height(), 1);
    m_chart->layout()->activate();
}

} // namespace joinwatch
