#include "ui/charts/series_view.h"

#include "ui/theme/drawing.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace joinwatch {
namespace {

/// The chart reaches this far below the baseline, so that a line at zero is drawn whole.
constexpr int belowBaseline = 2;
/// Unused series are kept, up to this many, since adding one costs more than redrawing it.
constexpr size_t spareSeries = 8;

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
    // drawBackground() covers it all, so nothing need be drawn under it first.
    viewport()->setAutoFillBackground(false);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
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

void SeriesView::setShapes(std::vector<Shape> shapes)
{
    m_shapes = std::move(shapes);
    while (m_lines.size() < m_shapes.size()) {
        QLineSeries *line = m_lines.emplace_back(new QLineSeries);
        m_chart->addSeries(line);
        for (QAbstractAxis *axis : m_chart->axes()) {
            line->attachAxis(axis);
        }
    }
    while (m_lines.size() > m_shapes.size() + spareSeries) {
        m_chart->removeSeries(m_lines.back());
        delete m_lines.back();
        m_lines.pop_back();
    }
    for (size_t index = 0; index < m_lines.size(); ++index) {
        m_lines[index]->setVisible(index < m_shapes.size());
        if (index < m_shapes.size()) {
            const Shape &shape = m_shapes[index];
            m_lines[index]->setPen(QPen(shape.colour, shape.width, shape.style, Qt::SquareCap, Qt::BevelJoin));
            m_lines[index]->replace(shape.points);
        }
    }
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
        drawLabel(painter, QRectF(x + keyWidth, middle - 8, width, 16), entry.text, Type::Small,
                  themeOf(palette()).muted, Qt::AlignLeft, Qt::ElideMiddle);
        x += keyWidth + width + spacing;
    }
}

void SeriesView::drawRule(QPainter &painter, qreal x, const QPen &pen) const
{
    const qreal centre = std::floor(x) + 0.5;
    painter.setPen(pen);
    painter.drawLine(QPointF(centre, plotArea().top()), QPointF(centre, plotArea().bottom()));
}

QRectF SeriesView::tagBox(qreal left, qreal top, const QString &text)
{
    return {left, top, textWidth(text, Type::Tiny) + 6, 14};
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
    painter->save();
    // QAreaSeries would smooth the edges that the lines cover anyway, at more than the cost of all other drawing.
    painter->setRenderHint(QPainter::Antialiasing, false);
    painter->fillRect(exposed, themeOf(palette()).panel);
    painter->setPen(Qt::NoPen);
    for (const Shape &shape : m_shapes) {
        if (!shape.fill.isValid()) {
            continue;
        }
        QPolygonF area{positionOf({shape.points.last().x(), 0}), positionOf({shape.points.first().x(), 0})};
        for (const QPointF &point : shape.points) {
            area << positionOf(point);
        }
        painter->setBrush(shape.fill);
        painter->drawPolygon(area);
    }
    painter->restore();
}

void SeriesView::placeChart()
{
    const QRectF area = plotArea();
    if (area.isEmpty()) {
        return;
    }
    // Each of the steps below would have Qt Charts work out every line again.
    for (QLineSeries *line : m_lines) {
        line->clear();
    }
    setSceneRect(rect());
    m_chart->resize(size());
    m_chart->setPlotArea(area.adjusted(0, 0, 0, belowBaseline));
    m_chart->axes(Qt::Vertical).constFirst()->setRange(-belowBaseline / area.height(), 1);
    m_chart->layout()->activate();
    setShapes(m_shapes);
}

} // namespace joinwatch
