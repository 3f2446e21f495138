#include "app/main/window_controller.h"

#include "app/main/in_background.h"
#include "app/main/plan_controller.h"
#include "app/main/setup_controller.h"
#include "app/main/verify_controller.h"
#include "app/monitor/background_watch.h"
#include "app/recording/automatic.h"
#include "app/recording/incident.h"
#include "app/recording/playback.h"

namespace joinwatch {
namespace {

MainWindow::Origin originOf(const OpenedFile &file)
{
    if (file.recording) {
        return MainWindow::Origin::Recording;
    }
    return file.isLive() ? MainWindow::Origin::Live : MainWindow::Origin::BinlogFiles;
}

} // namespace

WindowController::WindowController(OpenedFile file, Services services, WindowController *replaced, QObject *parent)
    : QObject(parent)
    , m_file(std::move(file))
    , m_services(std::move(services))
    , m_window(m_file.pipeline, originOf(m_file))
{
    if (m_file.recording) {
        replayRecording();
    } else {
        watchPipeline(replaced);
        connectSetup();
        connectTools();
    }
    connect(&m_window, &MainWindow::saveIncidentRequested, this, &WindowController::saveIncidentTo);
    connect(m_source.get(), &Source::updated, &m_window, &MainWindow::apply);
    m_source->start();
}

void WindowController::watchPipeline(WindowController *replaced)
{
    // A look at a stretch of the past is not the pipeline's running history.
    const bool record = m_services.record && m_file.isLive() && !m_file.watch.to;
    auto watch = std::make_unique<BackgroundWatch>(m_file.pipeline, m_file.watch, m_services.secrets, record,
                                                   &m_services.servers);
    if (replaced != nullptr && replaced->m_source) {
        watch->takeOverFrom(static_cast<BackgroundWatch &>(*replaced->m_source));
        replaced->m_source.reset();
    }
    connect(&m_window, &MainWindow::lookFurtherBackRequested, watch.get(), &BackgroundWatch::lookFurtherBack);
    connect(&m_window, &MainWindow::cancelLookBackRequested, watch.get(), &BackgroundWatch::cancelLookBack);
    connect(&m_services.setup, &SetupController::passwordEntered, watch.get(), &BackgroundWatch::retryLogins);
    connect(watch.get(), &BackgroundWatch::recordingProblemChanged, this, &WindowController::showRecordingState);
    connect(&m_window, &MainWindow::judged, this, &WindowController::askForRefusedPassword);
    connect(watch.get(), &Source::updated, this, &WindowController::reportLogins);
    m_source = std::move(watch);
    openOnRangeAskedFor();
}

/// More history is read than was asked for, since the status needs it.
void WindowController::openOnRangeAskedFor()
{
    const Watch &watch = m_file.watch;
    const Time now = secondOf(localNow());
    const TimeRange asked{watch.shownFrom(now), std::min(now, watch.to.value_or(now))};
    if (!m_file.isLive()) {
        if (const std::optional<Time> from = watch.from) {
            connect(m_source.get(), &Source::finished, &m_window, [this, from] { m_window.showFrom(*from); });
        }
    } else if (asked.to < now) {
        connect(m_source.get(), &Source::finished, &m_window, [this, asked] { m_window.showRange(asked); });
    } else if (!asked.isEmpty()) {
        m_window.showLast(asked.length());
    }
}

void WindowController::replayRecording()
{
    if (m_file.recording->range.length() == Timeline::capacity) {
        m_window.showMessage(tr("This shows 14 days of the recording. To see earlier ones, open it with --to."));
    }
    auto playback = std::make_unique<Playback>(*m_file.recording);
    m_file.recording->blocks.clear();
    connect(playback.get(), &Playback::failed, this,
            [this](const QString &message) { m_window.showMessage(message, Tone::Critical); });
    if (const Time from = m_file.recording->shownFrom; from > m_file.recording->range.from) {
        connect(playback.get(), &Source::finished, &m_window, [this, from] { m_window.showFrom(from); });
    }
    m_source = std::move(playback);
}

void WindowController::connectSetup()
{
    SetupController *setup = &m_services.setup;
    const auto editAt = [this, setup](SetupStep step) {
        setup->editPipeline(m_file.path, &m_window, step, m_window.observation().mysql.clockOffset);
    };
    connect(&m_window, &MainWindow::editPipelineRequested, this, [editAt] { editAt(SetupStep::Connect); });
    connect(&m_window, &MainWindow::doctorRequested, this, [editAt] { editAt(SetupStep::Check); });
    connect(&m_window, &MainWindow::mysqlPasswordRequested, this,
            [this, setup] { setup->askMysqlPassword(m_file.pipeline.mysql, &m_window); });
    connect(&m_window, &MainWindow::plainTextAllowed, this, [this, setup] { setup->allowPlainText(m_file.path); });
    if (m_file.pipeline.search) {
        connect(&m_window, &MainWindow::searchPasswordRequested, this,
                [this, setup] { setup->askSearchPassword(*m_file.pipeline.search, &m_window); });
    }
}

void WindowController::connectTools()
{
    connect(&m_window, &MainWindow::verifyRequested, this,
            [this](std::optional<Time> changedSince) { openVerify(m_window, m_services.secrets, changedSince); });
    connect(&m_window, &MainWindow::planRequested, this, [this] { openPlan(m_window, m_services.secrets); });
}

void WindowController::askForRefusedPassword()
{
    // A prompt would block the window for every pipeline, so it waits until this one is looked at.
    if (!m_window.isVisible()) {
        return;
    }
    // Once, and not when the pipeline says where the password is. After that the window has a button for it.
    const Pipeline &pipeline = m_file.pipeline;
    const Observation &seen = m_window.observation();
    if (seen.mysql.loginRefused && pipeline.mysql.passwordEnv.isEmpty()
        && !std::exchange(m_hasAskedForMysqlPassword, true)) {
        m_services.setup.askMysqlPassword(pipeline.mysql, &m_window);
    }
    if (seen.search && seen.search->loginRefused && pipeline.search->passwordEnv.isEmpty()
        && !std::exchange(m_hasAskedForSearchPassword, true)) {
        m_services.setup.askSearchPassword(*pipeline.search, &m_window);
    }
}

/// Only a connection that has just been made says anything of a password that was typed lately.
void WindowController::reportLogins(const Update &update)
{
    const auto hasJustConnected = [](const auto &health, bool &isLive) {
        return health && !std::exchange(isLive, health->state == ConnectionState::Live)
               && health->state == ConnectionState::Live;
    };
    if (hasJustConnected(update.mysql, m_isMysqlLive)) {
        m_services.setup.noteMysqlLogin(m_file.pipeline.mysql);
    }
    if (hasJustConnected(update.search, m_isSearchLive)) {
        m_services.setup.noteSearchLogin(*m_file.pipeline.search);
    }
}

void WindowController::showRecordingState(const QString &problem)
{
    const bool hadProblem = std::exchange(m_hadRecordingProblem, !problem.isEmpty());
    if (!problem.isEmpty()) {
        m_window.setRecordingState(tr("not recording"));
        m_window.showMessage(tr("Not recording, but watching goes on. %1").arg(problem), Tone::Warning);
        return;
    }
    m_window.setRecordingState(tr("recording, kept %1 days").arg(Retention().age.count()));
    if (hadProblem) {
        m_window.showMessage(tr("Recording again. Nothing was lost."), Tone::Good);
    }
}

void WindowController::saveIncidentTo(const QString &path, TimeRange range, bool masked)
{
    const auto save = [observation = std::make_shared<Observation>(m_window.observation()), path, range, masked] {
        saveIncident(*observation, range, path, masked ? Masking::Masked : Masking::Shown);
        return path;
    };
    inBackground(
        m_services.saving, this, save,
        [this](const QString &saved) { m_window.showMessage(tr("Saved the incident to %1.").arg(saved), Tone::Good); },
        [this](const QString &message) { m_window.showMessage(message, Tone::Critical); });
}

} // namespace joinwatch
