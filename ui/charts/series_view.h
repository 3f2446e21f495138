#pragma once

#include <QGraphicsView>

#include <functional>
#include <vector>

class QChart;
class QLineSeries;

namespace joinwatch {

/// Draws series with Qt Charts, and leaves axes and labels to subclasses: QDateTimeAxis knows no time zones,
/// and laying out Qt Charts' own labels takes longer than drawing the series.
class SeriesView : public QGraphicsView
{
    Q_OBJECT

public:
    /// Points run from 0 to 1 across the plot area, and from 0 to 1 up it.
    struct Shape
    {
        QList<QPointF> points;
        QColor colour;
        QColor fill; ///< Of the area below the line. Invalid for none.
        Qt::PenStyle style = Qt::SolidLine;
        qreal width = 1;
    };

    explicit SeriesView(QWidget *parent = nullptr);

    QRectF plotArea() const;

protected:
    struct LegendEntry
    {
        QString text;
        QColor colour;
        Qt::PenStyle line = Qt::NoPen; ///< NoPen shows a swatch.
    };

    static constexpr int headingHeight = 26;

    void setShapes(std::vector<Shape> shapes);
    void setPlotMargins(QMargins margins);
    QPointF positionOf(QPointF point) const;

    void drawValueAxis(QPainter &painter, const std::function<QString(double fraction)> &labelAt) const;
    /// Right-aligned in the heading, leaving `left` pixels for the title.
    void drawLegend(QPainter &painter, const std::vector<LegendEntry> &entries, qreal left) const;
    /// A vertical line through the plot area, on a whole pixel.
    void drawRule(QPainter &painter, qreal x, const QPen &pen) const;
    /// The box of a tag, by its top left corner.
    static QRectF tagBox(qreal left, qreal top, const QString &text);
    /// A label that stays readable on top of a series.
    void drawTag(QPainter &painter, const QRectF &box, const QString &text, const QColor &colour) const;

    void resizeEvent(QResizeEvent *event) override;
    void drawBackground(QPainter *painter, const QRectF &exposed) override;

private:
    void placeChart();

    QChart *m_chart;
    QMargins m_margins;
    std::vector<Shape> m_shapes;
    std::vector<QLineSeries *> m_lines;
};

} // namespace joinwatch
