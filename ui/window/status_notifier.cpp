#include "ui/window/status_notifier.h"

#include "models/analysis/analysis.h"

#include <QApplication>
#include <QSystemTrayIcon>
#include <QWidget>

namespace joinwatch {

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
    // Some desktops read markup in a notification and others do not, so it can be neither passed nor escaped.
    const auto withoutMarkup = [](QString text) {
        return text.replace(u'<', u'‹').replace(u'>', u'›');
    };
    const QString title = withoutMarkup(tr("%1: %2").arg(pipeline, labelOf(status)));
    const QString text = withoutMarkup(verdict.headline);
    if (m_tray != nullptr) {
        m_tray->setToolTip(title);
        m_tray->showMessage(title, text,
                            status == Status::Ok ? QSystemTrayIcon::Information : QSystemTrayIcon::Warning);
    }
    QApplication::alert(m_window);
    emit notified(title, text);
}

} // namespace joinwatch
