#include "ui/window/status_line.h"

#include "models/core/joining.h"
#include "models/views/captions.h"
#include "models/views/tool_tip.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

namespace joinwatch {

StatusLine::StatusLine(QWidget *parent)
    : QStatusBar(parent)
    , m_range(new LineLabel(Type::Small, QPalette::PlaceholderText))
    , m_message(new LineLabel(Type::SmallStrong, QPalette::WindowText))
    , m_state(new LineLabel(Type::Small, QPalette::PlaceholderText))
{
    setSizeGripEnabled(false);
    setContentsMargins(panelPadding, 1, panelPadding - 4, 1);
    addWidget(m_range);
    addPermanentWidget(m_message);
    addPermanentWidget(m_state);
    m_message->hide();
    m_messageTimer.setSingleShot(true);
    m_messageTimer.setInterval(std::chrono::seconds(8));
    connect(&m_messageTimer, &QTimer::timeout, m_message, &QWidget::hide);
    connect(&m_messageTimer, &QTimer::timeout, m_state, &QWidget::show);
}

void StatusLine::setScene(const Scene &scene)
{
    m_range->setText(rangeCaption(scene));
    m_range->setToolTip(plainToolTip(limitsCaption(scene)));
    m_load = loadCaption(scene);
    showState();
}

void StatusLine::setCaption(const QString &text)
{
    m_range->setText(text);
}

void StatusLine::setRecordingState(const QString &text)
{
    m_recording = text;
    showState();
}

void StatusLine::showBriefly(const QString &message, Tone tone)
{
    m_message->setText(message, tone);
    m_message->show();
    m_state->hide();
    m_messageTimer.start();
}

void StatusLine::showState()
{
    m_state->setText(joinWithDots({m_load, m_recording}));
}

} // namespace joinwatch
