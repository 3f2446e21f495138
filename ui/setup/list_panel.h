#pragma once

#include <QStringList>

class QTreeWidget;
class QWidget;

namespace joinwatch {

/// A plain list with columns, of which the first takes the spare width.
QTreeWidget *newList(const QString &name, const QStringList &columns);

/// A card with a title, an optional widget beside that, and `content` below. The last of it takes the spare height.
QWidget *newListPanel(const QString &title, QWidget *besideTitle, const QList<QWidget *> &content);

} // namespace joinwatch
