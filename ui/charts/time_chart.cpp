#include "ui/charts/time_chart.h"

#include "models/core/format.h"
#include "models/views/ticks.h"
#include "models/views/tool_tip.h"
#include "ui/charts/plot_shapes.h"
#include "ui/theme/drawing.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace joinwatch {
namespace {

constexpr int valueAxisWidth = 52;

void hatch(QPainter &painter, const QRectF &band, const QColor &colour)
{
    // Lines rather than a pattern brush, which SVG and PDF would turn into a bitmap.
    constexpr qreal spacing = 8;
    painter.save();
    painter.setPen(QPen(colour, 1));
    const qreal slant = band.height();
    for (int line = qFloor((band.left() - slant) / spacing); line * spacing < band.right(); ++line) {
        const qreal x = line * spacing;
        const qreal from = std::max(x, band.left());
        const qreal to = std::min(x + slant, band.right());
        if (from < to) {
            painter.drawLine(QPointF(from, band.bottom() - (from - x)), QPointF(to, band.bottom() - (to - x)));
        }
    }
    painter.restore();
}

} // namespace

TimeChart::TimeChart(QWidget *parent)
    : SeriesView(parent)
{
    setMouseTracking(true);
    setTimeAxisVisible(true);
    setFocusPolicy(Qt::NoFocus);
}

void TimeChart::setPlot(Plot plot, const QTimeZone &zone)
{
    m_plot = std::move(plot);
    m_zone = zone;
    setAccessibleName(m_plot.title);
    setAccessibleDescription(m_plot.definition);
    setShapes(shapesOf(m_plot, themeOf(palette()), plotArea().height()));
}

void TimeChart::setMarks(const Marks &marks)
{
    m_marks = marks;
    viewport()->update();
}

void TimeChart::setTimeAxisVisible(bool visible)
{
    m_timeAxisVisible = visible;
    setPlotMargins({valueAxisWidth, headingHeight + 4, panelPadding - 2, visible ? timeAxisHeight : bareAxisHeight});
}

void TimeChart::setHeading(QWidget *heading)
{
    m_heading = heading;
    heading->setParent(this);
    heading->move(panelPadding - 2, -2);
}

int TimeChart::bucketsThatFit() const
{
    return std::clamp(static_cast<int>(plotArea().width() / 2), 10, 600);
}

void TimeChart::drawBackground(QPainter *painter, const QRectF &exposed)
{
    SeriesView::drawBackground(painter, exposed);
    const Theme &theme = themeOf(palette());
    for (const TimeRange &gap : m_plot.gaps) {
        hatch(*painter, bandOf(gap), blend(theme.panel, theme.muted, 0.3F));
    }
}

void TimeChart::drawForeground(QPainter *painter, const QRectF & /*exposed*/)
{
    const Theme &theme = themeOf(palette());
    const QRectF area = plotArea();
    QColor shade = theme.critical;
    shade.setAlphaF(0.07F);
    for (const TimeRange &period : m_plot.stale) {
        painter->fillRect(bandOf(period).toAlignedRect(), shade);
    }
    drawHeading(*painter);
    drawTimeAxis(*painter);
    if (m_plot.traces.empty()) {
        drawBox(*painter, area, Qt::transparent, theme.line, 3);
        drawPlaceholder(*painter, area.adjusted(16, 0, -16, 0), m_plot.textWhenEmpty, theme);
        return;
    }
    drawValueAxis(*painter, [this](double fraction) { return m_plot.format(fraction * m_plot.top); });
    painter->setPen(QPen(theme.warning, 2, Qt::DotLine, Qt::FlatCap));
    for (const TimeRange &range : m_plot.flagged) {
        const QRectF band = bandOf(range).translated(0, 3);
        painter->drawLine(band.bottomLeft(), band.bottomRight());
    }
    for (const TimeRange &gap : m_plot.gaps) {
        QRectF tag = tagBox(0, area.bottom() - 17, tr("no data"));
        if (bandOf(gap).width() > 1.5 * tag.width()) {
            tag.moveLeft(bandOf(gap).center().x() - tag.width() / 2);
            drawTag(*painter, tag, tr("no data"), theme.muted);
        }
    }
    drawLimit(*painter);
    drawMarks(*painter);
    drawClippedPeaks(*painter);
}

