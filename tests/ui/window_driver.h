#pragma once

#include "tests/support/synthetic_incident.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QGuiApplication>
#include <QLabel>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

namespace joinwatch::test {

/// Gives a test empty settings of its own.
class FreshSettings
{
public:
    FreshSettings()
    {
        QCoreApplication::setOrganizationName("JoinWatch tests");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
        QSettings().setValue("view/utc", true);
    }

private:
    QTemporaryDir m_folder;
};

/// A shown window on a clock that the test moves, worked as a user would.
struct WindowDriver
{
    explicit WindowDriver(const SyntheticIncident &data = SyntheticIncident(),
                          MainWindow::Origin origin = MainWindow::Origin::Live)
        : incident(data)
        , window(data.pipeline, origin, [this] { return now; })
    {
        window.setWindowState(Qt::WindowNoState);
        window.resize(1366, 768);
        window.show();
    }

    void feed(const Update &update)
    {
        window.apply(update);
        window.refresh();
        QCoreApplication::processEvents();
    }

    /// Lets calm seconds pass.
    void advance(Seconds length)
    {
        const Time from = secondOf(now);
        now += length;
        feed(incident.calm({from, from + length}));
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        window.activateWindow();
        // A window counts as active while one of its dialogs is, but shortcuts go by the focus.
        QTRY_COMPARE(QGuiApplication::focusWindow(), window.windowHandle());
        QTest::keyClick(&window, key, modifiers);
    }

    QAbstractButton *button(const QString &text) const
    {
        for (QAbstractButton *candidate : window.findChildren<QAbstractButton *>()) {
            if (candidate->isVisible() && candidate->text().remove(u'&') == text) {
                return candidate;
            }
        }
        return nullptr;
    }

    void click(const QString &text) const
    {
        QTRY_VERIFY2(button(text) != nullptr, qPrintable(text));
        QTest::mouseClick(button(text), Qt::LeftButton);
    }

    /// By its accessible name, as a screen reader finds it.
    template <typename Widget = QWidget>
    Widget *named(const QString &name) const
    {
        for (Widget *candidate : window.findChildren<Widget *>()) {
            if (candidate->accessibleName() == name) {
                return candidate;
            }
        }
        return nullptr;
    }

    /// Whether a visible label or accessible name holds the text.
    bool shows(const QString &text) const
    {
        return std::ranges::any_of(window.findChildren<QWidget *>(), [&](const QWidget *widget) {
            const auto *label = qobject_cast<const QLabel *>(widget);
            return widget->isVisible() && (label != nullptr ? label->text() : widget->accessibleName()).contains(text);
        });
    }

    SyntheticIncident incident;
    PreciseTime now = SyntheticIncident::end;
    MainWindow window;
};

} // namespace joinwatch::test
