#pragma once

#include <QLockFile>

namespace joinwatch {

/// The right to write, replace or delete a recording. Readers need none. A killed writer's lock is taken over.
class WriteLock
{
public:
    /// Throws Error when another writer has it, or the folder cannot be written.
    explicit WriteLock(const QString &recordingPath);

private:
    QLockFile m_file;
};

} // namespace joinwatch
