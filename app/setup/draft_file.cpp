#include "app/setup/draft_file.h"

#include "app/files.h"
#include "app/login/resolve_login.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"

#include <QDir>
#include <QRegularExpression>

namespace joinwatch {
namespace {

/// What writing to the file would lose. Empty if nothing.
QString lossFromSaving(const SetupDraft &draft, const QString &path, bool isOriginal)
{
    if (!QFileInfo::exists(path)) {
        return {};
    }
    if (!isOriginal) {
        return Text::tr("%1 exists already. Replace it?").arg(path);
    }
    const QByteArray current = readPipelineText(path);
    if (current != draft.originalText) {
        return Text::tr("%1 has changed since it was opened here. Replace it, and lose those changes and any "
                        "comments?")
            .arg(path);
    }
    return hasComments(current) ? Text::tr("%1 has comments, which saving drops. Replace it?").arg(path) : QString();
}

/// The text with the line under [mysql], in place of any earlier value. TOML can spell both in other ways.
QByteArray withTlsOff(const QByteArray &toml)
{
    static const QRegularExpression value(R"re(^[ \t]*tls[ \t]*=[ \t]*\K["']\w*["'])re",
                                          QRegularExpression::MultilineOption);
    static const QRegularExpression heading(R"(^[ \t]*\[[ \t]*mysql[ \t]*\].*?(\r?\n))",
                                            QRegularExpression::MultilineOption);
    QString text = QString::fromUtf8(toml);
    if (text.contains(value)) {
        return text.replace(value, QStringLiteral("\"off\"")).toUtf8();
    }
    const QRegularExpressionMatch section = heading.match(text);
    return section.hasMatch() ? text.insert(section.capturedEnd(), "tls = \"off\"" + section.captured(1)).toUtf8()
                              : toml;
}

} // namespace

void allowPlainTextIn(const QString &path)
{
    const QByteArray text = readPipelineText(path);
    Pipeline wanted = parsePipeline(text, {.fileName = path});
    wanted.mysql.tls = TlsMode::Off;
    const QByteArray edited = withTlsOff(text);
    if (parsePipeline(edited, {.fileName = path}) != wanted) {
        throw Error(Text::tr("%1 was left as it is. Add tls = \"off\" to its mysql settings yourself.").arg(path));
    }
    replaceFile(path, edited);
}

SetupDraft readDraft(const QString &path, Milliseconds clockOffset)
{
    const Time now = secondOf(localNow() + clockOffset);
    SetupDraft draft = SetupDraft::ofFile(QFileInfo(path).absoluteFilePath(), readPipelineText(path), now);
    draft.clockOffset = clockOffset;
    return draft;
}

SetupDraft withAbsolutePaths(SetupDraft draft)
{
    const QString file = draft.originalPath.isEmpty() ? expandHome(draft.filePath()) : draft.originalPath;
    const QDir folder = QFileInfo(file).absoluteDir();
    for (QString *path : {&draft.mysql.socket, &draft.mysql.optionFile, &draft.mysql.tlsCa, &draft.mysql.tlsCert,
                          &draft.mysql.tlsKey, &draft.openSearch.tlsCa, &draft.alibaba.tlsCa}) {
        if (!path->isEmpty() && expandHome(*path) == *path) {
            *path = folder.filePath(*path);
        }
    }
    return draft;
}

SetupAnswer::Result saveDraft(SetupDraft draft, bool mayReplace)
{
    // The dialog may have stood open for an hour, waiting for the ticket's answer.
    if (draft.limitsSoFar) {
        draft.limitsSoFar->until = secondOf(localNow() + draft.clockOffset);
    }
    const QFileInfo file(expandHome(draft.filePath()));
    const QString path = file.absoluteFilePath();
    const QFileInfo original(draft.originalPath);
    const bool isOriginal = file.exists() && file == original;
    if (isOriginal && draft.pipeline() == SetupDraft::ofFile(draft.originalPath, draft.originalText, {}).pipeline()) {
        return SavedPipeline{path};
    }
    if (const QString loss = lossFromSaving(draft, path, isOriginal); !loss.isEmpty() && !mayReplace) {
        return SaveQuestion{loss};
    }
    const bool moves = !draft.originalPath.isEmpty() && file.absolutePath() != original.absolutePath();
    QDir().mkpath(file.absolutePath()); // If this fails, so does the write, and says why.
    replaceFile(path, (moves ? withAbsolutePaths(draft) : draft).fileText());
    return SavedPipeline{path};
}

} // namespace joinwatch
