#include "ui/setup/notice.h"

#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace joinwatch {

Notice::Notice(QWidget *parent)
    : QWidget(parent)
    , m_layout(new QHBoxLayout(this))
    , m_label(newParagraph(Type::Body, QPalette::WindowText))
{
    m_layout->setContentsMargins(panelPadding + toneMarkWidth + 4, panelGap, panelPadding, panelGap);
    m_layout->addWidget(m_label, 1);
    hide();
}

void Notice::setText(const QString &text, Tone tone)
{
    for (QPushButton *button : findChildren<QPushButton *>()) {
        button->hide();
        button->deleteLater(); // Its own action may be what calls this.
    }
    m_tone = tone;
    m_label->setText(text);
    setAccessibleName(text);
    setVisible(!text.isEmpty());
    update();
}

void Notice::addButton(const QString &text, const std::function<void()> &action)
{
    QPushButton *button = newSideButton(text);
    connect(button, &QPushButton::clicked, this, action);
    m_layout->addWidget(button);
    button->show();
}

QString Notice::text() const
{
    return m_label->text();
}

void Notice::paintEvent(QPaintEvent * /*event*/)
{
    const Theme &theme = themeOf(palette());
    const QColor colour = theme.colourOf(m_tone);
    QPainter painter(this);
    drawBox(painter, rect(), blend(theme.panel, colour, 0.1F), blend(theme.panel, colour, 0.4F));
    drawToneMark(painter, QPointF(panelPadding + 5, height() / 2.0), m_tone, colour);
}

} // namespace joinwatch
