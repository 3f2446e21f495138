#include "ui/dashboard/tile_view.h"

#include "models/core/joining.h"
#include "models/views/tool_tip.h"
#include "ui/theme/drawing.h"

#include <QPainter>

namespace joinwatch {
namespace {

constexpr int narrowTileWidth = 198;

} // namespace

TileView::TileView(QWidget *parent)
    : QWidget(parent)
{
    setFixedHeight(86);
}

void TileView::setTile(const Tile &tile)
{
    if (std::exchange(m_tile, tile) == tile) {
        return;
    }
    const QString reading = joinWithDots({tile.value + u' ' + tile.unit, tile.badge, tile.detail, tile.basis});
    setAccessibleName(tile.title);
    setAccessibleDescription(reading);
    setToolTip(plainToolTip(reading + "\n\n" + tile.definition));
    update();
}

void TileView::paintEvent(QPaintEvent * /*event*/)
{
    const Theme &theme = themeOf(palette());
    QPainter painter(this);
    drawPanel(painter, rect(), theme);
    const qreal inner = width() - 2 * panelPadding;

    QRectF top(panelPadding, 7, inner, 18);
    if (!m_tile.badge.isEmpty()) {
        const qreal room = inner - std::min(textWidth(m_tile.title, Type::Body), inner / 2);
        const qreal badgeWidth = std::min(textWidth(m_tile.badge, Type::SmallStrong) + toneMarkWidth, room);
        drawBadge(painter, top.adjusted(inner - badgeWidth, 0, 0, 0), m_tile.badge, m_tile.tone, Type::SmallStrong,
                  theme);
        top.setWidth(inner - badgeWidth);
    }
    drawLabel(painter, top, m_tile.title, Type::Body, theme.muted);

    const QColor valueColour = m_tile.tone == Tone::Unknown ? theme.muted : theme.text;
    const bool isNarrow = width() < narrowTileWidth;
    const QRectF value(panelPadding, 26, inner, isNarrow ? 20 : 28);
    const qreal valueWidth =
        drawLabel(painter, value, m_tile.value, isNarrow ? Type::Title : Type::Figure, valueColour);
    drawLabel(painter, QRectF(value.left() + valueWidth + 6, value.bottom() - 17, inner - valueWidth + 2, 18),
              m_tile.unit, isNarrow ? Type::Tiny : Type::Small, theme.muted);
    if (m_tile.shareOfLimit) {
        drawMeter(painter, QRectF(panelPadding, value.bottom() + 3, inner, 4), *m_tile.shareOfLimit,
                  theme.colourOf(m_tile.tone), theme);
    }

    QRectF bottom(panelPadding, 65, inner + 8, 16);
    if (isNarrow) {
        drawLabel(painter, bottom.translated(0, -10), m_tile.detail, Type::Tiny, theme.muted);
        drawLabel(painter, bottom.translated(0, 3), m_tile.basis, Type::Tiny, theme.muted);
    } else if (m_tile.basis.isEmpty() && !m_tile.shareOfLimit) {
        // Why there is no figure may take the meter's place too.
        painter.setFont(fontOf(Type::Tiny));
        const QString reason = painter.fontMetrics().elidedText(m_tile.detail, Qt::ElideRight, qRound(1.7 * inner));
        painter.drawText(bottom.adjusted(0, -14, 0, -1), Qt::AlignBottom | Qt::TextWordWrap, reason);
    } else {
        // The detail gives way first: whether a figure is measured must always show.
        const bool hasBoth = !m_tile.detail.isEmpty() && !m_tile.basis.isEmpty();
        const QString basis = hasBoth ? " · " + m_tile.basis : m_tile.basis;
        const QRectF detail = bottom.adjusted(0, 0, -textWidth(basis, Type::Tiny), 0);
        bottom.setLeft(bottom.left() + drawLabel(painter, detail, m_tile.detail, Type::Tiny, theme.muted));
        drawLabel(painter, bottom, basis, Type::Tiny, theme.muted);
    }
}

} // namespace joinwatch
