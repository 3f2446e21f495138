#include "ui/window/status_notifier.h"

#include "models/alerts/alert.h"
#include "models/core/joining.h"
#include "models/views/overview.h"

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
    connect(window, &QWidget::windowTitleChanged, m_tray,
            [this](const QString &title) { m_tray->setToolTip(withoutMarkup(title)); });
    connect(m_tray, &QSystemTrayIcon::activated, this, &StatusNotifier::iconClicked);
    connect(m_tray, &QSystemTrayIcon::messageClicked, this, [this] { emit messageClicked(m_lastNotified); });
}

void StatusNotifier::follow(const PipelineSummary &pipeline)
{
    // Connecting, reading history and the first status are no news to someone who has just opened the pipeline.
    // Only a critical status cannot wait, since its dashboard may not be showing.
    const Status status = pipeline.status;
    const bool isFirst = !m_statuses.contains(pipeline.id);
    const bool isSettling = pipeline.isReadingHistory || (isFirst && status == Status::Unknown);
    if (isSettling && status != Status::Critical) {
        return;
    }
    const bool isNews = isFirst ? status == Status::Critical : status != m_statuses[pipeline.id];
    m_statuses[pipeline.id] = status;
    if (!isNews) {
        return;
    }
    m_lastNotified = pipeline.id;
    const QString title = withoutMarkup(tr("%1: %2").arg(pipeline.name, statusLabelOf(pipeline)));
    const QString text = withoutMarkup(joinSentences({pipeline.headline, pipeline.cause, pipeline.action}));
    if (m_tray != nullptr) {
        m_tray->showMessage(title, text,
                            status == Status::Ok ? QSystemTrayIcon::Information : QSystemTrayIcon::Warning);
    } else {
        notifyWithoutTray(title, text);
    }
    QApplication::alert(m_window);
    emit notified(title, text);
}

void StatusNotifier::forget(const QString &id)
{
    m_statuses.remove(id);
}

} // namespace joinwatch
