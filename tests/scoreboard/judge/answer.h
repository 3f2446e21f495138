#pragma once

#include "models/core/time.h"

#include <QString>

#include <optional>

namespace joinwatch {
struct Observation;
}

namespace joinwatch::scoreboard {

/// What JoinWatch said at one moment, in the words of its JSON.
struct Answer
{
    int second = 0;
    QString status;
    QString diagnosis;
    std::optional<int> table;
    std::optional<double> backlog;
    std::optional<double> clearsIn;
    std::optional<double> stoppedSince; ///< In the world's time.
    QString remarks;                    ///< For a trace.
};

/// Analyses the last `shown` up to `now`. The world's time began at `origin`.
Answer answerOf(const Observation &observation, PreciseTime origin, PreciseTime now, Seconds shown);

} // namespace joinwatch::scoreboard
