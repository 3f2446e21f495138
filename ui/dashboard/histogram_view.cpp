#include "ui/dashboard/histogram_view.h"

#include "models/core/format.h"
#include "models/views/tool_tip.h"
#include "ui/theme/drawing.h"

#include <QPainter>

#include <cmath>

namespace joinwatch {

HistogramView::HistogramView(QWidget *parent)
    : QWidget(parent)
{
    setMinimumHeight(108);
}

void HistogramView::setHistogram(const Histogram &histogram)
{
    if (std::exchange(m_histogram, histogram) == histogram) {
        return;
    }
    setAccessibleName(histogram.title);
    setAccessibleDescription(histogram.bars.empty() ? histogram.textWhenEmpty : histogram.summary);
    const QString definition = tr("How many keys join each number N of primary rows, on a logarithmic scale. "
                                  "Click a table on the join map to see its keys.");
    setToolTip(plainToolTip(histogram.title + u'\n' + accessibleDescription() + "\n\n" + definition));
    update();
}

void HistogramView::paintEvent(QPaintEvent * /*event*/)
{
    const Theme &theme = themeOf(palette());
    QPainter painter(this);
    drawPanel(painter, rect(), theme);

    const QRectF heading(panelPadding, 4, width() - 2 * panelPadding, 22);
    const qreal summaryWidth = drawLabel(painter, heading.adjusted(heading.width() / 3, 0, 0, 0), m_histogram.summary,
                                         Type::Small, theme.muted, Qt::AlignRight);
    drawLabel(painter, heading.adjusted(0, 0, -summaryWidth - 8, 0), m_histogram.title, Type::Strong, theme.text);

    const QRectF area = QRectF(rect()).adjusted(panelPadding, 30, -panelPadding, -25);
    if (m_histogram.bars.empty()) {
        drawPlaceholder(painter, area, m_histogram.textWhenEmpty, theme);
    } else {
        drawBars(painter, area);
    }
}

void HistogramView::drawBars(QPainter &painter, const QRectF &area) const
{
    const Theme &theme = themeOf(palette());
    const auto &bars = m_histogram.bars;
    const qreal pitch = area.width() / static_cast<qreal>(bars.size());
    const auto mostKeys = static_cast<double>(std::ranges::max(bars, {}, &Histogram::Bar::keys).keys);
    constexpr qreal headroom = 28;
    painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme.line);

    for (int index = 0; index < std::ssize(bars); ++index) {
        const auto keys = static_cast<double>(bars[index].keys);
        const qreal left = area.left() + index * pitch;
        const qreal height =
            keys > 0 ? std::max(3.0, (area.height() - headroom) * std::log1p(keys) / std::log1p(mostKeys)) : 0;
        const QRectF bar = QRectF(left + 4, area.bottom() - height, pitch - 8, height).toRect();
        if (keys > 0) {
            const bool overLimit = index >= m_histogram.limitPosition;
            // The light theme's warning colour is dark enough for text, and muddy as a fill.
            const QColor colour = overLimit ? themeOf(ThemeChoice::Dark).warning : theme.colourOf(m_histogram.ink);
            drawBox(painter, bar, blend(theme.panel, colour, overLimit ? 0.3F : 0.75F),
                    overLimit ? theme.warning : blend(theme.panel, colour, 0.75F), 2);
        }
        drawLabel(painter, QRectF(left, bar.top() - 16, pitch, 15), formatShortCount(keys), Type::Tiny, theme.muted,
                  Qt::AlignHCenter);
        drawLabel(painter, QRectF(left - 3, area.bottom() + 5, pitch + 6, 16), bars[index].label, Type::Tiny,
                  theme.muted, Qt::AlignHCenter);
    }

    const qreal x = std::floor(area.left() + m_histogram.limitPosition * pitch) + 0.5;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.critical, 1, Qt::DashLine));
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
    const qreal labelWidth = textWidth(m_histogram.limitLabel, Type::Tiny);
    const qreal labelLeft = x + labelWidth + 4 < area.right() ? x + 4 : x - labelWidth - 4;
    drawLabel(painter, QRectF(labelLeft, area.top() - 2, labelWidth, 14), m_histogram.limitLabel, Type::Tiny,
              theme.critical);
}

} // namespace joinwatch
