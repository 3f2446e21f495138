#include "ui/dashboard/join_map.h"

#include "models/views/tool_tip.h"
#include "ui/theme/drawing.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace joinwatch {
namespace {

constexpr int tallNodeHeight = 44;
constexpr int tightestRowHeight = 17;

} // namespace

JoinMap::JoinMap(QWidget *parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Join map"));
    setFocusPolicy(Qt::TabFocus);
}

void JoinMap::setNodes(std::vector<JoinNode> nodes, int chosenRole)
{
    if (nodes == m_nodes && chosenRole == m_chosenRole) {
        return;
    }
    m_nodes = std::move(nodes);
    m_chosenRole = chosenRole;
    if (m_places.empty()) {
        m_places.resize(m_nodes.size());
        place(0, 0);
        setMinimumHeight(m_rows * tightestRowHeight);
        emit laidOut(m_rows);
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
    const qreal pitch = std::min(height() / static_cast<qreal>(m_rows), 88.0);
    const qreal boxHeight = pitch >= tallNodeHeight + 4 ? tallNodeHeight : std::min(pitch - 2, 24.0);
    const qreal boxWidth = std::min((width() - (m_columns - 1) * edgeWidth()) / m_columns, 190.0);
    const qreal stride = m_columns > 1 ? (width() - boxWidth) / (m_columns - 1) : 0;
    const qreal middle = (height() - pitch * m_rows) / 2 + pitch * (place.row + 0.5);
    const QRectF box(place.depth * stride, middle - boxHeight / 2, boxWidth, boxHeight);
    return box.toRect();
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
    QPainter painter(this);
    painter.fillRect(rect(), themeOf(palette()).panel);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int role = 1; role < std::ssize(m_nodes); ++role) {
        drawEdge(painter, role);
    }
    for (int role = 0; role < std::ssize(m_nodes); ++role) {
        drawNode(painter, role);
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
    if (event->key() == Qt::Key_Down && m_chosenRole + 1 < std::ssize(m_nodes)) {
        emit roleChosen(m_chosenRole + 1);
    } else if (event->key() == Qt::Key_Up && m_chosenRole > 1) {
        emit roleChosen(m_chosenRole - 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

/// Each leaf takes a row, and a parent sits in the middle of its children's.
void JoinMap::place(int role, int depth)
{
    const int firstRow = m_rows;
    for (int child = role + 1; child < std::ssize(m_nodes); ++child) {
        if (m_nodes[child].parent == role) {
            place(child, depth + 1);
        }
    }
    m_rows = std::max(m_rows, firstRow + 1);
    m_columns = std::max(m_columns, depth + 1);
    m_places[role] = {depth, (firstRow + m_rows - 1) / 2.0};
}

int JoinMap::roleAt(QPointF position) const
{
    for (int role = 0; role < std::ssize(m_nodes); ++role) {
        if (boxOf(role).adjusted(-edgeWidth() / 2, 0, 0, 0).contains(position)) {
            return role;
        }
    }
    return -1;
}

qreal JoinMap::edgeWidth() const
{
    return width() * (m_columns > 2 ? 0.42 : 0.32) / std::max(m_columns - 1, 1);
}

void JoinMap::drawEdge(QPainter &painter, int role) const
{
    const Theme &theme = themeOf(palette());
    const JoinNode &node = m_nodes[role];
    const QRectF box = boxOf(role);
    const QRectF parent = boxOf(node.parent);
    const QPointF from(parent.right(), parent.center().y());
    const QPointF to(box.left(), box.center().y());

    const Type type = node.isRisk ? Type::SmallStrong : Type::Small;
    const qreal wanted = textWidth(node.ratio, type) + (node.isRisk ? toneMarkWidth : 0);
    const qreal labelWidth = std::min(wanted, to.x() - from.x() - 8);
    // The curve ends before the label, so that the label never lies on another edge.
    const qreal bendEnd = std::max(to.x() - std::max(labelWidth + 8, 0.55 * (to.x() - from.x())), from.x() + 4);
    const qreal bendMiddle = (from.x() + bendEnd) / 2;
    QPainterPath path(from);
    path.cubicTo({bendMiddle, from.y()}, {bendMiddle, to.y()}, {bendEnd, to.y()});
    path.lineTo(to);
    painter.strokePath(path,
                       QPen(theme.colourOf(node.ink), 1.2 + 3 * node.shareOfTriggered, Qt::SolidLine, Qt::FlatCap));

    QRectF label(to.x() - labelWidth - 5, to.y() - 7.5, labelWidth, 15);
    if (box.height() >= tallNodeHeight) {
        label.translate(0, to.y() > from.y() ? 13 : -13);
    } else {
        painter.fillRect(label.adjusted(-2, 0, 1, 0), theme.panel);
    }
    if (node.isRisk) {
        drawBadge(painter, label, node.ratio, Tone::Warning, type, theme);
    } else {
        drawLabel(painter, label, node.ratio, type, theme.muted);
    }
}

void JoinMap::drawNode(QPainter &painter, int role) const
{
    const Theme &theme = themeOf(palette());
    const JoinNode &node = m_nodes[role];
    const QRectF box = boxOf(role);
    const bool tall = box.height() >= tallNodeHeight;
    const bool chosen = role == m_chosenRole;
    const QColor colour = theme.colourOf(node.ink);
    drawBox(painter, box, chosen ? blend(theme.panel, colour, 0.18F) : theme.panel,
            chosen && hasFocus() ? theme.text : colour, tall ? 6 : 4);
    if (tall) {
        const QRectF line(box.left() + 9, box.top() + 5, box.width() - 14, 18);
        drawLabel(painter, line, node.name, Type::Strong, theme.text);
        drawLabel(painter, line.translated(0, 17), node.rate, Type::Tiny, theme.muted);
        return;
    }
    const QRectF line = box.adjusted(5, 0, -4, 0);
    const qreal nameWidth = drawLabel(painter, line, node.name, Type::Tiny, theme.text);
    if (nameWidth + textWidth(node.rate, Type::Tiny) + 8 <= line.width()) {
        drawLabel(painter, line, node.rate, Type::Tiny, theme.muted, Qt::AlignRight);
    }
}

} // namespace joinwatch
