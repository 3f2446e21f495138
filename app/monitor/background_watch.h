#pragma once

#include "app/source.h"

#include <functional>
#include <memory>

namespace joinwatch {

class RecordedWatch;
class Secrets;
class SharedServers;

/// Watches a pipeline from a thread of its own. No call blocks, not even destruction: the thread winds
/// down by itself, since a source can be stuck in a DNS look-up.
class BackgroundWatch : public Source
{
    Q_OBJECT

public:
    /// With `record`, it goes on from the pipeline's automatic recording, and keeps those within their retention.
    /// Watches with the same `servers` share streams; those made in one turn of the event loop, their look-back too.
    BackgroundWatch(const Pipeline &pipeline, const Watch &watch, std::shared_ptr<Secrets> secrets, bool record,
                    SharedServers *servers = nullptr);
    ~BackgroundWatch() override;

    /// Call before start(). Ends the other's recording, and starts only once that file is free to be continued.
    void takeOverFrom(BackgroundWatch &earlier);

    void start() override;
    void finish() override;
    void lookFurtherBack(Time from);
    void cancelLookBack();
    void retryLogins();

    /// Waits for the threads of destroyed watches. Call it before the application object goes.
    static void waitForAll();

signals:
    /// Empty when recording has started, or works again.
    void recordingProblemChanged(const QString &problem);

private:
    void post(const std::function<void()> &call);
    void startIfDue();

    Pipeline m_pipeline;
    bool m_record;
    bool m_isStartDue = false;
    RecordedWatch *m_watch; ///< Lives on the thread, and is deleted there.
};

} // namespace joinwatch
