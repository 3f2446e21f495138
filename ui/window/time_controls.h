#pragma once

#include "models/views/viewport.h"

#include <QObject>

class QPushButton;
class QSlider;
class QTimeZone;
class QWidget;

namespace joinwatch {

class ChartStack;
class LineLabel;
struct WindowActions;

/// Moves the viewport as menus, buttons, charts and the replay slider ask.
class TimeControls : public QObject
{
    Q_OBJECT

public:
    TimeControls(const WindowActions &actions, const ChartStack *charts, bool isLive, QObject *parent);

    const Viewport &viewport() const { return m_viewport; }
    void setExtent(TimeRange extent, const QTimeZone &zone);
    void showLast(Seconds span);
    void showRange(TimeRange range);
    /// Shows what led up to a moment, and its immediate effect.
    void showMoment(Time time);

    /// For the header. The caller's layout takes them.
    QWidget *buttons() const { return m_buttons; }
    /// Chooses the moment of a recording. The caller's layout takes it.
    QWidget *replayBar() const { return m_replayBar; }

signals:
    void moved();

private:
    void addButtons();
    void addReplayBar();
    void connectActions();
    void finishMove();
    void showState();

    const WindowActions &m_actions;
    bool m_isLive;
    Viewport m_viewport;
    QWidget *m_buttons;
    QPushButton *m_liveButton;
    QWidget *m_replayBar;
    QSlider *m_slider;
    LineLabel *m_moment;
};

} // namespace joinwatch
