#pragma once

#include "models/core/time.h"
#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// How much of what the window has watched is kept, over all pipelines.
struct Retention
{
    std::chrono::days age{7};
    qint64 bytes = 500'000'000;
};

/// Where the window keeps its recordings: a folder of the user's own, which this creates.
QString automaticRecordingFolder();

/// The pipeline's recording in the folder, or the name for a new one. A pipeline gets a new file when its name, server,
/// tables, joins or index change. Blocks.
QString automaticRecordingPath(const QString &folder, const Pipeline &pipeline);

/// Drops the oldest samples of the folder's automatic recordings, and deletes those left empty. Any other file there,
/// and any that cannot be read, is left alone. Blocks.
void pruneAutomaticRecordings(const QString &folder, const Retention &retention, Time now);

} // namespace joinwatch
