#pragma once

#include "app/source.h"
#include "models/timeline/coverage_map.h"

#include <map>
#include <set>

namespace joinwatch {

/// Joins a new watch to recorded history, so that every change is counted once.
///
/// The checkpoint makes the usual join exact, even within a second. Where the new watch reads what was recorded
/// already, the recorded seconds stand. The exception is a second at the edge of a gap: a watch that was cut short may
/// have read only a part of it, so a new reading replaces it.
class Seam
{
public:
    /// Takes note of recorded samples and censuses. All of the latest must be noted before resume().
    void note(const Update &recorded);

    /// Whether nothing that was noted covers this second.
    bool isGap(Time time) const;

    /// Starts the watch where the recording stopped. `checkpoint` is the recording's.
    Watch resume(Watch watch, const std::optional<Checkpoint> &checkpoint);

    /// Where a look-back must start for the recording to be whole from `wanted` on, and to make up for a catch-up that
    /// was cut short. Unset when nothing is missing.
    std::optional<Time> firstHole(Time wanted) const;

    /// Call before reading further back than the checkpoint, whose own second is then read a second time.
    void prepareToLookBack();

    /// Drops from a source's report what is recorded already, and voids a checkpoint that the report has outrun.
    Update admit(Update update);

private:
    bool isOpen(Time time) const;
    bool isAtGap(Time time) const;
    TimeRange recorded() const;
    void admitChanges(Update &update);
    void admitCoverage(Update &update) const;
    void admitCensuses(Update &update);
    void noteCensuses(const Update &update);

    CoverageMap m_covered;
    std::map<Time, std::vector<ChangeSample>> m_edges; ///< What was recorded of the seconds at gaps.
    std::optional<Time> m_resumedAt;                   ///< From about here on, the checkpoint decides what is new.
    std::optional<Time> m_checkedAt;                   ///< The time of this watch's checkpoint, while it holds.
    bool m_isCheckpointInherited = false;              ///< The stored checkpoint is still that of an earlier watch.
    std::set<int> m_rolesWithCensus;                   ///< Those with a finished one.
};

} // namespace joinwatch
