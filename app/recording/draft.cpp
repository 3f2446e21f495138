#include "app/recording/draft.h"

#include "app/files.h"
#include "app/platform/system.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QFileInfo>
#include <QScopeGuard>
#include <QTemporaryFile>

#include <filesystem>

namespace joinwatch {
namespace {

/// QSaveFile would do all this, but SQLite needs a file with a name.
QString createDraftFor(const QString &path)
{
    QTemporaryFile draft(path + QStringLiteral(".XXXXXX"));
    if (!draft.open()) {
        throw Error(Text::tr("Cannot write %1: %2.").arg(path, draft.errorString()));
    }
    if constexpr (platform::isWindows) { // Elsewhere a temporary file is born private.
        keepPrivate(draft, path);
    }
    draft.setAutoRemove(false);
    return draft.fileName();
}

} // namespace

void writeThroughDraft(const QString &path, const std::function<void(const QString &draftPath)> &write)
{
    const QFileInfo named(path);
    const QFileInfo target(named.isSymLink() ? named.symLinkTarget() : named.absoluteFilePath());
    const QFileInfo draft(createDraftFor(target.filePath()));
    auto removeDraft = qScopeGuard([&draft] { QFile::remove(draft.filePath()); });
    try {
        write(draft.filePath());
    } catch (const Error &error) {
        throw Error(error.message().replace(draft.filePath(), path));
    }

    // SQLite would roll a journal that a crash left of the old file back into the new one.
    QFile::remove(target.filePath() + QStringLiteral("-journal"));
    std::error_code failure;
    std::filesystem::rename(draft.filesystemFilePath(), target.filesystemFilePath(), failure);
    if (failure) {
        throw Error(Text::tr("Cannot write %1: %2.").arg(path, QString::fromLocal8Bit(failure.message())));
    }
    removeDraft.dismiss();
}

} // namespace joinwatch
