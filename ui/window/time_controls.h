#pragma once

#include "models/views/viewport.h"

#include <QObject>

class QPushButton;
class QSlider;
class QWidget;

namespace joinwatch {

class ChartStack;
struct WindowActions;

/// Moves the viewport as menus, buttons, charts and the replay slider ask.
class TimeControls : public QObject
{
    Q_OBJECT

public:
    TimeControls(const WindowActions &actions, const ChartStack *charts, bool isLive, QObject *parent);

    const Viewport &viewport() const { return m_viewport; }
    void setExtent(TimeRange extent);
    void showEverything();
    /// Shows what led up to a moment, and its immediate effect.
    void showMoment(Time time);

    /// For the header. The caller's layout takes them.
    QWidget *buttons() const { return m_buttons; }
    /// Chooses the moment of a recording. The caller's layout takes it.
    QSlider *slider() const { return m_slider; }

signals:
    void moved();

private:
    void addButtons();
    void connectActions();
    void finishMove();
    void showState();

    const WindowActions &m_actions;
    bool m_isLive;
    Viewport m_viewport;
    QWidget *m_buttons;
    QPushButton *m_liveButton;
    QSlider *m_slider;
};

} // namespace joinwatch
