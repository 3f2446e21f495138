#include "tests/scoreboard/judge/answer.h"

#include "models/analysis/analysis.h"

namespace joinwatch::scoreboard {

Answer answerOf(const Observation &observation, PreciseTime origin, PreciseTime now, Seconds shown)
{
    const Analysis analysis = analyse(observation, {secondOf(now) - shown, secondOf(now) + Seconds(1)}, now);
    Answer answer{.second = static_cast<int>(std::chrono::round<Seconds>(now - origin).count()),
                  .status = idOf(analysis.status),
                  .diagnosis = idOf(analysis.verdict.diagnosis),
                  .backlog = analysis.backlog.documents,
                  .remarks = analysis.verdict.headline};
    if (analysis.verdict.suspect) {
        answer.table = analysis.verdict.suspect->table;
    }
    if (analysis.backlog.clearsIn) {
        answer.clearsIn = FractionalSeconds(*analysis.backlog.clearsIn).count();
    }
    if (const std::optional<Time> stop = analysis.backlog.stoppedSince) {
        answer.stoppedSince = FractionalSeconds(*stop - origin).count();
    }
    return answer;
}

} // namespace joinwatch::scoreboard
