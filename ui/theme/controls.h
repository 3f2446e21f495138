#pragma once

#include <QStringList>

class QAction;
class QButtonGroup;
class QPushButton;
class QScrollArea;
class QWidget;

namespace joinwatch {

/// A button that Enter presses only while it has the focus.
QPushButton *newSideButton(const QString &text);

/// A row of buttons of which one is down. Their ids in `group` are their positions.
QWidget *newSegments(QButtonGroup *group, const QStringList &labels);
/// A button that triggers the action and mirrors its state.
QPushButton *newButtonFor(QAction *action);
/// Fills the button with the accent colour, as a dialog's default button is.
void setAccented(QPushButton *button, bool accented);

/// Has no frame, and scrolls only when `content` cannot shrink to fit.
QScrollArea *newScroller(QWidget *content);

} // namespace joinwatch
