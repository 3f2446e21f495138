#include "models/analysis/join_judge.h"

#include <bitset>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

namespace joinwatch {
namespace {

/// A yes or no that changes only once the other answer has held for a few seconds.
class SteadyAnswer
{
public:
    bool follow(bool answer)
    {
        constexpr int patience = 5;
        m_dissent = answer == m_answer.value_or(answer) ? 0 : m_dissent + 1;
        if (!m_answer || m_dissent >= patience) {
            m_answer = answer;
        }
        return *m_answer;
    }

    /// There is no question for now, so the next answer is taken at once.
    bool forget()
    {
        *this = {};
        return false;
    }

private:
    std::optional<bool> m_answer;
    int m_dissent = 0;
};

/// Of the changes since the oldest that is missing.
float shareStillMissing(const JoinReading &reading)
{
    const double afterFront =
        FractionalSeconds(reading.waiting.age) / std::max(reading.passedOver.age, Milliseconds(1));
    return static_cast<float>(std::lerp(reading.passedOverPercent / 100.0, 1.0, std::min(afterFront, 1.0)));
}

class JoinJudge
{
public:
    JoinJudge(Evidence &evidence, const Observation &observation, const Moment &moment, const Asked &asked)
        : m_evidence(evidence)
        , m_observation(observation)
        , m_moment(moment)
        , m_asked(asked)
        , m_joins(observation.pipeline.roles.size() + 1) // The last is JoinReading::someJoin.
        , m_askedOfRole(observation.pipeline.roles.size())
    {
        for (std::size_t role = 0; observation.search && role < observation.search->joins.size(); ++role) {
            m_joins[std::min(role, m_joins.size() - 1)].isMeasured =
                observation.search->joins[role].notMeasured.isEmpty();
        }
    }

    void take(const JoinReading &reading, int second)
    {
        judgeUntil(second);
        const bool isKnownRole = reading.role >= 0 && reading.role < std::ssize(m_askedOfRole);
        Join &join = isKnownRole ? m_joins[reading.role] : m_joins.back();
        const JoinReading::Witnesses oldest = reading.passedOver.count > 0 ? reading.passedOver : reading.waiting;
        const int front = secondOf(reading, oldest);
        if (oldest.age > m_moment.lateAfter && join.reading && front > join.front) {
            m_moves.push_back({second, isKnownRole ? askedOf(reading.role).between(join.front, front) : 0});
        }
        join.front = oldest.count > 0 ? front : Evidence::never;
        join.reading = reading;
        join.isOverdue = reading.waiting.age > m_moment.lateAfter;
        join.promptArrivals <<= 1;
        join.promptArrivals[0] = reading.delay && *reading.delay <= m_moment.lateAfter;
        join.readAt = second;
        join.until = second + static_cast<int>(reading.period.count()) + lateness;
        m_until = std::max(m_until, join.until);
    }

    void finish()
    {
        judgeUntil(m_asked.length());
        for (const Join &join : m_joins) {
            if (join.until >= m_asked.length()) {
                m_evidence.joins.push_back({*join.reading, join.isDropped, join.isLeaking});
            }
        }
    }

private:
    /// How many seconds a round may come late before its last readings lapse.
    static constexpr int lateness = 4;

    struct Join
    {
        std::optional<JoinReading> reading;
        bool isMeasured = true;
        bool isOverdue = false;
        std::bitset<10> promptArrivals; ///< In which of the last readings a new change had arrived on time.
        int readAt = 0;
        int until = 0;
        int front = 0;
        SteadyAnswer dropped;
        SteadyAnswer leaking;
        bool isDropped = false;
        bool isLeaking = false;
    };

    /// A late front has moved past so many documents.
    struct Move
    {
        int second;
        double documents;
    };

    /// What was written in the last polled seconds, and what the joins that are on time explain of it.
    struct Writes
    {
        int seconds = 0;
        int pauses = 0;
        double written = 0;
        double mostOnTime = 0; ///< Writes trail their changes a little, so each bound takes the edge that favours it.
        double leastOnTime = 0;
    };

