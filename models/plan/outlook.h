#pragma once

#include "models/analysis/replay.h"
#include "models/plan/price.h"

#include <span>

namespace joinwatch {

/// Work that is committed at once.
struct Commit
{
    FractionalSeconds after{}; ///< From now.
    Load work;
};

/// How search would fare.
struct Outlook
{
    static constexpr std::chrono::hours longest{48};

    FractionalSeconds delay{};                 ///< The longest wait from now on, until the work is done.
    FractionalSeconds lateFor{};               ///< How long that is above the warning threshold.
    std::optional<FractionalSeconds> clearsIn; ///< Unset: not at this load, or not within `longest`.
    bool isCutShort = false;    ///< The work is not done within `longest`, so the delay is a lower bound.
    std::vector<float> backlog; ///< Documents, for each second from now.
};

/// The sync as it is now: its speed, its steady load and its backlog.
class SyncState
{
public:
    explicit SyncState(const Analysis &analysis);

    SyncState withoutBacklog() const;
    /// How long the work takes with all that the load leaves free. Infinite if the load leaves no room for it.
    FractionalSeconds timeFor(const Load &work) const;
    /// Replays the commits, which are in the order of time, behind the backlog and beside the load.
    Outlook outlookWith(std::span<const Commit> commits) const;

private:
    Asked askedWith(std::span<const Commit> commits, int length) const;

    Model m_model;
    Load m_load;
    Load m_backlog;
};

} // namespace joinwatch
