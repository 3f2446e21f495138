#include "app/recording/file_format.h"

#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"

#include <QCryptographicHash>
#include <QFileInfo>

#include <filesystem>

namespace joinwatch {
namespace {

constexpr int recordingApplicationId = 0x4a575243; // "JWRC"
constexpr int recordingFormatVersion = 2;

QString storedNameOf(RecordingKind kind)
{
    switch (kind) {
    case RecordingKind::Manual:
        return QStringLiteral("manual");
    case RecordingKind::Automatic:
        return QStringLiteral("automatic");
    case RecordingKind::Incident:
        return QStringLiteral("incident");
    }
    Q_UNREACHABLE();
}

QString sha256Of(const QByteArray &bytes)
{
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex());
}

void requireKnownHeader(const QString &path, Database::Access access)
{
    Database file(path, access);
    if (file.value("PRAGMA application_id").toInt() != recordingApplicationId) {
        throw Error(Text::tr("%1 is not a JoinWatch recording.").arg(path));
    }
    const int version = file.value("PRAGMA user_version").toInt();
    if (version < 1) {
        throw damagedRecording(path, Text::tr("“%1” is missing").arg(u"user_version"));
    }
    if (version > recordingFormatVersion) {
        throw Error(Text::tr("%1 was written by a newer JoinWatch, in format %2. This one reads format %3: upgrade it.")
                        .arg(path, QString::number(version), QString::number(recordingFormatVersion)));
    }
}

} // namespace

QVariant optionalFactOf(Database &file, const char *name)
{
    return file.value("SELECT value FROM facts WHERE name = ?", {QString::fromLatin1(name)});
}

QVariant factOf(Database &file, const char *name)
{
    const QVariant value = optionalFactOf(file, name);
    if (value.isNull()) {
        throw damagedRecording(file.path(), Text::tr("“%1” is missing").arg(QLatin1StringView(name)));
    }
    return value;
}

void setFact(Database &file, const char *name, const QVariant &value)
{
    file.run("REPLACE INTO facts VALUES (?, ?)", {QString::fromLatin1(name), value});
}

bool isSqliteFile(const QString &path)
{
    // Opening and closing the file other than through SQLite would drop the POSIX locks of a writer in this process.
    try {
        Database(path, Database::Access::Peek).run("PRAGMA application_id");
    } catch (const DatabaseError &error) {
        return error.kind() != DatabaseError::Kind::NotADatabase;
    }
    return true;
}

void requireRecording(const QString &path)
{
    const QFileInfo file(path);
    // QFileInfo would also call a file missing whose folder may not be entered, such as the service's.
    std::error_code failure;
    if (!std::filesystem::exists(file.filesystemFilePath(), failure)) {
        throw Error(failure ? Text::tr("Cannot read %1: %2.").arg(path, QString::fromLocal8Bit(failure.message()))
                            : Text::tr("%1 does not exist.").arg(path));
    }
    if (!file.isFile()) {
        throw Error(Text::tr("%1 is not a regular file.").arg(path));
    }
    if (!file.isReadable()) {
        throw Error(Text::tr("You have no permission to read %1.").arg(path));
    }
    try {
        requireKnownHeader(path, Database::Access::Peek);
    } catch (const DatabaseError &error) {
        if (error.kind() != DatabaseError::Kind::Damaged) {
            throw;
        }
        // Without a lock, a file in the middle of a write looks cut short too.
        requireKnownHeader(path, Database::Access::Read);
    }
}

void requireIntact(Database &file)
{
    const QString finding = file.value("PRAGMA integrity_check(1)").toString();
    if (finding != u"ok") {
        throw damagedRecording(file.path(), finding.section(u'\n', -1));
    }
}

void decodeOrRefuse(const QString &path, const std::function<void()> &decode)
{
    try {
        decode();
    } catch (const Error &error) {
        throw damagedRecording(path, error.message());
    }
}

void createRecording(Database &file, RecordingKind kind, const Pipeline &pipeline)
{
    // Pruning and packing then give space back to the disk.
    file.run("PRAGMA auto_vacuum = FULL");
    file.transaction([&] {
        file.run(QStringLiteral("PRAGMA application_id = %1").arg(recordingApplicationId));
        upgradeFormat(file);
        file.run("CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID");
        file.run("CREATE TABLE states (name TEXT PRIMARY KEY, data BLOB NOT NULL) WITHOUT ROWID");
        file.run("CREATE TABLE blocks (id INTEGER PRIMARY KEY, start_time INTEGER NOT NULL, end_time INTEGER NOT NULL, "
                 "packed INTEGER NOT NULL, data BLOB NOT NULL)");
        file.run("CREATE INDEX blocks_by_state ON blocks (packed, end_time, start_time)");
        setFact(file, Fact::kind, storedNameOf(kind));
        setFact(file, Fact::keptFrom, 0);
        setPipeline(file, pipeline);
    });
}

void upgradeFormat(Database &file)
{
    if (file.value("PRAGMA user_version").toInt() != recordingFormatVersion) {
        file.run(QStringLiteral("PRAGMA user_version = %1").arg(recordingFormatVersion));
    }
}

bool isOfKind(Database &file, RecordingKind kind)
{
    return factOf(file, Fact::kind).toString() == storedNameOf(kind);
}

Pipeline pipelineOf(Database &file)
{
    const QByteArray toml = factOf(file, Fact::pipeline).toString().toUtf8();
    if (sha256Of(toml) != factOf(file, Fact::pipelineHash).toString()) {
        throw damagedRecording(file.path(), Text::tr("the pipeline does not match its checksum"));
    }
    return parsePipeline(toml, {.fileName = file.path(), .skipsUnknownKeys = true});
}

void setPipeline(Database &file, const Pipeline &pipeline)
{
    const QByteArray toml = writePipeline(pipeline);
    setFact(file, Fact::pipeline, QString::fromUtf8(toml));
    setFact(file, Fact::pipelineHash, sha256Of(toml));
}

Pipeline subjectOf(const Pipeline &pipeline)
{
    const MysqlSettings &mysql = pipeline.mysql;
    Pipeline subject{.name = QStringLiteral("subject"), .roles = pipeline.roles};
    subject.mysql = {.host = mysql.host, .port = mysql.port, .socket = mysql.socket, .database = mysql.database};
    if (mysql.host.isEmpty() && mysql.socket.isEmpty()) {
        subject.mysql.optionFile = mysql.optionFile;
    }
    if (const auto &search = pipeline.search) {
        subject.search = SearchSettings{.kind = search->kind,
                                        .url = search->url,
                                        .index = search->index,
                                        .region = search->region,
                                        .app = search->app};
    }
    return subject;
}

} // namespace joinwatch
