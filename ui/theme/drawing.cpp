#include "ui/theme/drawing.h"

#include "ui/theme/shaped_text.h"

#include <QFontMetricsF>
#include <QPainter>

#include <cmath>

namespace joinwatch {

qreal textWidth(const QString &text, Type type)
{
    return std::ceil(shapedLine(text, type).horizontalAdvance()) + 1;
}

qreal drawLabel(QPainter &painter, const QRectF &box, const QString &text, Type type, const QColor &colour,
                Qt::Alignment alignment, Qt::TextElideMode elision)
{
    const QTextLine line = shapedLine(text, type, box.width(), elision);
    const qreal width = line.horizontalAdvance();

    qreal left = box.left();
    if (alignment.testFlag(Qt::AlignRight)) {
        left = box.right() - width;
    } else if (alignment.testFlag(Qt::AlignHCenter)) {
        left = box.center().x() - width / 2;
    }
    // Placing the baseline ourselves keeps Latin and Chinese text, whose fonts differ in height, on one line.
    const qreal baseline = std::round(box.center().y() + QFontMetricsF(fontOf(type)).capHeight() / 2);
    painter.setPen(colour);
    line.draw(&painter, QPointF(left, baseline - line.ascent()));
    return width;
}

void drawPlaceholder(QPainter &painter, const QRectF &area, const QString &text, const Theme &theme)
{
    painter.setFont(fontOf(Type::Small));
    painter.setPen(theme.muted);
    painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, text);
}

void drawBox(QPainter &painter, const QRectF &box, const QColor &fill, const QColor &border, qreal radius)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(fill);
    if (border == fill || border.alpha() == 0) {
        // Stroking costs more than filling, and would add nothing.
        painter.setPen(Qt::NoPen);
        painter.drawRoundedRect(box, radius, radius);
    } else {
        painter.setPen(border);
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    }
    painter.restore();
}

void drawPanel(QPainter &painter, const QRectF &box, const Theme &theme)
{
    drawBox(painter, box, theme.panel, theme.panel);
}

void drawMeter(QPainter &painter, QRectF bar, double share, const QColor &colour, const Theme &theme)
{
    drawBox(painter, bar, theme.line, theme.line, 1.5);
    bar.setWidth(bar.width() * std::min(share, 1.0));
    if (bar.width() >= 2) {
        drawBox(painter, bar, colour, colour, 1.5);
    }
}

void drawToneMark(QPainter &painter, QPointF centre, Tone tone, const QColor &colour)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    const QPen stroke(colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    switch (tone) {
    case Tone::Good:
        painter.setPen(stroke);
        painter.drawPolyline(QPolygonF({{-3.8, 0.4}, {-1.2, 3}, {3.8, -3}}));
        break;
    case Tone::Warning:
        painter.drawPolygon(QPolygonF({{0, -5.5}, {5.5, 0}, {0, 5.5}, {-5.5, 0}}));
        break;
    case Tone::Critical:
        painter.drawPolygon(QPolygonF({{0, -5.5}, {6, 5}, {-6, 5}}));
        break;
    case Tone::Unknown:
        painter.setPen(stroke);
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(QPointF(), 4, 4);
        break;
    case Tone::Neutral:
        painter.drawEllipse(QPointF(), 3, 3);
        break;
    }
    painter.restore();
}

qreal drawBadge(QPainter &painter, const QRectF &box, const QString &text, Tone tone, Type type, const Theme &theme)
{
    const QColor colour = theme.colourOf(tone);
    drawToneMark(painter, QPointF(box.left() + 6, box.center().y()), tone, colour);
    return toneMarkWidth + drawLabel(painter, box.adjusted(toneMarkWidth, 0, 0, 0), text, type, colour);
}

} // namespace joinwatch
