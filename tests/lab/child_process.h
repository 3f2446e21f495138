#pragma once

#include <QProcess>

#include <functional>

namespace joinwatch::lab {

/// A process that cannot outlive this object, nor the thread that started it, even if that is killed.
class ChildProcess
{
public:
    enum class User { Same, Unprivileged };

    /// Its output is appended to `logFile`, and it runs in that file's folder.
    ChildProcess(const QString &program, const QStringList &arguments, QString logFile, User user = User::Same);
    ~ChildProcess();
    Q_DISABLE_COPY_MOVE(ChildProcess)

    qint64 pid() const { return m_process.processId(); }

    /// Both throw, with the end of the log, if the process fails or takes minutes.
    void waitUntil(const std::function<bool()> &isReady);
    void waitForSuccess();

    /// Asks it to stop, and waits until it has.
    void terminate();

    /// When running as root, gives a folder to the user behind User::Unprivileged.
    static void handOver(const QString &folder);

private:
    [[noreturn]] void fail(const QString &what) const;

    QProcess m_process;
    QString m_logFile;
};

} // namespace joinwatch::lab
