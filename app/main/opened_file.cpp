#include "app/main/opened_file.h"

#include "app/commands/observe.h"
#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QTemporaryDir>

namespace joinwatch {
namespace {

OpenedFile openFile(const QString &source, const Invocation &invocation)
{
    const QString path = QFileInfo(source).canonicalFilePath();
    if (!looksLikeRecording(source)) {
        Watch watch = watchFor(invocation);
        // Messages quote these, and a saved incident can mask only what it can tell to be a path.
        for (QString &file : watch.binlogFiles) {
            file = QFileInfo(file).absoluteFilePath();
        }
        return {.path = path, .pipeline = readPipeline(source), .watch = watch};
    }
    Recording recording = readRecording(source, excerptFor(source, invocation));
    return {.path = path, .pipeline = recording.pipeline, .recording = std::move(recording)};
}

} // namespace

OpenedFiles openFiles(const Invocation &invocation)
{
    OpenedFiles files;
    for (const QString &source : invocation.sources) {
        try {
            files.opened.push_back(openFile(source, invocation));
        } catch (const Error &error) {
            files.broken.push_back({resolvedPathOf(source), error.message()});
        }
    }
    return files;
}

OpenedFile openSample()
{
    // SQLite reads only real files.
    const QTemporaryDir folder;
    const QString copy = folder.filePath(QStringLiteral("sample.jwrec"));
    if (!folder.isValid() || !QFile::copy(QStringLiteral(":/examples/sample-incident.jwrec"), copy)) {
        throw Error(Text::tr("The sample could not be unpacked into %1.").arg(QDir::tempPath()));
    }
    OpenedFile sample = openFile(copy, {});
    sample.path.clear();
    return sample;
}

} // namespace joinwatch
