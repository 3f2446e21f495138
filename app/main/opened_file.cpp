#include "app/main/opened_file.h"

#include "app/commands/observe.h"
#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QTemporaryDir>

namespace joinwatch {

OpenedFile openFile(const Invocation &invocation)
{
    const QString path = QFileInfo(invocation.source).canonicalFilePath();
    if (!looksLikeRecording(invocation.source)) {
        Watch watch = watchFor(invocation);
        // Messages quote these, and a saved incident can mask only what it can tell to be a path.
        for (QString &file : watch.binlogFiles) {
            file = QFileInfo(file).absoluteFilePath();
        }
        return {.path = path, .pipeline = readPipeline(invocation.source), .watch = watch};
    }
    Recording recording = readRecording(invocation.source, excerptFor(invocation));
    return {.path = path, .pipeline = recording.pipeline, .recording = std::move(recording)};
}

OpenedFiles openFiles(const Invocation &invocation)
{
    OpenedFiles files;
    Invocation ofOne = invocation;
    for (const QString &source : invocation.sources) {
        try {
            ofOne.source = source;
            files.opened.push_back(openFile(ofOne));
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
    OpenedFile sample = openFile({.source = copy});
    sample.path.clear();
    return sample;
}

} // namespace joinwatch
