#pragma once

#include "app/recording/file_format.h"
#include "models/timeline/update.h"

#include <QObject>

#include <deque>
#include <mutex>
#include <thread>

namespace joinwatch {

class RecordingWriter;

/// Stores Updates as they come, on a thread of its own. What cannot be stored waits in memory until it can.
class Recorder : public QObject
{
    Q_OBJECT

public:
    /// Blocks until the file is open. Throws Error when it is refused.
    Recorder(const QString &path, RecordingKind kind, const Pipeline &pipeline);
    ~Recorder() override;

    void add(const Update &update);

    /// Blocks until the rest is stored and the file is closed. Gives the cause if something was lost.
    QString close();

signals:
    /// From the recorder's thread. Empty when storing works again.
    void problemChanged(const QString &problem);

private:
    struct Batch
    {
        Update update;
        int parts = 0;
    };

    void storeUntil(const std::stop_token &stop, RecordingWriter &writer);
    void storeWaiting(RecordingWriter &writer);
    void attempt(const std::function<void()> &work);

    std::mutex m_mutex;
    std::deque<Batch> m_waiting;
    QString m_problem; ///< Belongs to the thread until it ends.
    std::jthread m_thread;
};

} // namespace joinwatch
