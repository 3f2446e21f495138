#pragma once

#include "models/plan/outlook.h"

namespace joinwatch {

/// One statement of the script.
struct Chunk : Commit
{
    size_t firstRun = 0; ///< Into Price::runs.
    size_t endRun = 0;
    qint64 rows = 0;
};

/// The same change in chunks, with pauses between them.
struct PacedChange
{
    std::vector<Chunk> chunks;
    FractionalSeconds duration{};
    Outlook outlook;
};

/// A row that no pace helps, since it cannot be split.
struct OversizedKey
{
    size_t index = 0; ///< Into Price::heaviest.
    FractionalSeconds delay{};
};

/// A statement's price, set against the sync as it is now.
struct ChangePlan
{
    enum class Answer {
        Fine,
        Pace,
        Wait,    ///< The sync is stopped, or has no room at any pace.
        Unknown, ///< It would be fine, but for what is not known of the present, or of the sync's speed.
    };

    std::shared_ptr<const Price> price;
    Answer answer = Answer::Unknown;
    Outlook asItIs;
    bool breaches = false; ///< As it is, it takes an enforced rate over its limit.
    std::optional<PacedChange> paced;
    QString whyNotPaced; ///< As a sentence.
    std::vector<OversizedKey> oversized;

    // What it rests on.
    Time from;
    Limits limits;
    Capacity capacity;
    std::optional<Load> load;
    std::optional<double> backlog;
    bool isSyncStopped = false;
    QString doubt; ///< Why the present is not known. Empty when it is.

    /// Otherwise the limits stand in for it, though nothing holds the sync to them.
    bool isSpeedKnown() const { return limits.enforced || capacity.origin != Capacity::Origin::Assumed; }
};

ChangePlan planChange(std::shared_ptr<const Price> price, const Analysis &analysis);

} // namespace joinwatch
