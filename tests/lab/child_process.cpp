#include "tests/lab/child_process.h"

#include "tests/lab/machine.h"

#include <QDeadlineTimer>
#include <QDirIterator>
#include <QFile>

#include <csignal>
#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace joinwatch::lab {
namespace {

constexpr uid_t nobody = 65534;
constexpr int processPatienceMs = 300'000;

} // namespace

ChildProcess::ChildProcess(const QString &program, const QStringList &arguments, QString logFile, User user)
    : m_logFile(std::move(logFile))
{
    const bool dropsRoot = user == User::Unprivileged && geteuid() == 0;
    m_process.setChildProcessModifier([dropsRoot] {
        if (dropsRoot && (setgroups(0, nullptr) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0)) {
            _exit(EXIT_FAILURE);
        }
        prctl(PR_SET_PDEATHSIG, SIGKILL); // After the change of user, which clears it.
        setsid();                         // Ctrl+C is for the parent, which stops things in order.
    });
    m_process.setWorkingDirectory(QFileInfo(m_logFile).path());
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.setStandardOutputFile(m_logFile, QIODevice::Append);
    m_process.start(program, arguments);
    if (!m_process.waitForStarted(processPatienceMs)) {
        fail(m_process.errorString());
    }
}

ChildProcess::~ChildProcess()
{
    m_process.kill();
    m_process.waitForFinished(processPatienceMs);
}

void ChildProcess::waitUntil(const std::function<bool()> &isReady)
{
    const QDeadlineTimer deadline(processPatienceMs);
    while (!isReady()) {
        if (m_process.waitForFinished(50) || m_process.state() == QProcess::NotRunning) {
            fail("it exited");
        }
        if (deadline.hasExpired()) {
            fail("it did not become ready");
        }
    }
}

void ChildProcess::waitForSuccess()
{
    m_process.waitForFinished(processPatienceMs);
    const bool exited = m_process.state() == QProcess::NotRunning && m_process.exitStatus() == QProcess::NormalExit;
    if (!exited || m_process.exitCode() != 0) {
        fail("it did not succeed");
    }
}

void ChildProcess::terminate()
{
    m_process.terminate();
    m_process.waitForFinished(processPatienceMs);
}

void ChildProcess::handOver(const QString &folder)
{
    if (geteuid() != 0) {
        return;
    }
    QStringList paths{folder};
    QDirIterator entries(folder, QDir::AllEntries | QDir::NoDotAndDotDot, QDirIterator::Subdirectories);
    while (entries.hasNext()) {
        paths << entries.next();
    }
    for (const QString &path : paths) {
        if (lchown(QFile::encodeName(path), nobody, nobody) != 0) {
            throw LabError(QString("Cannot change the owner of %1.").arg(path));
        }
    }
}

void ChildProcess::fail(const QString &what) const
{
    QFile log(m_logFile);
    const QByteArray tail = log.open(QIODevice::ReadOnly) ? log.readAll().right(3000) : QByteArray();
    throw LabError(QString("%1: %2.\n%3").arg(m_process.program(), what, QString::fromUtf8(tail)));
}

} // namespace joinwatch::lab
