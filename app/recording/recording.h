#pragma once

#include "models/timeline/timeline.h"

#include <QByteArrayList>

namespace joinwatch {

/// What was read from a recording. It stays compressed until it is replayed.
struct Recording
{
    QString path;
    Pipeline pipeline;
    TimeRange span;        ///< Of the whole file.
    TimeRange range;       ///< What was read. Samples outside it are not replayed.
    Time shownFrom;        ///< A saved incident opens here. What comes before is its lead-in.
    QByteArrayList blocks; ///< The samples in the order they were reported.
    Update state;          ///< The last census, health and checkpoint.
};

/// Which part of a recording to read. It is never longer than a Timeline holds.
struct Excerpt
{
    std::optional<Time> from;
    std::optional<Time> to;            ///< Unset: to the end.
    Seconds last = Timeline::capacity; ///< Read at least this much, even if `from` is later.
    Seconds leadIn{};                  ///< And then this much more before it.
};

/// Whether a file should be read as a recording rather than as a pipeline. It may still be refused.
bool looksLikeRecording(const QString &path);

/// Reads one consistent state of the file, also while it is being written. Blocks, and throws Error for a file that
/// is missing, foreign, newer or damaged, which is left as it is.
Recording readRecording(const QString &path, const Excerpt &excerpt = {});

/// The samples of one block. Throws Error if it is damaged.
Update samplesOf(const Recording &recording, qsizetype block);

/// The state to show with the samples: as it last was, but no longer live.
Update replayedStateOf(const Recording &recording);

/// For a state that is shown with earlier samples, of which a problem that came later says nothing.
void endWithoutProblems(Update &state);

} // namespace joinwatch
