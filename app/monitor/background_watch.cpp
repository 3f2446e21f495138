#include "app/monitor/background_watch.h"

#include "app/monitor/recorded_watch.h"
#include "app/recording/automatic.h"

#include <QCoreApplication>
#include <QThread>
#include <QTimer>

#include <future>

namespace joinwatch {
namespace {

constexpr QLatin1StringView watchThreadName("watch");

void recordAutomatically(RecordedWatch &watch, const Pipeline &pipeline)
{
    const QString folder = automaticRecordingFolder();
    const auto prune = [folder] {
        pruneAutomaticRecordings(folder, {}, secondOf(localNow()));
    };
    prune();
    auto *timer = new QTimer(&watch);
    QObject::connect(timer, &QTimer::timeout, prune);
    timer->start(std::chrono::hours(1));

    try {
        watch.recordTo(automaticRecordingPath(folder, pipeline), RecordingKind::Automatic);
        emit watch.recordingProblemChanged({});
    } catch (const Error &error) {
        emit watch.recordingProblemChanged(error.message());
    }
}

} // namespace

BackgroundWatch::BackgroundWatch(const Pipeline &pipeline, const Watch &watch, std::shared_ptr<Secrets> secrets,
                                 bool record, SharedServers *servers)
    : m_pipeline(pipeline)
    , m_record(record)
    , m_watch(new RecordedWatch(pipeline, watch, std::move(secrets), servers))
{
    auto *thread = new QThread(QCoreApplication::instance());
    thread->setObjectName(watchThreadName);
    m_watch->moveToThread(thread);

    connect(m_watch, &QObject::destroyed, [thread] { thread->quit(); });
    connect(thread, &QThread::finished, thread, &QObject::deleteLater);
    connect(m_watch, &Source::updated, this, &Source::updated);
    connect(m_watch, &Source::finished, this, &Source::finished);
    connect(m_watch, &RecordedWatch::recordingProblemChanged, this, &BackgroundWatch::recordingProblemChanged);
    thread->start();
}

BackgroundWatch::~BackgroundWatch()
{
    m_watch->deleteLater();
}

void BackgroundWatch::takeOverFrom(BackgroundWatch &earlier)
{
    const auto closed = std::make_shared<std::promise<void>>();
    QMetaObject::invokeMethod(m_watch, [isClosed = closed->get_future().share()] { isClosed.wait(); });
    earlier.post([watch = earlier.m_watch, closed] {
        watch->stopRecording();
        closed->set_value();
    });
}

void BackgroundWatch::post(const std::function<void()> &call)
{
    startIfDue();
    QMetaObject::invokeMethod(m_watch, call);
}

void BackgroundWatch::start()
{
    // By way of the caller's event loop, so that watches that are made in one turn of it know of each other.
    m_isStartDue = true;
    QMetaObject::invokeMethod(this, &BackgroundWatch::startIfDue, Qt::QueuedConnection);
}

void BackgroundWatch::startIfDue()
{
    if (!std::exchange(m_isStartDue, false)) {
        return;
    }
    QMetaObject::invokeMethod(m_watch, [watch = m_watch, pipeline = m_pipeline, record = m_record] {
        if (record) {
            recordAutomatically(*watch, pipeline);
        }
        watch->start();
    });
}

void BackgroundWatch::finish()
{
    post([watch = m_watch] { watch->finish(); });
}

void BackgroundWatch::lookFurtherBack(Time from)
{
    post([watch = m_watch, from] { watch->lookFurtherBack(from); });
}

void BackgroundWatch::cancelLookBack()
{
    post([watch = m_watch] { watch->cancelLookBack(); });
}

void BackgroundWatch::retryLogins()
{
    post([watch = m_watch] { watch->retryLogins(); });
}

void BackgroundWatch::waitForAll()
{
    for (QThread *thread : QCoreApplication::instance()->findChildren<QThread *>(watchThreadName)) {
        thread->wait();
    }
}

} // namespace joinwatch
