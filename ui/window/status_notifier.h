#pragma once

#include "models/analysis/status.h"

#include <QObject>

#include <optional>

class QSystemTrayIcon;
class QWidget;

namespace joinwatch {

struct Verdict;

/// Tells the desktop once of each change of status.
class StatusNotifier : public QObject
{
    Q_OBJECT

public:
    explicit StatusNotifier(QWidget *window);

    void setStatus(const QString &pipeline, Status status, const Verdict &verdict);

signals:
    void notified(const QString &title, const QString &text);

private:
    QWidget *m_window;
    QSystemTrayIcon *m_tray = nullptr;
    std::optional<Status> m_status;
};

} // namespace joinwatch
