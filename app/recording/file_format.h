#pragma once

#include "app/recording/database.h"
#include "models/pipeline/pipeline.h"

/// The tables of a recording, as docs/recordings.md describes them. All of these block, and throw Error.
namespace joinwatch {

enum class RecordingKind {
    Manual,    ///< Written by `joinwatch record`.
    Automatic, ///< Written by the window. The only kind that JoinWatch prunes.
    Incident,  ///< Saved once, for somebody else.
};

/// The rows of the table `facts`.
struct Fact
{
    static constexpr auto kind = "kind";
    static constexpr auto pipeline = "pipeline";
    static constexpr auto pipelineHash = "pipeline_sha256";
    static constexpr auto keptFrom = "kept_from";   ///< Earlier samples were pruned, perhaps only in part.
    static constexpr auto shownFrom = "shown_from"; ///< Optional. Earlier samples are the lead-in of an incident.
};

/// Null if the file does not have it.
QVariant optionalFactOf(Database &file, const char *name);
QVariant factOf(Database &file, const char *name);
void setFact(Database &file, const char *name, const QVariant &value);

bool isSqliteFile(const QString &path);
/// Refuses a file that is missing, foreign or newer, without changing it or creating anything beside it.
void requireRecording(const QString &path);
void requireIntact(Database &file);
/// Reports a failure of `decode` as damage to the file.
void decodeOrRefuse(const QString &path, const std::function<void()> &decode);

/// Turns an empty file into a recording with no samples.
void createRecording(Database &file, RecordingKind kind, const Pipeline &pipeline);
/// Marks the file as being in the current format. Its blocks stay as they are, since each tells its own.
void upgradeFormat(Database &file);
bool isOfKind(Database &file, RecordingKind kind);

Pipeline pipelineOf(Database &file);
void setPipeline(Database &file, const Pipeline &pipeline);

/// Equal for two pipelines whose samples mean the same: they differ at most in name, limits and ways of logging in.
Pipeline subjectOf(const Pipeline &pipeline);

} // namespace joinwatch
