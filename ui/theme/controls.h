#pragma once

#include <QStringList>

class QAction;
class QButtonGroup;
class QPushButton;
class QWidget;

namespace joinwatch {

/// A row of buttons of which one is down. Their ids in `group` are their positions.
QWidget *newSegments(QButtonGroup *group, const QStringList &labels);
/// A button that triggers the action and mirrors its state.
QPushButton *newButtonFor(QAction *action);
/// Fills the button with the accent colour, as a dialog's default button is.
void setAccented(QPushButton *button, bool accented);

} // namespace joinwatch