    int secondOf(const JoinReading &reading, JoinReading::Witnesses witnesses) const
    {
        return m_asked.secondOf(joinwatch::secondOf(reading.time - witnesses.age));
    }

    Side sideOf(const Join &join) const { return &join == &m_joins.front() ? Side::Primary : Side::Secondary; }
    bool stands(const Join &join) const { return m_second < join.until; }
    bool isLate(const Join &join) const { return stands(join) && join.isOverdue; }
    /// The front of a join that has been mended stays at its losses for a while, but its new changes are written.
    bool isOnTime(const Join &join) const { return !isLate(join) || join.promptArrivals.count() > 1; }

    void judgeUntil(int end)
    {
        for (; m_second < std::min(end, m_until); ++m_second) {
            const Survey survey = surveyJoins();
            if (survey.missing > 0) {
                m_earlierQueueEnded = m_second - m_lastMissing > longestWindow() ? m_lastMissing : m_earlierQueueEnded;
                m_lastMissing = m_second;
            }
            for (Join &join : m_joins) {
                judgeLosses(join, survey);
                addLosses(m_evidence.seconds[m_second], join);
            }
            addBounds(m_evidence.seconds[m_second]);
            allowForSkips(m_evidence.seconds[m_second], survey);
        }
        m_second = end;
    }

    bool missesChanges(const Join &join) const
    {
        return isLate(join) || (stands(join) && join.reading->passedOver.count > 0);
    }
    int longestWindow() const { return 3 * static_cast<int>(m_moment.limits.delayWarningSeconds); }

    /// What the joins say together in one second.
    struct Survey
    {
        BySide<bool> isLate;
        BySide<Milliseconds> newestArrival{Milliseconds::max(), Milliseconds::max()}; ///< Its age, among those on time.
        int missing = 0;                                                              ///< Joins that miss changes.
        bool isMovingAFront = false;
    };

    Survey surveyJoins()
    {
        Survey survey;
        for (const Join &join : m_joins) {
            const Side side = sideOf(join);
            survey.isLate[side] = survey.isLate[side] || isLate(join);
            survey.missing += missesChanges(join) ? 1 : 0;
            if (stands(join) && !isLate(join) && join.reading->arrived.count > 0) {
                survey.newestArrival[side] = std::min(survey.newestArrival[side], join.reading->arrived.age);
            }
        }
        survey.isMovingAFront = survey.missing > 0 && isMovingAFront();
        return survey;
    }

    /// Late is not lost. A change is lost when clearly later ones have arrived, and the sync is not still at work on
    /// it.
    void judgeLosses(Join &join, const Survey &survey)
    {
        if (!missesChanges(join)) {
            join.isDropped = join.dropped.forget();
            join.isLeaking = join.leaking.forget();
            return;
        }
        const JoinReading &reading = *join.reading;
        const auto isOvertakenOn = [&](Side side) {
            return survey.newestArrival[side]
                   < reading.waiting.age
                         - std::chrono::round<Milliseconds>(FractionalSeconds(m_moment.limits.delayWarningSeconds / 2));
        };
        if (isLate(join) && !(survey.isLate.primary && survey.isLate.secondary)
            && std::ranges::any_of(bothSides, isOvertakenOn)) {
            // Where nothing counts the writes, only a join that shares its queue can vouch for the sync.
            const bool sharesAQueue = sideOf(join) == Side::Secondary && isOvertakenOn(Side::Secondary);
            join.isDropped = join.dropped.follow(!isWorkingOffAQueue(join.front, survey).value_or(!sharesAQueue));
        } else {
            join.isDropped = join.dropped.forget();
        }
        if (reading.passedOver.count > 0) {
            const bool isQueued =
                (isLate(join) && !join.isDropped) || isWorkingOffAQueue(join.front, survey).value_or(false);
            join.isLeaking = join.leaking.follow(!isQueued);
        } else {
            join.isLeaking = join.leaking.forget();
        }
    }

    void addLosses(Evidence::Second &now, const Join &join) const
    {
        if (stands(join) && (join.isDropped || join.isLeaking || join.reading->lost.count > 0)) {
            const auto [count, age] = Evidence::Join{*join.reading, join.isDropped, join.isLeaking}.losses();
            if (count >= Evidence::Join::several) {
                now.lostFor = std::max(now.lostFor, static_cast<float>(FractionalSeconds(age).count()));
            }
        }
    }

