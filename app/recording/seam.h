#pragma once

#include "app/source.h"
#include "models/timeline/coverage_map.h"

#include <map>

namespace joinwatch {

/// Joins a new watch to recorded history, so that no change is counted twice.
///
/// The checkpoint makes the usual join exact, even within a second. Wherever else the new watch reads what was
/// recorded already, whole seconds of it are dropped.
class Seam
{
public:
    /// Takes note of recorded samples. All of the latest must be noted before resume().
    void note(const Update &recorded);

    /// Starts the watch where the recording stopped. `checkpoint` is the recording's.
    Watch resume(Watch watch, const std::optional<Checkpoint> &checkpoint);

    /// The first second from `from` on that the recording lacks although it has later ones.
    std::optional<Time> firstHole(Time from) const;

    /// Call before reading further back than the checkpoint, whose own second is then read a second time.
    void prepareToLookBack();

    /// Drops from a source's report what is recorded already, and voids a checkpoint that the report has outrun.
    Update admit(Update update);

private:
    bool followsGap(Time time) const;
    Time openFrom() const;
    Time recordedEnd() const;
    std::vector<Coverage> admit(const Coverage &coverage) const;

    CoverageMap m_covered;
    CoverageMap m_counted;           ///< Seconds with changes, which were perhaps read only in part.
    std::optional<Time> m_resumedAt; ///< From about here on, the checkpoint decides what is new.
    std::optional<Time> m_checkedAt; ///< The time of the stored checkpoint, while it holds.
    /// A live stream starts within a second. If its look-back never ended, the rest of that second is missing, which
    /// shows when it is read again.
    std::map<Time, qint64> m_rowsAfterGaps;
};

} // namespace joinwatch
