#pragma once

#include "models/views/scene.h"

#include <QObject>

#include <functional>

class QWidget;

namespace joinwatch {

class Dashboard;
class Exporter;
class TicketDialog;
struct PictureOptions;
struct WindowActions;

/// Runs the Export menu, the ticket included. One switch masks everything that it gives out.
class ExportControls : public QObject
{
    Q_OBJECT

public:
    using SceneSource = std::function<Scene(Masking)>;

    ExportControls(const WindowActions &actions, const Dashboard *dashboard, SceneSource source, QWidget *window);

    void refreshOpenTicket();
    void adoptTicketEdits(const ExportControls &other);

signals:
    void reported(const QString &message, joinwatch::Tone tone);
    void incidentFileChosen(const QString &path, joinwatch::TimeRange range, bool masked);

private:
    Scene exportedScene() const;
    PictureOptions pictureOptions(const Scene &scene) const;
    void refreshTicket();
    void showTicket();
    void saveAll();

    const WindowActions &m_actions;
    const Dashboard *m_dashboard;
    SceneSource m_scene;
    QWidget *m_window;
    Exporter *m_exporter;
    TicketDialog *m_ticket = nullptr;
};

} // namespace joinwatch
