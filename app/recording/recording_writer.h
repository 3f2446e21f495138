#pragma once

#include "app/recording/file_format.h"
#include "app/recording/write_lock.h"
#include "models/timeline/update.h"

namespace joinwatch {

/// Creates a recording that only its owner can read, or appends to one. Used from one thread; calls block, and throw
/// Error. A call that fails has stored nothing.
class RecordingWriter
{
public:
    /// Refuses a file that is foreign, newer, damaged, of another kind or pipeline, or has a writer already.
    /// One in an older format is continued in the current one.
    RecordingWriter(const QString &path, RecordingKind kind, const Pipeline &pipeline);

    /// Stores the samples and the checkpoint in one transaction, so that a resumed watch counts nothing twice.
    void store(const Update &update);

    /// Makes what comes before this time a lead-in, which is judged but not shown unless it is asked for.
    void setShownFrom(Time from);

    /// Merges the blocks stored since it was last called, which makes them several times smaller.
    void pack();
    /// Whether enough blocks are waiting to be packed.
    bool isPackingDue();

private:
    void insertBlock(const Update &samples, bool packed);
    void replaceState(const QString &name, const Update &state);

    WriteLock m_lock;
    Database m_file;
    Pipeline m_pipeline;
};

} // namespace joinwatch
