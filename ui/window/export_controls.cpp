#include "ui/window/export_controls.h"

#include "models/report/report.h"
#include "ui/charts/chart_stack.h"
#include "ui/dashboard/dashboard.h"
#include "ui/dashboard/details_panel.h"
#include "ui/export/exporter.h"
#include "ui/ticket/ticket_dialog.h"
#include "ui/window/window_actions.h"

#include <QAction>

namespace joinwatch {

ExportControls::ExportControls(const WindowActions &actions, const Dashboard *dashboard, SceneSource source,
                               QWidget *window)
    : QObject(window)
    , m_actions(actions)
    , m_dashboard(dashboard)
    , m_scene(std::move(source))
    , m_window(window)
    , m_exporter(new Exporter(window))
{
    const auto onExport = [this](QAction *action, const std::function<void(const Scene &)> &run) {
        connect(action, &QAction::triggered, this, [this, run] { run(exportedScene()); });
    };
    onExport(m_actions.copyPicture, [this](const Scene &scene) {
        m_exporter->copyPicture(dashboardPicture(*scene.observation, scene.range), pictureOptions(scene));
    });
    onExport(m_actions.savePicture, [this](const Scene &scene) {
        m_exporter->choosePicture(dashboardPicture(*scene.observation, scene.range), pictureOptions(scene),
                                  exportNameOf(scene));
    });
    onExport(m_actions.saveCsv, [this](const Scene &scene) {
        m_exporter->saveCsv(exportNameOf(scene), [scene] { return csvReport(*scene.observation, scene.analysis); });
    });
    onExport(m_actions.saveReport, [this](const Scene &scene) { m_exporter->saveReport(scene); });
    onExport(m_actions.saveIncident, [this](const Scene &scene) { m_exporter->chooseIncidentFile(scene); });
    connect(m_actions.saveAll, &QAction::triggered, this, [this] {
        refreshTicket();
        if (m_ticket->isBehindDraft()) {
            // The edited text may be stale, or unmasked, and only the dialog shows that.
            showTicket();
            emit reported(tr("Nothing was saved: the edited ticket lacks the latest figures or masking. Check it, and "
                             "save from there."),
                          Tone::Warning);
        } else {
            saveAll();
        }
    });
    connect(m_actions.draftTicket, &QAction::triggered, this, [this] {
        refreshTicket();
        showTicket();
    });
    connect(m_actions.mask, &QAction::toggled, this, &ExportControls::refreshOpenTicket);
    connect(m_exporter, &Exporter::reported, this, &ExportControls::reported);
    connect(m_exporter, &Exporter::incidentFileChosen, this, &ExportControls::incidentFileChosen);
}

void ExportControls::refreshOpenTicket()
{
    if (m_ticket != nullptr && m_ticket->isVisible()) {
        refreshTicket();
    }
}

void ExportControls::adoptTicketEdits(const ExportControls &other)
{
    if (other.m_ticket != nullptr && other.m_ticket->isEdited()) {
        refreshTicket();
        m_ticket->adoptEdits(*other.m_ticket);
        showTicket();
    }
}

Scene ExportControls::exportedScene() const
{
    return m_scene(m_actions.masking());
}

PictureOptions ExportControls::pictureOptions(const Scene &scene) const
{
    PictureOptions options = m_exporter->pictureOptions(scene.zone, scene.masking);
    options.now = scene.now;
    options.thirdChart = m_dashboard->charts()->thirdChart();
    options.details = m_dashboard->details()->current();
    options.histogramRole = m_dashboard->chosenRole();
    return options;
}

void ExportControls::refreshTicket()
{
    if (m_ticket == nullptr) {
        m_ticket = new TicketDialog(m_window);
        connect(m_ticket, &TicketDialog::refreshRequested, this, &ExportControls::refreshTicket);
        connect(m_ticket, &TicketDialog::saveAllRequested, this, &ExportControls::saveAll);
        connect(m_ticket, &TicketDialog::maskingChosen, m_actions.mask, &QAction::setChecked);
    }
    // Without the present, no second counts that is still filling, and the picture and CSV saved later agree.
    const Scene shown = exportedScene();
    m_ticket->setScene(Scene(*shown.observation, shown.range, std::nullopt, shown.zone, shown.masking));
}

void ExportControls::showTicket()
{
    m_ticket->show();
    m_ticket->raise();
    m_ticket->activateWindow();
}

/// Of the ticket's own scene, so that the three files agree.
void ExportControls::saveAll()
{
    const QString extension = m_ticket->markup() == Markup::Markdown ? "md" : "txt";
    m_exporter->saveAll(m_ticket->scene(), pictureOptions(m_ticket->scene()), {extension, m_ticket->text()});
}

} // namespace joinwatch
