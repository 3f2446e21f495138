#include "ui/charts/what_if_chart.h"

#include "models/core/format.h"
#include "models/views/ticks.h"
#include "ui/theme/drawing.h"

#include <QMouseEvent>

#include <cmath>

namespace joinwatch {

WhatIfChart::WhatIfChart(QWidget *parent)
    : SeriesView(parent)
{
    setAccessibleName(tr("Worst delay against the triggered limit"));
    setFocusPolicy(Qt::NoFocus);
    setPlotMargins({52, headingHeight + 4, 22, 22});
    setMinimumSize(380, 140);
}

void WhatIfChart::setCurve(std::vector<WhatIf> curve, double limitInForce)
{
    m_curve = std::move(curve);
    m_limitInForce = limitInForce;
    // The delay under a very low cap is huge and of no interest, so the scale follows the rest of the curve.
    FractionalSeconds highest{};
    for (const WhatIf &point : m_curve) {
        if (point.triggeredTps >= limitInForce / 2) {
            highest = std::max({highest, point.atLowCapacity.primary, point.atLowCapacity.secondary});
        }
    }
    m_top = roundDurationTop(std::max(highest.count(), 10.0));
    showCurve();
}

void WhatIfChart::setChosenLimit(std::optional<double> limit)
{
    m_chosenLimit = limit;
    viewport()->update();
}

void WhatIfChart::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange) {
        showCurve();
    }
    SeriesView::changeEvent(event);
}

void WhatIfChart::drawForeground(QPainter *painter, const QRectF & /*exposed*/)
{
    const Theme &theme = themeOf(palette());
    const QRectF area = plotArea();
    const qreal titleWidth = drawLabel(*painter, QRectF(panelPadding - 2, 0, width(), headingHeight - 4),
                                       tr("Worst delay (modelled)"), Type::Strong, theme.text);
    if (m_curve.size() < 2) {
        drawPlaceholder(*painter, area, tr("There is no data to replay."), theme);
        return;
    }
    std::vector<LegendEntry> legend{{tr("primary"), theme.colourOf({Ink::Kind::Primary}), Qt::SolidLine},
                                    {tr("secondary"), theme.colourOf({Ink::Kind::Secondary}), Qt::SolidLine}};
    if (dependsOnCapacity()) {
        legend.push_back({tr("low capacity"), theme.muted, Qt::DashLine});
    }
    drawLegend(*painter, legend, titleWidth + 2 * panelPadding);
    drawValueAxis(*painter, [this](double fraction) { return formatDuration(FractionalSeconds(fraction * m_top)); });

    const double step = roundAxisTop(m_curve.back().triggeredTps / 6);
    for (int tick = qCeil(m_curve.front().triggeredTps / step); tick * step <= m_curve.back().triggeredTps; ++tick) {
        const QRectF box(positionOf({across(tick * step), 0}).x() - 30, area.bottom() + 5, 60, 16);
        drawLabel(*painter, box, formatShortCount(tick * step), Type::Tiny, theme.muted, Qt::AlignHCenter);
    }

    const auto markLimit = [&](double limit, const QString &text, const QPen &pen, qreal drop) {
        const qreal x = positionOf({std::clamp(across(limit), 0.0, 1.0), 0}).x();
        drawRule(*painter, x, pen);
        QRectF tag = tagBox(x + 2, area.top() + drop, text);
        if (tag.right() > area.right()) {
            tag.moveRight(x - 2);
        }
        drawTag(*painter, tag, text, pen.color());
    };
    markLimit(m_limitInForce, tr("now %1").arg(formatExact(m_limitInForce)), QPen(theme.muted, 1, Qt::DotLine), 17);
    if (m_chosenLimit) {
        markLimit(*m_chosenLimit, tr("ask for %1").arg(formatExact(*m_chosenLimit)), QPen(theme.text, 1), 1);
    }
}

void WhatIfChart::mousePressEvent(QMouseEvent *event)
{
    mouseMoveEvent(event);
}

void WhatIfChart::mouseMoveEvent(QMouseEvent *event)
{
    if (event->buttons().testFlag(Qt::LeftButton) && m_curve.size() >= 2) {
        const double fraction = std::clamp((event->position().x() - plotArea().left()) / plotArea().width(), 0.0, 1.0);
        emit limitChosen(std::lerp(m_curve.front().triggeredTps, m_curve.back().triggeredTps, fraction));
    }
}

void WhatIfChart::showCurve()
{
    const Theme &theme = themeOf(palette());
    std::vector<Shape> shapes;
    const auto addLine = [&](WorstDelays WhatIf::*capacity, Side side, Qt::PenStyle style) {
        const Ink ink{side == Side::Primary ? Ink::Kind::Primary : Ink::Kind::Secondary};
        Shape line{.colour = theme.colourOf(ink), .style = style, .width = style == Qt::SolidLine ? 2 : 1.2};
        for (const WhatIf &point : m_curve) {
            const FractionalSeconds delay =
                side == Side::Primary ? (point.*capacity).primary : (point.*capacity).secondary;
            line.points << QPointF(across(point.triggeredTps), delay.count() / m_top);
        }
        shapes.push_back(line);
    };
    if (m_curve.size() >= 2) {
        for (const Side side : {Side::Secondary, Side::Primary}) {
            addLine(&WhatIf::atHighCapacity, side, Qt::SolidLine);
            if (dependsOnCapacity()) {
                addLine(&WhatIf::atLowCapacity, side, Qt::DashLine);
            }
        }
    }
    setShapes(shapes);
}

double WhatIfChart::across(double limit) const
{
    return (limit - m_curve.front().triggeredTps) / (m_curve.back().triggeredTps - m_curve.front().triggeredTps);
}

bool WhatIfChart::dependsOnCapacity() const
{
    return std::ranges::any_of(m_curve, [](const WhatIf &point) {
        return point.atLowCapacity.primary != point.atHighCapacity.primary
               || point.atLowCapacity.secondary != point.atHighCapacity.secondary;
    });
}

} // namespace joinwatch
