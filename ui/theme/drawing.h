#pragma once

#include "ui/theme/theme.h"

#include <QRectF>

class QPainter;

namespace joinwatch {

constexpr int panelGap = 8;
constexpr int panelPadding = 12;
constexpr int cellPadding = 6;
constexpr int toneMarkWidth = 16; ///< With the space after it.

qreal textWidth(const QString &text, Type type);

/// One line of plain text, centred vertically and elided to fit. Returns the width drawn.
qreal drawLabel(QPainter &painter, const QRectF &box, const QString &text, Type type, const QColor &colour,
                Qt::Alignment alignment = Qt::AlignLeft, Qt::TextElideMode elision = Qt::ElideRight);
/// Says why `area` is empty.
void drawPlaceholder(QPainter &painter, const QRectF &area, const QString &text, const Theme &theme);

void drawBox(QPainter &painter, const QRectF &box, const QColor &fill, const QColor &border, qreal radius = 6);
void drawPanel(QPainter &painter, const QRectF &box, const Theme &theme);
/// A bar that is filled to `share`.
void drawMeter(QPainter &painter, QRectF bar, double share, const QColor &colour, const Theme &theme);
/// A tick, diamond, triangle, ring or dot, about 10 pixels wide.
void drawToneMark(QPainter &painter, QPointF centre, Tone tone, const QColor &colour);
/// A tone's mark and a text, at the left of `box`. Returns the width drawn.
qreal drawBadge(QPainter &painter, const QRectF &box, const QString &text, Tone tone, Type type, const Theme &theme);

} // namespace joinwatch
