#pragma once

#include "app/source.h"
#include "models/timeline/coverage_map.h"

#include <map>
#include <set>

namespace joinwatch {

/// Joins a new watch to recorded history, so that every change is counted once.
///
///     recorded:   ======r....r=====pp======|
///     new watch:      <-- looks further back   |-- catches up -->|-- live -->
///                                          checkpoint
///
/// The checkpoint makes the usual join exact, even within a second. Where the new watch reads what was recorded
/// already (=), the recorded seconds stand. It replaces those that an earlier run may have left unfinished: the ones
/// in or just after a gap (r), of which it may have read only a part, and those whose correction never came (p).
class Deduplicator
{
public:
    /// `state` is the recording's latest.
    explicit Deduplicator(const Update &state = {});

    /// Takes note of recorded samples. All of the latest must be noted before resume(), and any other before a report
    /// of its time is admitted.
    void note(const Update &recorded);

    /// Whether nothing that was noted covers this second.
    bool isGap(Time time) const;

    /// Starts the watch where the recording stopped.
    Watch resume(Watch watch);
    /// In place of that, for a watch that may be given any history besides: it starts at the first second that is
    /// missing from `wanted` on, and leaves the checkpoint unused.
    Watch resumeByTime(Watch watch, Time wanted) const;

    /// Where a look-back must start for the recording to be whole from `wanted` on, and to make up for an earlier run
    /// that was cut short. Unset when nothing is missing.
    std::optional<Time> firstHole(Time wanted) const;

    /// Call once the watch has caught up, before it reads further back than the checkpoint.
    void prepareToLookBack();

    /// Drops from a source's report what is recorded already, and voids a checkpoint that the report has outrun.
    Update admit(Update update);

private:
    /// A recorded second that may be replaced.
    struct Replacement
    {
        std::vector<ChangeSample> recorded;
        std::vector<ChangeSample> heldBack;
    };

    bool isReplaced(Time time) const;
    TimeRange recorded() const;
    void admitChanges(Update &update);
    void replaceWith(const ChangeSample &sample, std::vector<ChangeSample> &admitted);
    void admitCoverage(Update &update) const;
    void admitCensuses(Update &update);
    void noteCensuses(const Update &update);

    std::optional<Checkpoint> m_checkpoint; ///< The recording's, unless it was voided.
    TimeRange m_backfill;
    CoverageMap m_covered; ///< Every second is a gap, provisional or measured.
    std::map<Time, Replacement> m_replaceable;
    bool m_isCatchingUp = false;          ///< All that the watch reports lies past the checkpoint, and so is new.
    Time m_sharedFrom = Time::max();      ///< From this second on, changes lie on both sides of the checkpoint.
    std::optional<Time> m_checkedAt;      ///< The time of this watch's checkpoint, while it holds.
    bool m_isCheckpointInherited = false; ///< The stored checkpoint is still that of an earlier watch.
    std::set<int> m_rolesWithCensus;      ///< Those with a finished one.
};

} // namespace joinwatch
