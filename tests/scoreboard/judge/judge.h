#pragma once

#include "tests/scoreboard/judge/answer.h"
#include "tests/scoreboard/world/world.h"

namespace joinwatch::scoreboard {

/// The rows of the scoreboard. docs/scoreboard.md defines them.
enum Rule : quint8 {
    NotOkWhileStale,
    NoFalseAlarm,
    NoFalseStory,
    RightDiagnosis,
    RightBacklog,
    RightTimeToClear,
    NoFalsePromise,
    RightStop,
    SteadyStory,
    CheckAgrees,
};
constexpr int ruleCount = 10;

/// By rule: whether an answer kept it. Unset where the rule does not apply.
using Marks = std::array<std::optional<bool>, ruleCount>;

struct JudgedAnswer
{
    Answer answer;
    Truth truth;
    double clearsIn = never; ///< In truth.
    Marks marks;
};

struct Outcome
{
    Scenario scenario;
    std::vector<JudgedAnswer> answers;
};

/// Runs the world on to learn what came of each moment, then marks the window's answers. `check` is the answer of a
/// JoinWatch that was opened afresh.
Outcome judge(World &world, const std::vector<Answer> &answers, const std::optional<Answer> &check);

} // namespace joinwatch::scoreboard