bool TimeChart::viewportEvent(QEvent *event)
{
    if (event->type() == QEvent::Leave) {
        emit hovered(std::nullopt);
    } else if (event->type() == QEvent::ToolTip) {
        const auto *help = static_cast<QHelpEvent *>(event);
        const bool onHeading = help->pos().y() < headingHeight;
        QToolTip::showText(help->globalPos(), plainToolTip(onHeading ? m_plot.definition : QString()), this);
        return true;
    }
    return SeriesView::viewportEvent(event);
}

void TimeChart::mousePressEvent(QMouseEvent *event)
{
    const bool drags = event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton;
    if (drags && !m_plot.buckets.range().isEmpty() && event->position().y() >= headingHeight) {
        const bool pans = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier);
        m_drag = Drag{event->position().x(), timeAt(event->position().x()), pans};
    }
}

void TimeChart::mouseMoveEvent(QMouseEvent *event)
{
    const qreal x = event->position().x();
    if (m_drag && m_drag->pans) {
        emit panned(m_drag->time - timeAt(x));
        return;
    }
    if (m_drag) {
        emit selecting(draggedRange(x));
    }
    const bool inside = x >= plotArea().left() && x < plotArea().right() && !m_plot.buckets.range().isEmpty();
    emit hovered(inside ? std::optional(timeAt(x)) : std::nullopt);
}

void TimeChart::mouseReleaseEvent(QMouseEvent *event)
{
    const std::optional<TimeRange> range = draggedRange(event->position().x());
    m_drag.reset();
    emit selecting(std::nullopt);
    if (range) {
        emit selected(*range);
    }
}

void TimeChart::wheelEvent(QWheelEvent *event)
{
    constexpr double notch = 120;
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())) {
        emit panned(std::chrono::round<Seconds>(m_plot.buckets.range().length() * (-turn.x() / notch / 10)));
    } else if (turn.y() != 0) {
        emit zoomed(std::pow(0.8, turn.y() / notch), fractionAt(event->position().x()));
    }
}

qreal TimeChart::xOf(Time time) const
{
    const TimeRange range = m_plot.buckets.range();
    return positionOf({FractionalSeconds(time - range.from) / range.length(), 0}).x();
}

qreal TimeChart::xOfBucket(int bucket) const
{
    return bandOf(m_plot.buckets.rangeOf(bucket)).center().x();
}

double TimeChart::fractionAt(qreal x) const
{
    return std::clamp((x - plotArea().left()) / plotArea().width(), 0.0, 1.0);
}

Time TimeChart::timeAt(qreal x) const
{
    const TimeRange range = m_plot.buckets.range();
    return std::min(range.from + std::chrono::floor<Seconds>(range.length() * fractionAt(x)), range.to - Seconds(1));
}

QRectF TimeChart::bandOf(TimeRange range) const
{
    return {QPointF(xOf(range.from), plotArea().top()), QPointF(xOf(range.to), plotArea().bottom())};
}

std::optional<TimeRange> TimeChart::draggedRange(qreal x) const
{
    if (!m_drag || m_drag->pans || std::abs(x - m_drag->x) < QApplication::startDragDistance()) {
        return std::nullopt;
    }
    return TimeRange{std::min(m_drag->time, timeAt(x)), std::max(m_drag->time, timeAt(x)) + Seconds(1)};
}

std::optional<int> TimeChart::hoveredBucket() const
{
    if (!m_marks.crosshair || !m_plot.buckets.range().contains(*m_marks.crosshair)) {
        return std::nullopt;
    }
    return m_plot.buckets.indexOf(*m_marks.crosshair);
}

void TimeChart::drawHeading(QPainter &painter) const
{
    const Theme &theme = themeOf(palette());
    qreal titleEnd = panelPadding - 2;
    if (m_heading != nullptr && !m_heading->isHidden()) {
        titleEnd += m_heading->width();
    } else {
        const QRectF box(titleEnd, 0, width() * 0.6, headingHeight - 4);
        titleEnd += drawLabel(painter, box, m_plot.title, Type::Strong, theme.text) + 16;
    }

    std::vector<LegendEntry> legend;
    if (!m_plot.flagged.empty()) {
        legend.push_back({m_plot.flag, theme.warning, Qt::DotLine});
    }
    for (const Trace &trace : m_plot.traces) {
        LegendEntry &entry = legend.emplace_back(LegendEntry{trace.name, theme.colourOf(trace.ink), lineOf(trace)});
        if (const std::optional<int> bucket = hoveredBucket()) {
            const std::optional<double> value = trace.values[*bucket];
            entry.text += "  " + (value ? m_plot.format(*value) : tr("no data"));
        }
    }
    drawLegend(painter, legend, titleEnd);
}

