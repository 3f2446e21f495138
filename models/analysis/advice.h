#pragma once

#include "models/analysis/analysis.h"

namespace joinwatch {

enum class TicketOption { None, Raise, Cap };

/// What the DBA has decided. JoinWatch recommends whatever is left unset.
struct Choice
{
    std::optional<Side> prefer; ///< Whose freshness matters. Default: the side that is further behind.
    std::optional<TicketOption> option;
    std::optional<double> triggeredTps; ///< Without `option`, a raise or a cap by how it compares with the limit.
};

/// What would help, other than a ticket.
struct Remedy
{
    enum class Kind { CalmHotKey, SkipUnsyncedUpdates, PaceJob, FlattenJoin, MoveHotTables, SpeedUpSync, CheckSync };

    Kind kind = Kind::PaceJob;
    QString table;     ///< Empty for the last three kinds.
    double figure = 0; ///< The key's N, the avoidable share, the safe pace, weighted N, or the speed needed.

    /// It removes the cause, where the others only make room for it.
    bool isTheRealFix() const
    {
        return kind == Kind::CalmHotKey || (kind == Kind::SkipUnsyncedUpdates && figure >= 0.5);
    }
};

struct Advice
{
    /// Why neither option is recommended.
    enum class Obstacle {
        None,
        NoData,
        WithinLimits,
        PrimaryIsSafe,
        NotFanout,
        NoSpareCapacity,
        SyncStopped,
        ChangesLost,
        ClearsSoon,
        UnknownSpeed
    };

    TicketOption option = TicketOption::None;      ///< What the ticket asks for.
    TicketOption recommended = TicketOption::None; ///< Differs from `option` when the DBA overrules it.
    Obstacle obstacle = Obstacle::None;
    Side prefer = Side::Secondary;
    std::optional<double> proposedTps;

    Time basedOn; ///< The end of the range, or its worst moment when the trouble is over by then.
    Load load;
    std::optional<Suspect> suspect; ///< Of the trouble that the advice is for. It can lie before the range.
    Capacity capacity;
    double backlog = 0;
    bool temporary = false;                    ///< The load alone fits the limit in force: only a backlog needs more.
    std::optional<FractionalSeconds> clearsIn; ///< Under the proposed limit. Unset: not at this load.
    std::optional<FractionalSeconds> clearsInUnchanged;
    bool mayDelayPrimary = false; ///< Under the proposed limit, if the capacity is at the low end.
    std::vector<Remedy> remedies; ///< The best first.

    QString summary; ///< The recommendation with its number, as a sentence.
    QString price;   ///< What it costs or, with TicketOption::None, the load that it rests on.

    /// The end of the capacity's range that the preferred side was judged by.
    double judgedCapacity() const { return prefer == Side::Primary ? capacity.low : capacity.high; }
};

Advice advise(const Observation &observation, const Analysis &analysis, const Choice &choice = {});

enum class Aim { EndTheTrouble, PreventARepeat };

/// For the trouble that the verdict names, the best first.
std::vector<Remedy> remediesFor(const Analysis &analysis, Aim aim = Aim::EndTheTrouble);

/// As a sentence.
QString describe(const Remedy &remedy);

/// "none", "raise" or "cap"
QString idOf(TicketOption option);

} // namespace joinwatch
