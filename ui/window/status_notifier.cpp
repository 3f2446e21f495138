#include "ui/window/status_notifier.h"

#include "models/alerts/alert.h"
#include "models/core/joining.h"

#include <QApplication>
#include <QSystemTrayIcon>
#include <QWidget>

#ifdef QT_DBUS_LIB
#include <QDBusConnection>
#include <QDBusMessage>
#endif

namespace joinwatch {
namespace {

/// Qt notifies only through a tray icon, and some desktops, such as GNOME, have notifications but no tray.
void notifyWithoutTray([[maybe_unused]] const QString &title, [[maybe_unused]] const QString &text)
{
#ifdef QT_DBUS_LIB
    const QString service = QStringLiteral("org.freedesktop.Notifications");
    QDBusMessage message = QDBusMessage::createMethodCall(service, QStringLiteral("/org/freedesktop/Notifications"),
                                                          service, QStringLiteral("Notify"));
    const QString application = QGuiApplication::desktopFileName(); // Also the name of its icon.
    const QStringList actions;
    const QVariantMap hints{{QStringLiteral("desktop-entry"), application}};
    constexpr uint replacesNone = 0;
    constexpr int usualTimeout = -1;
    message.setArguments(
        {QStringLiteral("JoinWatch"), replacesNone, application, title, text, actions, hints, usualTimeout});
    QDBusConnection::sessionBus().send(message);
#endif
}

} // namespace

StatusNotifier::StatusNotifier(QWidget *window)
    : QObject(window)
    , m_window(window)
{
    if (!QSystemTrayIcon::isSystemTrayAvailable()) {
        return;
    }
    m_tray = new QSystemTrayIcon(window->windowIcon(), this);
    m_tray->show();
    const auto raiseWindow = [window] {
        window->setWindowState(window->windowState() & ~Qt::WindowMinimized);
        window->raise();
        window->activateWindow();
    };
    connect(m_tray, &QSystemTrayIcon::activated, window, raiseWindow);
    connect(m_tray, &QSystemTrayIcon::messageClicked, window, raiseWindow);
}

void StatusNotifier::setStatus(const QString &pipeline, Status status, const Verdict &verdict)
{
    // Neither connecting nor the first status is news to someone who has just opened the window.
    if (!m_status && status == Status::Unknown) {
        return;
    }
    if (std::exchange(m_status, status).value_or(status) == status) {
        return;
    }
    const QString title = withoutMarkup(tr("%1: %2").arg(pipeline, labelOf(status)));
    const QString text = withoutMarkup(joinSentences({verdict.headline, verdict.detail, verdict.action}));
    if (m_tray != nullptr) {
        m_tray->setToolTip(title);
        m_tray->showMessage(title, text,
                            status == Status::Ok ? QSystemTrayIcon::Information : QSystemTrayIcon::Warning);
    } else {
        notifyWithoutTray(title, text);
    }
    QApplication::alert(m_window);
    emit notified(title, text);
}

} // namespace joinwatch
