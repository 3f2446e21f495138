#include "ui/theme/labels.h"

#include "models/views/tool_tip.h"
#include "ui/theme/drawing.h"

#include <QHelpEvent>
#include <QLabel>
#include <QPainter>
#include <QToolTip>

namespace joinwatch {

LineLabel::LineLabel(Type type, QPalette::ColorRole role, QWidget *parent)
    : QWidget(parent)
    , m_type(type)
{
    setForegroundRole(role);
}

void LineLabel::setText(const QString &text, std::optional<Tone> tone)
{
    if (text == m_text && tone == m_tone) {
        return;
    }
    m_text = text;
    m_tone = tone;
    setAccessibleName(text);
    updateGeometry();
    update();
}

QSize LineLabel::sizeHint() const
{
    // In steps, so that a ticking figure does not shake its neighbours.
    constexpr int step = 8;
    const int width = static_cast<int>(textWidth(m_text, m_type)) + (m_tone ? toneMarkWidth : 0);
    return {(width / step + 1) * step, minimumSizeHint().height()};
}

QSize LineLabel::minimumSizeHint() const
{
    return {0, fontOf(m_type).pixelSize() + 6};
}

bool LineLabel::event(QEvent *event)
{
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && width() < sizeHint().width()) {
        QToolTip::showText(static_cast<QHelpEvent *>(event)->globalPos(), plainToolTip(m_text), this);
        return true;
    }
    return QWidget::event(event);
}

void LineLabel::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    QRectF box = rect();
    if (m_tone) {
        drawToneMark(painter, QPointF(6, box.center().y()), *m_tone, themeOf(palette()).colourOf(*m_tone));
        box.setLeft(toneMarkWidth);
    }
    drawLabel(painter, box, m_text, m_type, palette().color(foregroundRole()));
}

QLabel *newParagraph(Type type, QPalette::ColorRole role)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setWordWrap(true);
    label->setFont(fontOf(type));
    label->setForegroundRole(role);
    // Without this, one long word would set the window's width.
    label->setMinimumWidth(1);
    return label;
}

} // namespace joinwatch
