#pragma once

#include "models/timeline/update.h"

namespace joinwatch {

/// Orders the look-backs of a resumed watch, and keeps the recording told of the gaps that they have yet to fill.
/// A run that is killed on the way thus leaves the next one its work, however far back that lies.
class CatchUp
{
public:
    /// The watch's first look-back is under way. It and the ones that are asked for are to fill `backfill`.
    explicit CatchUp(TimeRange backfill = {});

    /// Asks for a look-back from this time on, after the one under way.
    void want(Time from);
    void cancel() { m_wanted.reset(); }

    /// Follows a source's report, and adds the backfill to it whenever that has changed.
    void track(Update &report);
    /// Where the look-back starts that is due now, if one is.
    std::optional<Time> takeDueLookBack();

private:
    bool m_isReading = true;
    std::optional<Time> m_wanted;
    TimeRange m_backfill;
    std::optional<TimeRange> m_reportedBackfill;
};

} // namespace joinwatch
