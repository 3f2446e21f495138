#include "app/files.h"

#include "app/platform/private_file.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"

#include <QDir>
#include <QSaveFile>

namespace joinwatch {

QByteArray readFileUpTo(const QString &path, qint64 most)
{
    QFile file(path);
    const QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.read(most + 1) : QByteArray();
    if (file.error() != QFile::NoError) {
        throw Error(Text::tr("Cannot read %1: %2.").arg(path, file.errorString()));
    }
    return bytes;
}

QByteArray readPipelineText(const QString &path)
{
    return readFileUpTo(path, maxPipelineBytes);
}

Pipeline readPipeline(const QString &path)
{
    return parsePipeline(readPipelineText(path), {path, QFileInfo(path).absolutePath(), QDir::homePath()});
}

QString resolvedPathOf(const QString &path)
{
    const QFileInfo file(path);
    return file.exists() ? file.canonicalFilePath() : file.absoluteFilePath();
}

void keepPrivate(QFileDevice &file, const QString &shownPath)
{
    if (!platform::restrictToOwner(file)) {
        throw Error(Text::tr("Cannot write %1: it could not be kept from other users.").arg(shownPath));
    }
}

void replaceFile(const QString &path, const QByteArray &content, Readers readers)
{
    QSaveFile file(path);
    const bool isOpen = file.open(QIODevice::WriteOnly);
    if (isOpen && readers == Readers::OwnerOnly) {
        keepPrivate(file, path);
    }
    // Qt 6.4's commit() does not notice a failure to write what is still buffered.
    if (!isOpen || file.write(content) != content.size() || !file.flush() || !file.commit()) {
        throw Error(Text::tr("Cannot write %1: %2.").arg(path, file.errorString()));
    }
}

} // namespace joinwatch
