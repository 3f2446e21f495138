#include "tests/scoreboard/judge/judge.h"

#include <algorithm>
#include <map>

namespace joinwatch::scoreboard {
namespace {

constexpr int secondsToOpen = 5;     ///< As long as a default `check` takes.
constexpr int secondsToExplain = 10; ///< After opening, or after the load has changed.
constexpr int secondsToCalmDown = 30;
constexpr int secondsOfForesight = 60;
constexpr int secondsOfRealBacklog = 30;
constexpr int secondsOfAFlap = 30;
constexpr int longestRunOn = 3600;
constexpr double tolerance = 0.15;
constexpr double stopTolerance = 5;

bool isNear(std::optional<double> figure, double least, double most)
{
    return figure && *figure >= (1 - tolerance) * least && *figure <= (1 + tolerance) * most;
}

/// What the DBA is told is wrong, and where. Empty when nothing is.
QString storyOf(const Answer &answer)
{
    if (answer.diagnosis == "healthy" || answer.diagnosis == "near_limit") {
        return {};
    }
    return answer.diagnosis + QString::number(answer.table.value_or(-1));
}

/// Knows the truth of each second, and what came of it.
class Hindsight
{
public:
    explicit Hindsight(World &world)
        : m_scenario(world.scenario())
        , m_fault(m_scenario.fault)
        , m_truths(world.truths())
        , m_ordinaryBacklog(world.ordinaryDemand() * (2 + m_scenario.latency + m_scenario.pollPeriod))
    {
        const int last = static_cast<int>(world.now());
        world.runUntil(last + secondsOfForesight + 1);
        while (m_fault.until <= last && !isClear(m_truths.back()) && world.now() < last + longestRunOn) {
            world.runUntil(static_cast<int>(world.now()) + 1);
        }
    }

    JudgedAnswer judge(const Answer &answer) const
    {
        const int second = answer.second;
        JudgedAnswer judged{answer, m_truths[second], clearsIn(second)};
        const Truth &truth = judged.truth;
        Marks &marks = judged.marks;

        if (isLate(truth) || isDropped(truth)) {
            marks[NotOkWhileStale] = answer.status != "ok";
        }
        if (second >= m_scenario.opened + secondsToOpen && isHealthy(second)) {
            marks[NoFalseAlarm] = answer.status == "ok" || answer.status == "warning";
            marks[NoFalseStory] = storyOf(answer).isEmpty();
        }
        if (second < m_scenario.opened + secondsToExplain) {
            return judged;
        }
        if (isInTrouble(truth)) {
            marks[RightDiagnosis] = isRightDiagnosis(answer, truth);
        }
        if (truth.isStopped && isLate(truth)) {
            marks[RightStop] = isRightStop(answer, truth);
        }
        if (hasRealBacklog(truth) && judged.clearsIn >= secondsOfRealBacklog) {
            marks[RightBacklog] = isNear(answer.backlog, static_cast<double>(truth.queue.fewestDocuments),
                                         static_cast<double>(truth.queue.mostDocuments));
            if (m_fault.isActingAt(second) && m_fault.kind != FaultKind::Burst) {
                marks[NoFalsePromise] = !answer.clearsIn;
            } else if (isForeseeable(second) && judged.clearsIn != never) {
                marks[RightTimeToClear] = isNear(answer.clearsIn, judged.clearsIn, judged.clearsIn);
            }
        }
        return judged;
    }

    bool isBeyondDispute(int second) const { return isHealthy(second) || isInTrouble(m_truths[second]); }

private:
    bool isLate(const Truth &truth) const
    {
        return truth.behind > m_scenario.criticalDelay() + m_scenario.refreshInterval;
    }

    bool isDropped(const Truth &truth) const { return m_fault.kind == FaultKind::DroppedJoin && truth.lostForLong > 0; }

    bool isInTrouble(const Truth &truth) const
    {
        return isLate(truth) || isDropped(truth) || truth.lostForLong >= Staleness::mostLossesCounted;
    }

    /// An alarm is fair for a while after trouble, and as soon as a fault has made trouble certain.
    bool isHealthy(int second) const
    {
        const int from = std::max(0, second - secondsToCalmDown - m_scenario.refreshInterval);
        const int to = second < m_fault.from ? second : second + secondsOfForesight;
        return std::all_of(m_truths.begin() + from, m_truths.begin() + to + 1, [this](const Truth &truth) {
            return truth.queuedFor <= m_scenario.warningDelay() && truth.lost == 0 && !truth.isStopped;
        });
    }

