#include "ui/theme/controls.h"

#include "ui/theme/flat_style.h"

#include <QAction>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QPushButton>
#include <QScrollArea>

namespace joinwatch {

QPushButton *newSideButton(const QString &text)
{
    auto *button = new QPushButton(text);
    button->setAutoDefault(false);
    return button;
}

QWidget *newSegments(QButtonGroup *group, const QStringList &labels)
{
    auto *row = new QWidget;
    row->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto *layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (int id = 0; id < labels.size(); ++id) {
        QPushButton *button = newSideButton(labels[id]);
        button->setCheckable(true);
        group->addButton(button, id);
        layout->addWidget(button);
    }
    return row;
}

QPushButton *newButtonFor(QAction *action)
{
    auto *button = new QPushButton;
    button->setCheckable(action->isCheckable());
    const auto mirror = [button, action] {
        button->setText(action->iconText());
        button->setChecked(action->isChecked());
        button->setAccessibleName(action->toolTip());
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        button->setToolTip(QStringLiteral("%1 (%2)").arg(action->toolTip(), keys));
    };
    mirror();
    QObject::connect(action, &QAction::changed, button, mirror);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

void setAccented(QPushButton *button, bool accented)
{
    if (button->property(FlatStyle::accentProperty).toBool() != accented) {
        button->setProperty(FlatStyle::accentProperty, accented);
        button->update();
    }
}

QScrollArea *newScroller(QWidget *content)
{
    auto *scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(content);
    return scroller;
}

} // namespace joinwatch
