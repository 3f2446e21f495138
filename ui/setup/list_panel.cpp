#include "ui/setup/list_panel.h"

#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"
#include "ui/theme/panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace joinwatch {
namespace {

class RoomyRows : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index).grownBy({cellPadding, 4, cellPadding, 4});
    }
};

} // namespace

QTreeWidget *newList(const QString &name, const QStringList &columns)
{
    auto *list = new QTreeWidget;
    list->setAccessibleName(name);
    list->setHeaderLabels(columns);
    list->setFrameShape(QFrame::NoFrame);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setAllColumnsShowFocus(true);
    list->setItemDelegate(new RoomyRows(list));
    list->header()->setStretchLastSection(false);
    list->header()->setMinimumSectionSize(64);
    list->header()->setSectionsMovable(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    return list;
}

QWidget *newListPanel(const QString &title, QWidget *besideTitle, const QList<QWidget *> &content)
{
    auto *panel = new Panel;
    auto *heading = new LineLabel(Type::Strong, QPalette::WindowText);
    heading->setText(title);
    auto *top = new QHBoxLayout;
    top->addWidget(heading, 1);
    if (besideTitle != nullptr) {
        top->addWidget(besideTitle);
    }

    auto *layout = new QVBoxLayout(panel);
    layout->setContentsMargins(panelPadding, panelPadding, panelPadding, panelPadding);
    layout->addLayout(top);
    for (QWidget *widget : content) {
        layout->addWidget(widget, widget == content.last() ? 1 : 0);
    }
    return panel;
}

} // namespace joinwatch