    /// The signs of a queue. Unset when there is none, but the writes were not counted.
    std::optional<bool> isWorkingOffAQueue(int front, const Survey &survey)
    {
        // The oldest missing changes keep arriving; or a limit holds back those since; or they began with a surge,
        // which a partition may still be stuck in.
        const Limits &limits = m_moment.limits;
        const bool isThrottled = limits.enforced
                                 && m_asked.documents.secondary.between(front, m_second + 1)
                                        > limits.triggeredTps * (m_second + 1.0 - front);
        if (survey.isMovingAFront || isThrottled
            || (survey.missing > 1 && missesChanges(m_joins.front()) && hasSurgedSince(front))) {
            return true;
        }
        // In a long queue all joins ask about the same seconds.
        const std::pair question{m_second, std::max({0, m_second - lateness - longestWindow(), front + 2})};
        if (std::exchange(m_lastQuestion, question) != question) {
            m_lastAnswer = writesAsIfQueuedSince(question.second);
        }
        return m_lastAnswer;
    }

    /// Each rewrite of a document for its primary row also mends its joined fields. That moves the front of a dropped
    /// join too, but with no writes to show for it.
    bool isMovingAFront()
    {
        constexpr std::size_t fewestMoves = 3;
        const int earliest = std::max(0, m_second - longestWindow());
        while (!m_moves.empty() && m_moves.front().second <= earliest) {
            m_moves.pop_front();
        }
        if (m_moves.size() < fewestMoves) {
            return false;
        }
        const Writes writes = writesSince(earliest);
        const double onTime = std::midpoint(writes.leastOnTime, writes.mostOnTime);
        const double passed =
            std::transform_reduce(m_moves.begin(), m_moves.end(), 0.0, std::plus(), std::mem_fn(&Move::documents));
        const bool wroteOnlyTheRest =
            2 * writes.seconds > longestWindow() && std::abs(writes.written - onTime) < 0.1 * onTime;
        return !wroteOnlyTheRest || writes.written - onTime > passed / 3;
    }

    /// Far more than the joins that are on time explain, or far fewer and without a pause.
    std::optional<bool> writesAsIfQueuedSince(int earliest)
    {
        const auto [seconds, pauses, written, most, least] = writesSince(earliest);
        if (seconds == 0) {
            return std::nullopt;
        }
        return written > 1.25 * most + seconds || (2 * pauses <= seconds && written < 0.4 * least);
    }

    Writes writesSince(int earliest)
    {
        int to = m_second + 1;
        while (to > std::max(0, m_second - lateness) && !m_evidence.seconds[to - 1].isPolled) {
            --to;
        }
        int from = to;
        Writes writes;
        while (from > std::max(earliest, to - longestWindow()) && m_evidence.seconds[from - 1].isPolled) {
            writes.written += m_evidence.seconds[--from].written;
            writes.pauses += m_evidence.seconds[from].written == 0 ? 1 : 0;
        }
        writes.seconds = to - from;
        // A bulk holds all that was asked in the pause before it.
        int lastWrite = from;
        while (lastWrite > std::max(0, from - 2 * longestWindow()) && m_evidence.seconds[lastWrite - 1].isSilent()) {
            --lastWrite;
        }
        for (int role = 0; role < std::ssize(m_askedOfRole) && from < to; ++role) {
            if (isOnTime(m_joins[role]) && (role == 0 || !isLate(m_joins.back()))) {
                writes.mostOnTime += askedOf(role).between(lastWrite - lateness, to);
                writes.leastOnTime += askedOf(role).between(from, to - lateness);
            }
        }
        return writes;
    }

    bool hasSurgedSince(int front) const
    {
        const int from = std::max(0, front - longestWindow());
        const auto meanOfLast = [&](int seconds) {
            return m_asked.documentsBetween(from - seconds, from) / std::clamp(from, 1, seconds);
        };
        const double usual = std::min(meanOfLast(600), meanOfLast(3600));
        return m_asked.documentsBetween(from, m_second + 1) > 1.2 * usual * (m_second + 1 - from);
    }

