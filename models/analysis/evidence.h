#pragma once

#include "models/analysis/asked.h"
#include "models/analysis/moment.h"

#include <limits>

namespace joinwatch {

/// What the search side says of the sync's progress, for each second of an Asked. Seconds are named by their position.
struct Evidence
{
    static constexpr int never = std::numeric_limits<int>::max();

    struct Second
    {
        BySide<int> doneBefore;                ///< All that was asked before this second is done.
        BySide<int> waitingIn{never, never};   ///< Something asked in this second is not.
        BySide<float> waitingShare{1, 1};      ///< Of all that was asked since. Under 1 where some has overtaken it.
        BySide<int> inDoubtFrom{never, never}; ///< Arrivals from this second on prove nothing.
        BySide<float> delay{-1, -1};           ///< As measured. Negative where it was not.
        float written = 0;                     ///< Delivered and no-ops; where search was not polled, the sync's speed.
        float lostFor = 0;                     ///< See BacklogPoint.
        int usualPause = 0;                    ///< Of a sync that works in steps: one that polls, or writes in bulks.
        bool isPolled = false;
        bool isProbed = false;
        bool isAhead = false;       ///< The sync wrote clearly more than was newly asked.
        bool isCountBetter = false; ///< Than the front, which is blurred while late changes arrive out of order.
        bool isCounted = false;     ///< The sync had work, so `written` is all that it did. Otherwise it is the least.

        bool isSilent() const { return isPolled && written == 0; }
        bool showsAQueueAt(int second) const { return std::min(waitingIn.primary, waitingIn.secondary) <= second; }
    };

    /// The probe's latest reading of one join, and what its missing changes are taken for.
    struct Join
    {
        JoinReading reading;
        bool isDropped = false; ///< Its waiting changes are lost, not late: the sync has gone on without them.
        bool isLeaking = false; ///< So are those that it has passed over.

        /// One missing change may be a row that the sync leaves out on purpose, and this many are a fault.
        static constexpr int several = 3;
        JoinReading::Witnesses losses() const;
    };

    std::vector<Second> seconds;
    std::vector<Join> joins; ///< At the end.
};

/// A change is on its way, and no sign of a queue, for this long on top of the index's refresh interval.
constexpr Seconds inFlight{2};

Evidence evidenceOf(const Observation &observation, const Moment &moment, const Asked &asked);

} // namespace joinwatch
