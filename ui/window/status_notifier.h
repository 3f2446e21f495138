#pragma once

#include "models/analysis/status.h"

#include <QHash>
#include <QObject>

class QSystemTrayIcon;
class QWidget;

namespace joinwatch {

struct PipelineSummary;

/// Tells the desktop once of each change in a pipeline's status.
class StatusNotifier : public QObject
{
    Q_OBJECT

public:
    explicit StatusNotifier(QWidget *window);

    void follow(const PipelineSummary &pipeline);
    void forget(const QString &id);

signals:
    void notified(const QString &title, const QString &text);
    void iconClicked();
    void messageClicked(const QString &id);

private:
    QWidget *m_window;
    QSystemTrayIcon *m_tray = nullptr;
    QHash<QString, Status> m_statuses;
    QString m_lastNotified;
};

} // namespace joinwatch