    const Curve &askedOf(int role)
    {
        std::optional<Curve> &curve = m_askedOfRole[role];
        if (!curve) {
            const Metric metric = role == 0 ? Metric::Rows : Metric::Triggered;
            curve.emplace(m_observation.timeline.values({metric, m_observation.pipeline.tableOf(role)}, m_asked.range));
        }
        return *curve;
    }

    /// The share of what is asked that the sync writes while it keeps up. It skips or merges the rest.
    std::optional<double> yield() const
    {
        constexpr double fewestDocuments = 200;
        return m_calmAsked < fewestDocuments ? std::nullopt
                                             : std::optional(std::clamp(m_calmWritten / m_calmAsked, 0.5, 1.0));
    }

    bool skipsChanges() const { return yield().value_or(1) < 0.93; }

    /// A sharp front corrects the counts of a sync that skips changes. A blurred one cannot, so its yield does.
    void allowForSkips(Evidence::Second &now, const Survey &survey)
    {
        // A queue shows only some time after it has begun, so the latest seconds are not yet known to be calm.
        const int calmBefore = m_second - 4 * static_cast<int>((m_moment.refreshInterval + inFlight).count());
        m_calmUpTo = survey.missing > 0 ? m_second : m_calmUpTo;
        for (; m_calmUpTo < calmBefore && !now.showsAQueueAt(m_second); ++m_calmUpTo) {
            if (m_evidence.seconds[m_calmUpTo].isPolled) {
                m_calmWritten += m_evidence.seconds[m_calmUpTo].written;
                m_calmAsked += m_asked.documentsBetween(m_calmUpTo, m_calmUpTo + 1);
                ++m_calmSeconds;
            }
        }
        if (m_second < m_blurredUntil && skipsChanges()) {
            now.written +=
                static_cast<float>((1 / *yield() - 1) * std::min<double>(now.written, m_calmWritten / m_calmSeconds));
        }
    }

