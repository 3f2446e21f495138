#include "app/monitor/background_watch.h"

#include "app/login/secrets.h"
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
                                 bool record, SharedServers *)
    : m_pipeline(pipeline)
    , m_record(record)
    , m_watch(new RecordedWatch(pipeline, watch, *secrets))
{
    auto *thread = new QThread(QCoreApplication::instance());
    thread->setObjectName(watchThreadName);
    m_watch->moveToThread(thread);

    // The connection holds on to the secrets for as long as the watch can use them.
    connect(m_watch, &QObject::destroyed, [thread, secrets = std::move(secrets)] { thread->quit(); });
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
    QMetaObject::invokeMethod(earlier.m_watch, [watch = earlier.m_watch, closed] {
        watch->stopRecording();
        closed->set_value();
    });
}

void BackgroundWatch::start()
{
    QMetaObject::invokeMethod(m_watch, [watch = m_watch, pipeline = m_pipeline, record = m_record] {
        if (record) {
            recordAutomatically(*watch, pipeline);
        }
        watch->start();
    });
}

void BackgroundWatch::finish()
{
    QMetaObject::invokeMethod(m_watch, &RecordedWatch::finish);
}

void BackgroundWatch::lookFurtherBack(Time from)
{
    QMetaObject::invokeMethod(m_watch, [watch = m_watch, from] { watch->lookFurtherBack(from); });
}

void BackgroundWatch::cancelLookBack()
{
    QMetaObject::invokeMethod(m_watch, &RecordedWatch::cancelLookBack);
}

void BackgroundWatch::retryLogins()
{
    QMetaObject::invokeMethod(m_watch, &RecordedWatch::retryLogins);
}

void BackgroundWatch::waitForAll()
{
    for (QThread *thread : QCoreApplication::instance()->findChildren<QThread *>(watchThreadName)) {
        thread->wait();
    }
}

} // namespace joinwatch
