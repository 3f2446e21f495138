#include "app/search/probe/freshness_probe.h"

#include "app/search/probe/sample_line.h"
#include "app/search/probe/spot_checks.h"

namespace joinwatch {
namespace {

struct Question
{
    std::size_t role = 0;
    SampleLine::Place place = 0;
};

/// Takes from each join in turn, so that a busy one does not crowd out the rest.
void takeInTurns(std::vector<Question> &questions, const std::vector<std::vector<SampleLine::Place>> &byRole,
                 std::size_t most)
{
    const std::size_t longest = std::ranges::max_element(byRole, {}, std::ranges::size)->size();
    for (std::size_t turn = 0; turn < longest; ++turn) {
        for (std::size_t role = 0; role < byRole.size() && questions.size() < most; ++role) {
            const auto isSame = [&](const Question &asked) {
                return asked.role == role && asked.place == byRole[role][turn];
            };
            if (turn < byRole[role].size() && std::ranges::none_of(questions, isSame)) {
                questions.push_back({role, byRole[role][turn]});
            }
        }
    }
}

bool isCalm(const JoinReading &reading)
{
    constexpr Seconds inFlight{3};
    return reading.waiting.age < inFlight && reading.passedOver.count == 0;
}

} // namespace

struct FreshnessProbe::State
{
    /// Returns false when there was nothing to ask.
    bool look(const ProbeLooks &looks, bool hasLooksToSpare);
    std::vector<JoinReading> readings(Time time, bool isLast);

    Budget budget;
    std::vector<SampleLine> lines;
    SpotChecks spotChecks;
    int rounds = 0;
    int roundsSinceHistory = 0; ///< Since an old change was last added.
    bool hasReported = false;
    PreciseTime lastRoundAt;
    Time calmUntil;
};

FreshnessProbe::FreshnessProbe(int roleCount, const Budget &budget)
    : m_state(std::make_unique<State>(State{.budget = budget, .lines = std::vector<SampleLine>(roleCount)}))
{}

FreshnessProbe::~FreshnessProbe() = default;

void FreshnessProbe::add(const RowChange &change)
{
    if (change.role >= 0 && change.role < std::ssize(m_state->lines)) {
        m_state->lines[change.role].add(change);
    }
    if (change.committed < m_state->lastRoundAt - std::chrono::minutes(1)) {
        m_state->roundsSinceHistory = 0;
    }
}

void FreshnessProbe::startOver()
{
    std::ranges::for_each(m_state->lines, &SampleLine::forgetAnswers);
    m_state->spotChecks = {};
    m_state->rounds = 0;
    m_state->roundsSinceHistory = 0;
}

std::vector<JoinReading> FreshnessProbe::round(const ProbeLooks &looks, bool isLast)
{
    State &state = *m_state;
    state.lastRoundAt = looks.now();
    for (SampleLine &line : state.lines) {
        line.beginRound(state.lastRoundAt);
    }
    int looksLeft = isLast ? state.budget.looksAtTheEnd : state.budget.looksPerRound;
    const bool checksSpots = state.rounds++ % 3 == 0;
    looksLeft -= checksSpots && looksLeft > 1 ? 1 : 0;

    // A short `check` must find losses too, so new history is searched at full budget, and after that only in passing.
    constexpr int eagerRounds = 3;
    const bool isEager = state.roundsSinceHistory++ < eagerRounds && !isLast;
    for (int look = 0; look < looksLeft && state.look(looks, isEager || look == 0); ++look) {
    }
    if (checksSpots) {
        state.spotChecks.run(looks, state.budget.changesPerLook);
    }
    return state.readings(secondOf(looks.now()), isLast);
}

bool FreshnessProbe::State::look(const ProbeLooks &looks, bool hasLooksToSpare)
{
    const auto most = static_cast<std::size_t>(budget.changesPerLook);
    std::vector<std::vector<SampleLine::Place>> byRole(lines.size());
    std::vector<Question> questions;
    std::ranges::transform(lines, byRole.begin(), &SampleLine::questions);
    takeInTurns(questions, byRole, most);
    if ((hasLooksToSpare || !questions.empty()) && questions.size() < most) {
        const std::size_t share = (most - questions.size()) / lines.size() + 1;
        std::ranges::transform(lines, byRole.begin(),
                               [share](const SampleLine &line) { return line.spareQuestions(share); });
        takeInTurns(questions, byRole, most);
    }
    if (questions.empty()) {
        return false;
    }

    std::vector<RowChange> changes;
    changes.reserve(questions.size());
    for (const auto &[role, place] : questions) {
        changes.push_back(lines[role].changeAt(place));
    }
    const std::vector<Arrival> arrivals = looks.arrivalsOf(changes);
    const PreciseTime now = looks.now();
    for (std::size_t index = 0; index < questions.size(); ++index) {
        lines[questions[index].role].answer(questions[index].place, arrivals.at(index), now);
    }
    return true;
}

std::vector<JoinReading> FreshnessProbe::State::readings(Time time, bool isLast)
{
    std::vector<JoinReading> found;
    if (spotChecks.compared() == 0 && std::ranges::none_of(lines, &SampleLine::hasAnswers)) {
        return found;
    }
    for (int role = 0; role < std::ssize(lines); ++role) {
        if (std::optional<JoinReading> reading = lines[role].reading(time)) {
            reading->role = role;
            reading->period = budget.period;
            reading->compared = spotChecks.compared();
            reading->differing = spotChecks.differingIn(role);
            found.push_back(*reading);
        }
    }

    // The first readings end the wait for the probe, so they must not say that all is well while that is in doubt.
    const bool isAllCalm = std::ranges::all_of(found, isCalm);
    if (!hasReported && isAllCalm && !isLast && std::ranges::any_of(lines, &SampleLine::suspectsALoss)) {
        return {};
    }
    hasReported = hasReported || !found.empty();

    // While all is well, one reading stands for several rounds, which keeps days of them small.
    constexpr Seconds calmPeriod{5};
    constexpr int settlingRounds = 10;
    if (rounds <= settlingRounds || found.size() < lines.size() || !isAllCalm) {
        calmUntil = time;
    } else if (time < calmUntil && !isLast) {
        found.clear();
    } else {
        calmUntil = time + calmPeriod;
        for (JoinReading &reading : found) {
            reading.period = std::max(calmPeriod, budget.period);
        }
    }
    return found;
}

} // namespace joinwatch