    void addBounds(Evidence::Second &now)
    {
        BySide<int> firstInDoubt{Evidence::never, Evidence::never};
        BySide<int> firstOnItsWay{Evidence::never, Evidence::never};
        BySide<bool> isAllMeasured{true, true};
        const JoinReading *mostPassedOver = nullptr;
        for (const Join &join : m_joins) {
            const Side side = sideOf(join);
            if (&join != &m_joins.back()) {
                isAllMeasured[side] = isAllMeasured[side] && join.isMeasured && stands(join);
            }
            if (!stands(join) || join.isDropped) {
                continue;
            }
            const JoinReading &reading = *join.reading;
            const JoinReading::Witnesses missing =
                reading.passedOver.count > 0 && !join.isLeaking ? reading.passedOver : reading.waiting;
            // A change that is merely on its way has arrived since, and another is in its place.
            const bool isQueued = missing.age > m_moment.refreshInterval + inFlight;
            if (missing.count > 0) {
                const int sinceReading = isQueued ? 0 : m_second - join.readAt;
                firstInDoubt[side] = std::min(firstInDoubt[side], secondOf(reading, missing) + sinceReading);
            }
            if (missing.age > reading.waiting.age && missing.age > m_moment.lateAfter) {
                m_blurredUntil = m_second + longestWindow();
            }
            if (!join.isLeaking
                && reading.passedOver.count > (mostPassedOver != nullptr ? mostPassedOver->passedOver.count : 0)) {
                mostPassedOver = &reading;
            }
            if (isQueued) {
                now.waitingIn[side] = std::min(now.waitingIn[side], secondOf(reading, missing));
            } else if (missing.count > 0) {
                firstOnItsWay[side] = std::min(firstOnItsWay[side], secondOf(reading, missing));
            }
            if (reading.arrived.count > 0) {
                now.doneBefore[side] = std::max(now.doneBefore[side], secondOf(reading, reading.arrived) + 1);
            }
            if (isQueued || reading.delay) {
                const FractionalSeconds delay = std::max(missing.age, reading.delay.value_or(Milliseconds()));
                now.delay[side] = std::max(now.delay[side], static_cast<float>(delay.count()));
            }
        }
        // An older reading proves no more than it did when it was new. What it saw on its way may be a whole burst.
        for (const Side side : bothSides) {
            now.doneBefore[side] = std::min(now.doneBefore[side], firstOnItsWay[side]);
        }
        // Triggered writes wait wherever primary changes do, even if a sync that re-reads rows shows them early.
        now.waitingIn.secondary = std::min(now.waitingIn.secondary, now.waitingIn.primary);
        if (now.waitingIn.primary < m_second - m_moment.lateAfter.count()) {
            // Both sides are in one queue then, and either may show its front better. Limits can hold the triggered
            // back further.
            firstInDoubt.primary = firstInDoubt.secondary = std::min(firstInDoubt.primary, firstInDoubt.secondary);
            now.waitingIn.primary = m_moment.limits.enforced ? now.waitingIn.primary : now.waitingIn.secondary;
        }
        now.isCountBetter = m_second < m_blurredUntil && !skipsChanges();
        if (now.isCountBetter && mostPassedOver != nullptr) {
            now.waitingShare.primary = now.waitingShare.secondary = shareStillMissing(*mostPassedOver);
        }
        // Where changes show early, the front can be as far again before the oldest that is seen missing, though not in
        // a queue that is over. Exact counts know better.
        if (const int oldest = now.waitingIn.secondary; now.isCountBetter && oldest <= m_second) {
            firstInDoubt.primary = firstInDoubt.secondary =
                std::max(oldest - (m_second - oldest), std::min(oldest, m_earlierQueueEnded));
        }
        now.isProbed = isAllMeasured.primary && isAllMeasured.secondary;
        // Joins change too seldom to show where a queue has got to, so the primary changes in it speak for them.
        if (now.isProbed && !m_moment.limits.enforced && now.waitingIn.primary <= m_second) {
            now.doneBefore.secondary = std::max(now.doneBefore.secondary, now.doneBefore.primary);
        }
        for (const Side side : bothSides) {
            // A sync with time to spare has done all that is not seen missing, even where no change could be followed.
            const bool hasNoJoins = side == Side::Secondary && m_askedOfRole.size() == 1;
            const bool isIdle = now.isPolled && !now.isCounted && !now.showsAQueueAt(m_second);
            const int doneBefore = hasNoJoins || (isIdle && isAllMeasured[side]) ? m_second + 1 : now.doneBefore[side];
            now.doneBefore[side] = std::clamp(doneBefore, 0, m_second + 1);
            now.inDoubtFrom[side] = std::max(0, firstInDoubt[side]);
        }
    }

    Evidence &m_evidence;
    const Observation &m_observation;
    const Moment &m_moment;
    const Asked &m_asked;
    std::vector<Join> m_joins;
    std::vector<std::optional<Curve>> m_askedOfRole;
    std::deque<Move> m_moves;
    int m_blurredUntil = 0;   ///< Late changes arrive out of order, so that the front is no sharp line.
    double m_calmWritten = 0; ///< Sums over the seconds in which nothing was late.
    double m_calmAsked = 0;
    int m_calmSeconds = 0;
    int m_calmUpTo = 0;
    int m_lastMissing = 0;       ///< The last second in which a join missed changes.
    int m_earlierQueueEnded = 0; ///< The last such second before the latest calm.
    std::pair<int, int> m_lastQuestion{-1, -1};
    std::optional<bool> m_lastAnswer;
    int m_second = 0; ///< The next to be judged.
    int m_until = 0;  ///< When the last reading lapses.
};

} // namespace

void addReadings(Evidence &evidence, const Observation &observation, const Moment &moment, const Asked &asked)
{
    JoinJudge judge(evidence, observation, moment, asked);
    observation.timeline.forEachReading({asked.range.from, moment.searchEnd}, [&](const JoinReading &reading) {
        // A reading is taken as its second begins, so it tells of the end of the one before.
        judge.take(reading, std::clamp(asked.secondOf(reading.time) - 1, 0, asked.length() - 1));
    });
    judge.finish();
}

} // namespace joinwatch
