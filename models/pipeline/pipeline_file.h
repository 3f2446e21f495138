#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// Callers need read no more than one byte beyond this: parsePipeline() refuses it.
constexpr qint64 maxPipelineBytes = 1'000'000;
constexpr int maxSecondaryTables = 100;

/// Where a pipeline's text came from.
struct PipelineOrigin
{
    QString fileName;              ///< For messages, and the default name of the pipeline.
    QString baseFolder;            ///< Relative paths start here. Empty: they stay as written.
    QString homeFolder;            ///< Replaces `~`. Empty: it stays as written.
    bool skipsUnknownKeys = false; ///< For a recording's, which a newer JoinWatch may have written.
};

/// Throws Error with the file, line and key of the first mistake. No message repeats what could be a secret.
Pipeline parsePipeline(const QByteArray &toml, const PipelineOrigin &origin);

/// Only [mysql] and [search], whose index may be missing: where the servers are, for a pipeline that is still to be
/// made.
Pipeline parseServers(const QByteArray &toml, const PipelineOrigin &origin);

/// Leaves out what is at its default. parsePipeline() gives the same pipeline back.
QByteArray writePipeline(const Pipeline &pipeline);

/// Whether the text has comments, which writePipeline() would drop.
bool hasComments(const QByteArray &toml);

} // namespace joinwatch
