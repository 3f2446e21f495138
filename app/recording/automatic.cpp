#include "app/recording/automatic.h"

#include "app/recording/file_format.h"
#include "app/recording/recording.h"
#include "app/recording/write_lock.h"
#include "models/core/recording_suffix.h"
#include "models/pipeline/pipeline_file.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <map>

namespace joinwatch {
namespace {

constexpr int automaticHashDigits = 16;

QString fileStemOf(const Pipeline &pipeline)
{
    constexpr int longestName = 40;
    const QRegularExpression unsafe(QStringLiteral("\\W+"), QRegularExpression::UseUnicodePropertiesOption);
    return QString(pipeline.name).replace(unsafe, QStringLiteral("-")).left(longestName) + u'-';
}

/// A copy that the user has made or renamed is theirs, so the name must be one that JoinWatch gives. Any hash will do:
/// it only tells pipelines of one name apart, and is taken of a text that another version may write differently.
bool isAutomaticName(const QString &fileName, const Pipeline &pipeline)
{
    const QString pattern = QRegularExpression::escape(fileStemOf(pipeline))
                            + QStringLiteral("[0-9a-f]{%1}").arg(automaticHashDigits)
                            + QRegularExpression::escape(QString(recordingSuffix));
    return fileName.contains(QRegularExpression(QRegularExpression::anchoredPattern(pattern)));
}

bool isAutomaticRecordingOf(const Pipeline &pipeline, const QFileInfo &entry)
{
    if (!isAutomaticName(entry.fileName(), pipeline)) {
        return false;
    }
    try {
        requireRecording(entry.filePath());
        Database file(entry.filePath(), Database::Access::Read);
        return isOfKind(file, RecordingKind::Automatic) && subjectOf(pipelineOf(file)) == subjectOf(pipeline);
    } catch (const Error &) {
        return false; // If it has today's name, the writer will say what is wrong with it.
    }
}

void forEachAutomaticRecording(const QString &folder, const std::function<void(Database &)> &visit)
{
    for (const QFileInfo &entry : QDir(folder).entryInfoList(QDir::Files | QDir::NoSymLinks)) {
        if (!entry.fileName().endsWith(recordingSuffix)) {
            continue;
        }
        try {
            requireRecording(entry.filePath());
            Database file(entry.filePath(), Database::Access::Write);
            if (isOfKind(file, RecordingKind::Automatic) && isAutomaticName(entry.fileName(), pipelineOf(file))) {
                visit(file);
            }
        } catch (const Error &) {
            continue; // Foreign, newer or damaged files stay; a busy one is pruned next time.
        }
    }
}

/// The earliest time such that the blocks ending after it fit in `bytes`.
Time cutOffForSize(const QString &folder, qint64 bytes)
{
    std::map<Time, qint64, std::greater<>> bytesByEnd;
    forEachAutomaticRecording(folder, [&](Database &file) {
        // The pages that hold the blocks are what fills the disk.
        const double blockBytes = std::max(1.0, file.value("SELECT total(length(data)) FROM blocks").toDouble());
        const double overhead = static_cast<double>(QFileInfo(file.path()).size()) / blockBytes;
        for (const QVariantList &row : file.run("SELECT end_time, length(data) FROM blocks")) {
            bytesByEnd[timeFromColumn(row.at(0))] += qRound64(row.at(1).toDouble() * overhead);
        }
    });
    for (const auto &[end, size] : bytesByEnd) {
        bytes -= size;
        if (bytes < 0) {
            return end;
        }
    }
    return {};
}

/// Whether that left it empty.
bool dropBlocksEndingBy(Database &file, Time cutOff)
{
    bool isEmpty = false;
    file.transaction([&] {
        const QVariant lastEnd = file.value("SELECT max(end_time) FROM blocks WHERE end_time <= ?", {toColumn(cutOff)});
        if (!lastEnd.isNull()) {
            // A second's counts and its coverage can be in different blocks, so what remains of it must not be shown.
            setFact(file, Fact::keptFrom, std::max(lastEnd.toLongLong(), factOf(file, Fact::keptFrom).toLongLong()));
            file.run("DELETE FROM blocks WHERE end_time <= ?", {lastEnd});
        }
        isEmpty = file.value("SELECT count(*) FROM blocks").toLongLong() == 0;
    });
    return isEmpty;
}

} // namespace

QString automaticRecordingFolder()
{
    const QDir data(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/joinwatch");
    const QString name = QStringLiteral("recordings");
    data.mkpath(QStringLiteral("."));
    data.mkdir(name, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return data.filePath(name);
}

QString automaticRecordingPath(const QString &folder, const Pipeline &pipeline)
{
    for (const QFileInfo &entry : QDir(folder).entryInfoList(QDir::Files, QDir::Time)) {
        if (isAutomaticRecordingOf(pipeline, entry)) {
            return entry.filePath();
        }
    }
    const QByteArray hash = QCryptographicHash::hash(writePipeline(subjectOf(pipeline)), QCryptographicHash::Sha256);
    const QString digits = QString::fromLatin1(hash.toHex().left(automaticHashDigits));
    return QDir(folder).filePath(fileStemOf(pipeline) + digits + recordingSuffix);
}

void pruneAutomaticRecordings(const QString &folder, const Retention &retention, Time now)
{
    const Time cutOff = std::max<Time>(now - retention.age, cutOffForSize(folder, retention.bytes));
    QStringList emptied;
    forEachAutomaticRecording(folder, [&](Database &file) {
        if (dropBlocksEndingBy(file, cutOff)) {
            emptied.append(file.path());
        }
    });
    for (const QString &path : std::as_const(emptied)) {
        try {
            const WriteLock lock(path);
            QFile::remove(path);
        } catch (const Error &) {
            continue; // A window is recording to it.
        }
    }
}

} // namespace joinwatch