void TimeChart::drawLimit(QPainter &painter) const
{
    if (!m_plot.limit) {
        return;
    }
    const QColor colour = themeOf(palette()).critical;
    const qreal y = std::round(positionOf({0, *m_plot.limit / m_plot.top}).y()) + 0.5;
    painter.setPen(QPen(colour, 1, Qt::DashLine));
    painter.drawLine(QPointF(plotArea().left(), y), QPointF(plotArea().right(), y));
    const QString text = tr("limit %1").arg(m_plot.format(*m_plot.limit));
    QRectF tag = tagBox(plotArea().left() + 2, y - 15, text);
    // It steps past a burst rather than cover it, as far as the middle of the chart.
    for (int bucket = 0; bucket < m_plot.buckets.count() && xOfBucket(bucket) < tag.right() + 4; ++bucket) {
        if (m_plot.heightAt(bucket) > m_plot.limit) {
            tag.moveLeft(bandOf(m_plot.buckets.rangeOf(bucket)).right() + 6);
        }
    }
    if (tag.left() > plotArea().center().x()) {
        tag.moveLeft(plotArea().left() + 2);
    }
    drawTag(painter, tag, text, colour);
}

void TimeChart::drawClippedPeaks(QPainter &painter) const
{
    std::vector<QRectF> taken;
    for (const Plot::ClippedPeak &peak : m_plot.clipped) {
        const QString text = "↑ " + m_plot.format(peak.value);
        const QRectF band = bandOf(m_plot.buckets.rangeOf(peak.bucket));
        QRectF box = tagBox(band.right() + 4, plotArea().top() + 1, text);
        if (box.right() > plotArea().right()) {
            box.moveRight(band.left() - 4);
        }
        if (std::ranges::none_of(taken, [&](const QRectF &other) { return other.intersects(box); })) {
            drawTag(painter, box, text, themeOf(palette()).colourOf(peak.ink));
            taken.push_back(box);
        }
    }
}

void TimeChart::drawTimeAxis(QPainter &painter) const
{
    const TimeRange range = m_plot.buckets.range();
    if (!m_timeAxisVisible || range.isEmpty()) {
        return;
    }
    const Theme &theme = themeOf(palette());
    const auto boxAt = [this](qreal x, const QString &text) {
        const qreal boxWidth = textWidth(text, Type::Tiny) + 8;
        return QRectF(std::min(x - boxWidth / 2, width() - boxWidth), plotArea().bottom() + 6, boxWidth, 16);
    };
    QRectF readout;
    if (const std::optional<int> bucket = hoveredBucket()) {
        QString text = formatClock(m_plot.buckets.rangeOf(*bucket).from, m_zone);
        if (m_plot.buckets.step() > Seconds(1)) {
            text = tr("%1, peak of %2").arg(text, formatDuration(m_plot.buckets.step()));
        }
        readout = boxAt(xOfBucket(*bucket), text);
        drawBox(painter, readout, theme.raised, theme.raised, 3);
        drawLabel(painter, readout, text, Type::Tiny, theme.text, Qt::AlignHCenter);
    }
    for (const TimeTick &tick : timeTicks(range, m_zone, static_cast<int>(plotArea().width() / 90))) {
        const QRectF box = boxAt(xOf(tick.time), tick.label);
        if (!box.intersects(readout)) {
            drawLabel(painter, box, tick.label, Type::Tiny, theme.muted, Qt::AlignHCenter);
        }
    }
}

void TimeChart::drawMarks(QPainter &painter) const
{
    const Theme &theme = themeOf(palette());
    const QRectF area = plotArea();
    if (m_marks.opened && m_plot.buckets.range().contains(*m_marks.opened)) {
        const qreal x = xOf(*m_marks.opened);
        drawRule(painter, x, QPen(theme.muted, 1, Qt::DotLine));
        QRectF tag = tagBox(0, area.top() + 1, tr("opened"));
        tag.moveRight(x - 1);
        if (m_timeAxisVisible && tag.left() > area.left()) {
            drawTag(painter, tag, tr("opened"), theme.muted);
        }
    }
    if (m_marks.selection) {
        QColor shade = theme.accent;
        shade.setAlphaF(0.2F);
        painter.fillRect(bandOf(*m_marks.selection) & area, shade);
    }
    if (const std::optional<int> bucket = hoveredBucket()) {
        drawRule(painter, xOfBucket(*bucket), theme.text);
    }
}

} // namespace joinwatch
