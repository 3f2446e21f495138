#pragma once

#include "app/commands/invocation.h"
#include "app/recording/recording.h"

namespace joinwatch {

/// A pipeline or a recording, read and ready for a window.
struct OpenedFile
{
    QString path; ///< Canonical. Empty for the sample.
    Pipeline pipeline;
    std::optional<Recording> recording;
    Watch watch;

    bool isLive() const { return !recording && watch.binlogFiles.isEmpty(); }
};

/// Blocks, and throws Error.
OpenedFile openSample();

struct BrokenFile
{
    QString path;
    QString problem;
};

struct OpenedFiles
{
    std::vector<OpenedFile> opened;
    std::vector<BrokenFile> broken;
};

/// Each of the invocation's sources, whatever becomes of the others. It blocks.
OpenedFiles openFiles(const Invocation &invocation);

} // namespace joinwatch
