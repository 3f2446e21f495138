#pragma once

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QStyle>
#include <QTabBar>
#include <QTest>
#include <QTreeWidget>

#include <stdexcept>

namespace joinwatch::test {

/// Works a form with clicks and keys. It finds only what is visible, by the names that a screen reader would speak.
class DialogDriver
{
public:
    explicit DialogDriver(QWidget &window)
        : m_window(&window)
    {}

    template <typename Widget>
    Widget *find(const QString &name) const
    {
        for (Widget *widget : m_window->findChildren<Widget *>()) {
            if (widget->isVisible() && (widget->accessibleName() == name || isCaptioned(widget, name))) {
                return widget;
            }
        }
        return nullptr;
    }

    template <typename Widget>
    Widget &get(const QString &name) const
    {
        QCoreApplication::processEvents();
        Widget *widget = find<Widget>(name);
        if (widget == nullptr) {
            throw std::runtime_error("Not on screen: " + name.toStdString());
        }
        return *widget;
    }

    void click(const QString &caption) const
    {
        auto &button = get<QAbstractButton>(caption);
        QTest::mouseClick(&button, Qt::LeftButton, {}, QPoint(8, button.height() / 2));
    }

    void type(const QString &label, const QString &text) const
    {
        auto &field = get<QLineEdit>(label);
        // Off screen, nothing makes a window active again after a list of completions, and no field is then left.
        field.activateWindow();
        QCoreApplication::processEvents();
        field.setFocus();
        QTest::keySequence(&field, QKeySequence::SelectAll);
        QTest::keyClick(&field, Qt::Key_Backspace);
        QTest::keyClicks(&field, text);
    }

    void pressEnter() const { QTest::keyClick(m_window->focusWidget(), Qt::Key_Return); }

    /// Types the start of an entry, which selects it.
    void choose(const QString &label, const QString &entry) const { QTest::keyClicks(&get<QComboBox>(label), entry); }

    void clickStep(int index) const
    {
        auto &steps = get<QTabBar>("Steps");
        QTest::mouseClick(&steps, Qt::LeftButton, {}, steps.tabRect(index).center());
    }

    /// At its start, where the check box is if it has one.
    void clickRow(const QString &list, const QString &text) const
    {
        auto &tree = get<QTreeWidget>(list);
        const QRect row = tree.visualRect(tree.indexFromItem(tree.findItems(text, Qt::MatchRecursive).value(0)));
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, QPoint(row.left() + 9, row.center().y()));
    }

    /// The visible rows, with " | " between their cells. None while the list is not on screen.
    QStringList rows(const QString &list) const
    {
        auto *tree = find<QTreeWidget>(list);
        QStringList lines;
        if (tree == nullptr) {
            return lines;
        }
        for (QTreeWidgetItemIterator item(tree, QTreeWidgetItemIterator::NotHidden); *item; ++item) {
            QStringList cells;
            for (int column = 0; column < tree->columnCount(); ++column) {
                cells.append((*item)->text(column));
            }
            cells.removeAll("");
            lines.append(((*item)->checkState(0) == Qt::Checked ? "[x] " : "") + cells.join(" | "));
        }
        return lines;
    }

private:
    static bool isCaptioned(const QWidget *widget, const QString &caption)
    {
        const auto *button = qobject_cast<const QAbstractButton *>(widget);
        return button != nullptr && button->text() == caption;
    }

    QWidget *m_window;
};

} // namespace joinwatch::test
