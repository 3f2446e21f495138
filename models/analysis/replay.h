#pragma once

#include "models/analysis/evidence.h"

#include <span>

namespace joinwatch {

/// The backlog at the end of one second.
struct BacklogPoint
{
    BySide<double> documents;
    BySide<float> delay;                 ///< The age of the oldest write that is not done, in seconds.
    BySide<float> measuredDelay{-1, -1}; ///< Negative where it was not measured.
    float lostFor = 0;                   ///< The age of the oldest among several changes that are lost.
    bool isKnown = false;                ///< Otherwise neither a limit nor a measurement says what was done.
    bool isIdle = false;                 ///< Nothing is queued at any stage.

    /// Negative where neither the model nor a measurement gives one.
    float longestDelay() const { return std::max(measuredDelay.max(), isKnown ? delay.max() : -1); }
};

/// How fast the sync works where nothing was measured.
struct Model
{
    Limits limits;
    std::optional<double> capacity; ///< Of the writer that both sides share. Unset: unknown, and taken as endless.
};

/// The backlog is what was asked less what was done. Done follows the sync's counted writes where it had work, and the
/// model elsewhere, and always stays between what the probe saw to have arrived and what it saw waiting.
///
/// The model has three stages. The source is read in order, within the combined and the byte limit. The writes that it
/// triggers are released at the triggered limit. Those and the primary changes then share one writer, in order.
struct Replay
{
    /// What each stage had yet to pass at the end.
    struct Stages
    {
        double rows = 0;
        double bytes = 0;
        double unreadPrimary = 0;
        double unreleased = 0;
        double atTheWriter = 0;
    };

    const BacklogPoint *at(Time time) const
    {
        return range.contains(time) ? &points[(time - range.from).count()] : nullptr;
    }
    std::span<const BacklogPoint> within(TimeRange seconds) const;
    /// Null where none of those seconds is known.
    const BacklogPoint *deepestIn(TimeRange seconds) const;

    TimeRange range;
    std::vector<BacklogPoint> points;
    Stages stages;
    bool filledTheWriter = false;
    int lastProgress = -1;     ///< The last second in which something was done, or nothing was due.
    int lastAheadOfModel = -1; ///< The last in which measurement showed far more done than the limits let through.
};

/// `evidence` may be empty.
Replay replayOf(const Asked &asked, const Evidence &evidence, const Model &model,
                FractionalSeconds refreshInterval = {});

} // namespace joinwatch
