#include "app/recording/write_lock.h"

#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QDir>
#include <QFileInfo>

namespace joinwatch {

WriteLock::WriteLock(const QString &recordingPath)
    : m_file(resolvedPathOf(recordingPath) + QStringLiteral(".lock"))
{
    using namespace std::chrono_literals;

    // Qt never breaks a lock whose owner still holds it open, so a short time only speeds up taking over a dead one.
    m_file.setStaleLockTime(100ms);
    // The wait lets a writer that is just closing finish.
    if (m_file.tryLock(1s)) {
        return;
    }
    const QDir folder = QFileInfo(recordingPath).dir();
    if (!folder.exists()) {
        throw Error(Text::tr("Cannot write %1: the folder does not exist.").arg(recordingPath));
    }
    switch (m_file.error()) {
    case QLockFile::LockFailedError:
        throw Error(Text::tr("Another JoinWatch is already recording to %1.").arg(recordingPath));
    case QLockFile::PermissionError:
        throw Error(Text::tr("Cannot write %1: its folder is not writable.").arg(recordingPath));
    default:
        throw Error(Text::tr("Cannot write %1: the disk is full or cannot be written.").arg(recordingPath));
    }
}

} // namespace joinwatch