    bool hasRealBacklog(const Truth &truth) const
    {
        return truth.queuedFor > secondsOfRealBacklog + m_scenario.refreshInterval + m_scenario.pollPeriod;
    }

    bool isClear(const Truth &truth) const
    {
        return static_cast<double>(truth.queue.fewestDocuments) <= m_ordinaryBacklog && !hasRealBacklog(truth);
    }

    double clearsIn(int second) const
    {
        const auto now = m_truths.begin() + second;
        const auto cleared = std::find_if(now, m_truths.end(), [this](const Truth &truth) { return isClear(truth); });
        return cleared == m_truths.end() ? never : static_cast<double>(cleared - now);
    }

    /// Nobody can know when a job will end, or how much a restarted sync will repeat.
    bool isForeseeable(int second) const
    {
        const int earlier = second - secondsToExplain;
        return earlier >= m_fault.until && !m_truths[earlier].isRepeating;
    }

    bool isRightDiagnosis(const Answer &answer, const Truth &truth) const
    {
        const QString &said = answer.diagnosis;
        const bool namesTable = answer.table == m_fault.table;
        switch (m_fault.kind) {
        case FaultKind::Burst:
        case FaultKind::HotKey:
            return said == "throttled_by_fanout" && namesTable;
        case FaultKind::Flood:
            return said == (m_scenario.sync == SyncKind::Throttled ? "over_combined_limit" : "sync_too_slow")
                   && (namesTable || !answer.table);
        case FaultKind::None:
        case FaultKind::Slow:
            return said == "sync_too_slow";
        case FaultKind::Dead:
        case FaultKind::Restart:
            // No diagnosis is meant for a sync that is catching up, so any will do that blames neither load nor loss.
            return said == "sync_stopped"
                   || (!truth.isStopped && (said == "sync_too_slow" || said == "stale_for_other_reason"));
        case FaultKind::DroppedJoin:
        case FaultKind::RandomLoss:
            break;
        }
        return said == "changes_lost" && namesTable;
    }

    /// From outside, a stop cannot be told from any moment between it and the oldest change that it left undone.
    bool isRightStop(const Answer &answer, const Truth &truth) const
    {
        const double oldestUndone = answer.second - truth.queuedFor;
        return answer.stoppedSince && *answer.stoppedSince >= std::min(m_fault.from, oldestUndone) - stopTolerance
               && *answer.stoppedSince <= std::max(m_fault.from, oldestUndone) + stopTolerance;
    }

    const Scenario &m_scenario;
    const Fault &m_fault;
    const std::vector<Truth> &m_truths;
    double m_ordinaryBacklog;
};

/// A flap is a return to a story that was given up a moment ago.
void markFlaps(std::vector<JudgedAnswer> &answers, int from)
{
    std::map<QString, int> lastTold;
    std::optional<QString> previous;
    for (JudgedAnswer &judged : answers) {
        const int second = judged.answer.second;
        if (second < from) {
            continue;
        }
        const QString story = storyOf(judged.answer);
        const auto told = lastTold.find(story);
        judged.marks[SteadyStory] =
            story == previous || told == lastTold.end() || second - told->second > secondsOfAFlap;
        lastTold[story] = second;
        previous = story;
    }
}

} // namespace

Outcome judge(World &world, const std::vector<Answer> &answers, const std::optional<Answer> &check)
{
    const Hindsight hindsight(world);
    Outcome outcome{world.scenario()};
    for (const Answer &answer : answers) {
        JudgedAnswer &judged = outcome.answers.emplace_back(hindsight.judge(answer));
        if (check && check->second == answer.second && hindsight.isBeyondDispute(answer.second)) {
            judged.marks[CheckAgrees] = storyOf(*check) == storyOf(answer);
            judged.answer.remarks +=
                "\n        a fresh check: " + check->status + u' ' + check->diagnosis + ": " + check->remarks;
        }
    }
    markFlaps(outcome.answers, world.scenario().opened + secondsToOpen);
    return outcome;
}

} // namespace joinwatch::scoreboard
