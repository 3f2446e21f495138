#include "ui/dashboard/join_map.h"

#include "models/views/tool_tip.h"
#include "ui/theme/drawing.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

#include <ranges>

namespace joinwatch {
namespace {

constexpr int joinBoxHeight = 44;
constexpr int joinEdgeWidth = 96;
constexpr int tightestJoinLine = 16;
constexpr int joinIndent = 16;

} // namespace

JoinMap::JoinMap(QWidget *parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Join map"));
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void JoinMap::setNodes(std::vector<JoinNode> nodes, int chosenRole)
{
    if (nodes == m_nodes && chosenRole == m_chosenRole) {
        return;
    }
    m_nodes = std::move(nodes);
    m_chosenRole = chosenRole;
    if (m_places.empty()) {
        const int tables = static_cast<int>(m_nodes.size());
        m_places.resize(tables);
        place(0, 0);
        setMinimumHeight(tables * tightestJoinLine);
        emit laidOut(tables);
    }

    QStringList explanations;
    for (const JoinNode &node : m_nodes) {
        explanations << node.explanation;
    }
    setAccessibleDescription(explanations.join(u'\n'));
    update();
}

QRectF JoinMap::boxOf(int role) const
{
    const Place &place = m_places.at(role);
    if (!fitsAsBoxes()) {
        const int pitch = std::min(height() / static_cast<int>(m_nodes.size()), 26);
        return QRect(0, place.line * pitch, width(), pitch);
    }
    const qreal pitch = std::min(height() / static_cast<qreal>(m_rows), 100.0);
    const qreal stride = m_columns > 1 ? (width() - boxWidth()) / (m_columns - 1) : 0;
    const qreal middle = (height() - pitch * m_rows) / 2 + pitch * (place.row + 0.5);
    return QRectF(place.depth * stride, middle - joinBoxHeight / 2.0, boxWidth(), joinBoxHeight).toRect();
}

bool JoinMap::event(QEvent *event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto *help = static_cast<QHelpEvent *>(event);
        const int role = roleAt(help->pos());
        QToolTip::showText(help->globalPos(), plainToolTip(role < 0 ? QString() : m_nodes[role].explanation), this);
        return true;
    }
    return QWidget::event(event);
}

void JoinMap::paintEvent(QPaintEvent * /*event*/)
{
    const Theme &theme = themeOf(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.panel);
    if (m_nodes.empty()) {
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor chosen = theme.colourOf(m_nodes[m_chosenRole].ink);
    const QColor shade = blend(theme.panel, chosen, 0.18F);
    drawBox(painter, boxOf(m_chosenRole), shade, hasFocus() ? chosen : shade, fitsAsBoxes() ? 6 : 3);
    // From the last line up, so that each edge ends under its parent and its earlier siblings.
    for (const int role : m_rolesByLine | std::views::reverse) {
        if (fitsAsBoxes()) {
            drawAsBox(painter, role);
        } else {
            drawAsLine(painter, role);
        }
    }
}

void JoinMap::mousePressEvent(QMouseEvent *event)
{
    if (const int role = roleAt(event->position()); role > 0) {
        emit roleChosen(role);
    }
}

void JoinMap::keyPressEvent(QKeyEvent *event)
{
    const int line = m_places.at(m_chosenRole).line;
    if (event->key() == Qt::Key_Down && line + 1 < std::ssize(m_rolesByLine)) {
        emit roleChosen(m_rolesByLine[line + 1]);
    } else if (event->key() == Qt::Key_Up && line > 1) {
        emit roleChosen(m_rolesByLine[line - 1]);
    } else {
        QWidget::keyPressEvent(event);
    }
}

/// Each leaf takes a row, and a parent sits in the middle of its children's.
void JoinMap::place(int role, int depth)
{
    const int firstRow = m_rows;
    const int line = static_cast<int>(m_rolesByLine.size());
    m_rolesByLine.push_back(role);
    for (int child = role + 1; child < std::ssize(m_nodes); ++child) {
        if (m_nodes[child].parent == role) {
            place(child, depth + 1);
        }
    }
    m_rows = std::max(m_rows, firstRow + 1);
    m_columns = std::max(m_columns, depth + 1);
    m_places[role] = {depth, (firstRow + m_rows - 1) / 2.0, line};
}

bool JoinMap::fitsAsBoxes() const
{
    constexpr int narrowestBox = 128;
    return boxWidth() >= narrowestBox && height() >= m_rows * (joinBoxHeight + 4);
}

qreal JoinMap::boxWidth() const
{
    const qreal most = (width() - (m_columns - 1) * joinEdgeWidth) / static_cast<qreal>(m_columns);
    return std::min(most, width() / 3.0 + 14);
}

int JoinMap::roleAt(QPointF position) const
{
    for (int role = 0; role < std::ssize(m_nodes); ++role) {
        if (boxOf(role).adjusted(-joinEdgeWidth / 2.0, 0, 0, 0).contains(position)) {
            return role;
        }
    }
    return -1;
}

QPen JoinMap::edgePen(int role) const
{
    const JoinNode &node = m_nodes[role];
    return {themeOf(palette()).colourOf(node.ink), 1.2 + 3 * node.shareOfTriggered, Qt::SolidLine, Qt::FlatCap};
}

/// At the right of `room`. Returns the width that it took.
qreal JoinMap::drawFigure(QPainter &painter, const QString &text, bool isMarked, const QRectF &room) const
{
    const Theme &theme = themeOf(palette());
    if (text.isEmpty()) {
        return 0;
    }
    const qreal taken = textWidth(text, Type::SmallStrong) + (isMarked ? toneMarkWidth : 0);
    if (isMarked) {
        drawBadge(painter, room.adjusted(std::max(room.width() - taken, 0.0), 0, 0, 0), text, Tone::Warning,
                  Type::SmallStrong, theme);
    } else {
        drawLabel(painter, room, text, Type::Small, theme.muted, Qt::AlignRight);
    }
    return taken + 6;
}

/// A crow's foot that opens from the stem, to the right or, with a negative length, to the left.
void JoinMap::drawFork(QPainter &painter, int role, QPointF stem, qreal length) const
{
    painter.setPen(QPen(edgePen(role).color(), 1.2));
    for (const qreal side : {-0.6, 0.6}) {
        painter.drawLine(stem, stem + QPointF(length, side * length));
    }
}

void JoinMap::drawAsBox(QPainter &painter, int role) const
{
    const Theme &theme = themeOf(palette());
    const JoinNode &node = m_nodes[role];
    const QRectF box = boxOf(role);
    if (role > 0) {
        const QRectF parent = boxOf(node.parent);
        // Each edge leaves its parent at a place of its own, so that it can fork there.
        constexpr qreal forkLength = 9;
        const qreal aside = std::clamp((box.center().y() - parent.center().y()) / 4, -15.0, 15.0);
        const QPointF from(parent.right() + forkLength, parent.center().y() + aside);
        const QPointF to(box.left() - forkLength, box.center().y());
        const qreal bend = std::lerp(from.x(), to.x(), 0.4);
        QPainterPath edge({parent.right(), from.y()});
        edge.lineTo(from);
        edge.cubicTo({bend, from.y()}, {from.x(), to.y()}, to);
        edge.lineTo(box.left(), to.y());
        painter.strokePath(edge, edgePen(role));
        if (node.isFromMany) {
            drawFork(painter, role, from, -forkLength);
        }
        if (node.isToMany) {
            drawFork(painter, role, to, forkLength);
        }
        // The ratio is on the outside of the curve.
        const qreal outwards = to.y() > from.y() ? 14 : -14;
        const QRectF room(parent.right(), to.y() - 8, box.left() - parent.right() - 6, 16);
        const bool hasBoth = !node.largestKey.isEmpty();
        drawFigure(painter, node.largestKey, node.isBlamed, room.translated(0, outwards));
        drawFigure(painter, node.ratio, node.isBlamed && node.isRatioRisk,
                   room.translated(0, hasBoth ? -outwards : outwards));
    }
    drawBox(painter, box, Qt::transparent, theme.colourOf(node.ink));
    const QRectF line(box.left() + 9, box.top() + 5, box.width() - 14, 18);
    drawLabel(painter, line, node.name, Type::Strong, theme.text);
    drawLabel(painter, line.translated(0, 17), node.rate, Type::Tiny, theme.muted);
}

void JoinMap::drawAsLine(QPainter &painter, int role) const
{
    const Theme &theme = themeOf(palette());
    const JoinNode &node = m_nodes[role];
    const auto dotOf = [this](int ofRole) {
        return QPointF(8.5 + m_places[ofRole].depth * joinIndent, std::floor(boxOf(ofRole).center().y()) + 0.5);
    };
    const QPointF dot = dotOf(role);
    if (role > 0) {
        const QPointF corner(dotOf(node.parent).x(), dot.y());
        painter.setPen(blend(theme.panel, theme.muted, 0.5F));
        painter.drawLine(dotOf(node.parent), corner);
        painter.setPen(edgePen(role));
        painter.drawLine(corner, dot);
        constexpr qreal forkLength = 5;
        if (node.isFromMany) {
            drawFork(painter, role, corner + QPointF(forkLength, 0), -forkLength);
        }
        if (node.isToMany) {
            drawFork(painter, role, dot - QPointF(4.5 + forkLength, 0), forkLength);
        }
    }
    const QColor colour = theme.colourOf(node.ink);
    drawBox(painter, QRectF(dot - QPointF(4.5, 4.5), QSizeF(9, 9)), colour, colour, 2);

    constexpr qreal rateWidth = 112;
    QRectF text = boxOf(role).adjusted(dot.x() + 10, 0, -5, 0);
    const qreal rateDrawn = drawLabel(painter, text, node.rate, Type::Tiny, theme.muted, Qt::AlignRight);
    text.setRight(text.right() - std::max(rateWidth, rateDrawn + 8));
    if (role > 0) {
        text.setRight(text.right() - drawFigure(painter, node.largestKey, node.isBlamed, text));
        text.setRight(text.right() - drawFigure(painter, node.ratio, node.isBlamed && node.isRatioRisk, text));
    }
    drawLabel(painter, text, node.name, role == 0 ? Type::SmallStrong : Type::Small, theme.text);
}

} // namespace joinwatch
