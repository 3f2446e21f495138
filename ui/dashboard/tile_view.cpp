#include "ui/dashboard/tile_view.h"

#include "models/views/tool_tip.h"
#include "ui/theme/drawing.h"

#include <QPainter>

namespace joinwatch {

TileView::TileView(QWidget *parent)
    : QWidget(parent)
{
    setFixedHeight(86);
    setMinimumWidth(140);
}

void TileView::setTile(const Tile &tile)
{
    if (std::exchange(m_tile, tile) == tile) {
        return;
    }
    const QString reading =
        QStringList{tile.value + u' ' + tile.unit, tile.badge, tile.detail, tile.basis}.join(u" · ");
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
        const qreal room = inner - std::min(textWidth(m_tile.title, Type::Body), inner / 2) - 4;
        const qreal badgeWidth = std::min(textWidth(m_tile.badge, Type::SmallStrong) + toneMarkWidth, room);
        drawBadge(painter, top.adjusted(inner - badgeWidth, 0, 0, 0), m_tile.badge, m_tile.tone, Type::SmallStrong,
                  theme);
        top.setWidth(inner - badgeWidth - 4);
    }
    drawLabel(painter, top, m_tile.title, Type::Body, theme.muted);

    const bool roomy = textWidth(m_tile.value, Type::Figure) + textWidth(m_tile.unit, Type::Small) + 6 <= inner;
    const qreal valueWidth =
        drawLabel(painter, QRectF(panelPadding, roomy ? 26 : 29, inner, 28), m_tile.value,
                  roomy ? Type::Figure : Type::Title, m_tile.tone == Tone::Unknown ? theme.muted : theme.text);
    drawLabel(painter, QRectF(panelPadding + valueWidth + 6, 36, inner - valueWidth - 2, 18), m_tile.unit, Type::Small,
              theme.muted);

    if (m_tile.shareOfLimit) {
        drawMeter(painter, QRectF(panelPadding, 57, inner, 4), *m_tile.shareOfLimit, theme.colourOf(m_tile.tone),
                  theme);
    }

    // The detail gives way first: whether a figure is measured must always show.
    QRectF bottom(panelPadding, 65, inner + 6, 16);
    const bool hasBoth = !m_tile.detail.isEmpty() && !m_tile.basis.isEmpty();
    const QString basis = hasBoth ? " · " + m_tile.basis : m_tile.basis;
    const QRectF detail = bottom.adjusted(0, 0, -textWidth(basis, Type::Tiny), 0);
    bottom.setLeft(bottom.left() + drawLabel(painter, detail, m_tile.detail, Type::Tiny, theme.muted));
    drawLabel(painter, bottom, basis, Type::Tiny, theme.muted);
}

} // namespace joinwatch
