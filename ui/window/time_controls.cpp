#include "ui/window/time_controls.h"

#include "models/core/format.h"
#include "ui/charts/chart_stack.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"
#include "ui/window/window_actions.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QPushButton>
#include <QSlider>

namespace joinwatch {

TimeControls::TimeControls(const WindowActions &actions, const ChartStack *charts, bool isLive, QObject *parent)
    : QObject(parent)
    , m_actions(actions)
    , m_isLive(isLive)
    , m_viewport(isLive ? Seconds(std::chrono::hours(1)) : Viewport::everything)
    , m_buttons(new QWidget)
    , m_liveButton(newButtonFor(actions.live))
    , m_replayBar(new Panel)
    , m_slider(new QSlider(Qt::Horizontal))
    , m_moment(new LineLabel(Type::Small, QPalette::WindowText))
{
    addButtons();
    addReplayBar();
    connectActions();
    connect(charts, &ChartStack::selected, this, &TimeControls::showRange);
    connect(charts, &ChartStack::zoomed, this, [this](double factor, double anchor) {
        m_viewport.zoom(factor, anchor);
        finishMove();
    });
    connect(charts, &ChartStack::panned, this, [this](Seconds distance) {
        m_viewport.pan(distance);
        finishMove();
    });
    showState();
}

void TimeControls::setExtent(TimeRange extent, const QTimeZone &zone)
{
    m_viewport.setExtent(extent);
    m_moment->setText(extent.isEmpty() ? QString() : formatDateTime(m_viewport.range().to, zone));
    showState();
}

void TimeControls::showLast(Seconds span)
{
    m_viewport.setSpan(span);
    finishMove();
}

void TimeControls::showRange(TimeRange range)
{
    m_viewport.select(range);
    finishMove();
}

void TimeControls::showMoment(Time time)
{
    // It ends while the moment is still among the 10 s that the tiles and the verdict judge.
    m_viewport.select({time - Seconds(55), time + Seconds(5)});
    finishMove();
}

void TimeControls::addButtons()
{
    auto *layout = new QHBoxLayout(m_buttons);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (QAction *span : m_actions.spans->actions()) {
        layout->addWidget(newButtonFor(span));
    }
    layout->addSpacing(6);
    layout->addWidget(m_liveButton);
    m_buttons->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_liveButton->setMinimumWidth(100);
    m_liveButton->setVisible(m_isLive);
    m_actions.live->setVisible(m_isLive);
}

void TimeControls::addReplayBar()
{
    auto *title = new LineLabel(Type::SmallStrong, QPalette::WindowText);
    title->setText(tr("Replay"));
    m_moment->setFixedWidth(static_cast<int>(textWidth("0000-00-00 00:00:00", Type::Small)));
    auto *layout = new QHBoxLayout(m_replayBar);
    layout->setContentsMargins(panelPadding + 2, 4, panelPadding, 4);
    layout->setSpacing(panelPadding);
    layout->addWidget(title);
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_moment);
    if (m_isLive) {
        m_replayBar->hide();
    }

    m_slider->setAccessibleName(tr("Moment of the recording"));
    m_slider->setToolTip(tr("Shows the screen as it was at any moment."));
    m_slider->setPageStep(60);
    connect(m_slider, &QSlider::valueChanged, this, [this](int offset) {
        if (offset == m_slider->maximum()) {
            m_viewport.follow();
        } else {
            m_viewport.moveEndTo(m_viewport.extent().from + Seconds(offset));
        }
        finishMove();
    });
}

void TimeControls::connectActions()
{
    const auto onTriggered = [this](QAction *action, const std::function<void()> &move) {
        connect(action, &QAction::triggered, this, [this, move] {
            move();
            finishMove();
        });
    };
    for (QAction *span : m_actions.spans->actions()) {
        onTriggered(span, [this, span] { m_viewport.setSpan(Seconds(span->data().toLongLong())); });
    }
    onTriggered(m_actions.live, [this] { m_viewport.isFollowing() ? m_viewport.pause() : m_viewport.follow(); });
    onTriggered(m_actions.latest, [this] { m_viewport.follow(); });
    onTriggered(m_actions.zoomIn, [this] { m_viewport.zoom(0.5, m_viewport.isFollowing() ? 1 : 0.5); });
    onTriggered(m_actions.zoomOut, [this] { m_viewport.zoom(2, 0.5); });
    onTriggered(m_actions.earlier, [this] { m_viewport.pan(-m_viewport.range().length() / 4); });
    onTriggered(m_actions.later, [this] { m_viewport.pan(m_viewport.range().length() / 4); });
}

void TimeControls::finishMove()
{
    showState();
    emit moved();
}

void TimeControls::showState()
{
    for (QAction *span : m_actions.spans->actions()) {
        span->setChecked(Seconds(span->data().toLongLong()) == m_viewport.span());
    }
    const bool following = m_viewport.isFollowing();
    m_actions.live->setText(following ? tr("&Pause") : tr("Back to li&ve"));
    m_actions.live->setIconText(following ? tr("Pause") : tr("Back to live"));
    setAccented(m_liveButton, !following);

    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(1, static_cast<int>(m_viewport.extent().length().count()));
    m_slider->setValue(static_cast<int>((m_viewport.range().to - m_viewport.extent().from).count()));
}

} // namespace joinwatch
