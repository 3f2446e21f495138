#pragma once

#include "models/views/captions.h"
#include "models/views/scene.h"
#include "ui/window/window_actions.h"

#include <QMainWindow>
#include <QTimer>

#include <functional>

namespace joinwatch {

class Dashboard;
class ExportControls;
class LineLabel;
class Overview;
class StatusLine;
class TimeControls;

/// One pipeline: a window of its own for a replay, and a page of the PipelinesWindow when live. It shows what it is
/// given and asks the application for the rest. While it is hidden it draws nothing, and only judges the present.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    enum class Origin { Live, BinlogFiles, Recording };

    explicit MainWindow(const Pipeline &pipeline, Origin origin = Origin::Live,
                        std::function<PreciseTime()> clock = localNow);
    ~MainWindow() override;

    const Observation &observation() const { return m_observation; }
    TimeRange selectedRange() const;
    PreciseTime now() const;
    QTimeZone zone() const;
    const SharedActions &sharedActions() const { return m_actions; }
    /// Of the last minutes, wherever the charts are.
    Scene presentScene(Masking masking) const;
    /// The pipelines that are open beside it. With any, it says how they are and offers the way to them.
    void setOthers(const Overview &others);
    /// Shows what is known from this time on.
    void showFrom(Time from);
    void showRange(TimeRange range);
    /// Keeps to the newest second.
    void showLast(Seconds span);
    /// Keeps what was typed into the ticket of a window that this one replaces.
    void adoptTicketEdits(const MainWindow &earlier);

public slots:
    void apply(const joinwatch::Update &update);
    /// Shows a message inline. Good and neutral ones pass; the others stay until they are dismissed.
    void showMessage(const QString &text, joinwatch::Tone tone = Tone::Neutral);
    /// For the status bar: "recording", "not recording: the disk is full".
    void setRecordingState(const QString &text);
    /// Draws what is known now. It happens by itself, within a tenth of a second of anything that matters.
    void refresh();

signals:
    /// When live, the scene is of the present. It lasts only for the call.
    void judged(const joinwatch::Scene &scene);
    /// Asks for the history from `from` up to what has been read already.
    void lookFurtherBackRequested(joinwatch::Time from);
    void cancelLookBackRequested();
    void overviewRequested();
    void stopWatchingRequested();
    void openBinlogFilesRequested();
    void editPipelineRequested();
    void doctorRequested();
    /// With a time, for the documents that have changed since then, and at once.
    void verifyRequested(std::optional<joinwatch::Time> changedSince);
    void planRequested();
    void mysqlPasswordRequested();
    void searchPasswordRequested();
    void plainTextAllowed();
    /// The user has chosen the file, and has agreed to replace it if it exists.
    void saveIncidentRequested(const QString &path, joinwatch::TimeRange range, bool masked);
    void closed();

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;
    void closeEvent(QCloseEvent *event) override;

private:
    void layOut();
    void connectRequests();
    void restoreLayout();
    void saveLayout() const;

    void refreshWithin(Milliseconds delay);
    void draw();
    void showStatus(const Scene &scene);
    void announce(const Scene &scene);
    QAction *actionFor(const Verdict &verdict) const;
    void followVerdict();
    void actOn(const DashboardNotice &notice);
    void lookFurtherBack();

    Scene scene(Masking masking) const;

    Observation m_observation;
    Origin m_origin;
    std::function<PreciseTime()> m_clock;
    PreciseTime m_openedLocally;
    std::vector<DashboardNotice> m_messages;
    std::optional<DashboardNotice> m_remedy; ///< The one on the verdict's button.
    QTimer m_refreshTimer;
    Status m_status = Status::Unknown;    ///< The one in the title.
    std::optional<Time> m_statusJudgedAt; ///< Unset once there is news.

    WindowActions m_actions;
    Dashboard *m_dashboard;
    TimeControls *m_time;
    StatusLine *m_statusLine;
    ExportControls *m_exports;
    QWidget *m_overviewButton;
    LineLabel *m_others;
};

} // namespace joinwatch
