#pragma once

#include "models/pipeline/pipeline.h"

class QFileDevice;

namespace joinwatch {

// These block, and throw Error.

/// Reads one byte more than `most` at most, which shows a file to be too large.
QByteArray readFileUpTo(const QString &path, qint64 most);

/// Reads no more than parsePipeline() needs to refuse a file that is too large.
QByteArray readPipelineText(const QString &path);

/// Relative paths in the pipeline start at its folder.
Pipeline readPipeline(const QString &path);

/// One name for a file, whatever symbolic link it is reached through. It need not exist.
QString resolvedPathOf(const QString &path);

/// Keeps other users out of a file that is open for writing.
void keepPrivate(QFileDevice &file, const QString &shownPath);

enum class Readers { AsUsual, OwnerOnly };

/// A reader sees the old content or the new, never a part; a failure leaves the old.
void replaceFile(const QString &path, const QByteArray &content, Readers readers = Readers::AsUsual);

} // namespace joinwatch
