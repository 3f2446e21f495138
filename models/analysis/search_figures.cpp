#include "models/analysis/search_figures.h"

#include "models/analysis/replay.h"
#include "models/causes/search_cause.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// A measured delay says nothing of now once it is this old.
constexpr Seconds delayLife{30};

/// The last event of the kind `begins`, unless one of the kind `ends` has followed it.
std::optional<Event> stateBefore(const Timeline &timeline, Time end, EventKind begins, EventKind ends)
{
    std::optional<Event> state;
    for (const Event &event : timeline.events({end - Timeline::capacity, end})) {
        if (event.kind == begins) {
            state = event;
        } else if (event.kind == ends) {
            state.reset();
        }
    }
    return state;
}

/// The rows of the primary table or, before the census has any, the documents of the index.
qint64 documentsExpected(const Observation &observation)
{
    qint64 rows = observation.search ? observation.search->documents.value_or(0) : 0;
    for (const std::optional<Census> &census : observation.censuses) {
        rows = std::max(rows, census ? census->primaryRows : 0);
    }
    return rows;
}

QString whyNotMeasured(const Observation &observation, const Moment &moment, int firstRole, int endRole)
{
    if (!observation.pipeline.search) {
        return Text::tr("The pipeline has no [search] section.");
    }
    if (const QString problem = searchProblem(observation, moment); !problem.isEmpty()) {
        return problem;
    }
    for (int role = firstRole;
         observation.search && role < std::min<qsizetype>(endRole, std::ssize(observation.search->joins)); ++role) {
        if (const Cause &cause = observation.search->joins[role].notMeasured; !cause.isEmpty()) {
            return describe(cause);
        }
    }
    return Text::tr("No recent change has been followed into search.");
}

/// That changes were on time before search fell silent says nothing of now.
void conclude(Freshness &freshness, const Moment &moment, bool isSearchSilent, const QString &whyNot)
{
    if (isSearchSilent && freshness.delay <= moment.lateAfter) {
        freshness = {.worst = freshness.worst};
    }
    if (freshness.delay) {
        freshness.status = moment.statusOf(*freshness.delay);
    } else {
        freshness.notMeasured = whyNot;
    }
}

Freshness freshnessOfSide(Side side, const Replay &replay, const Moment &moment, const Evidence &evidence)
{
    Freshness freshness;
    float worst = -1;
    for (const BacklogPoint &point : std::span(replay.points).last(moment.counted.length().count())) {
        worst = std::max(worst, point.measuredDelay[side]);
    }
    if (worst >= 0) {
        freshness.worst = FractionalSeconds(worst);
    }
    const int last = static_cast<int>(replay.points.size()) - 1;
    for (int second = last; second >= 0 && second > last - delayLife.count() && !freshness.delay; --second) {
        // A long delay that is no longer reported is over, or has turned out to be a loss.
        const FractionalSeconds delay(replay.points[second].measuredDelay[side]);
        if (delay >= Seconds() && (second == last || delay <= moment.lateAfter)) {
            freshness.delay = delay;
        }
    }
    freshness.atLeast = std::ranges::any_of(evidence.joins, [&](const Evidence::Join &join) {
        return (join.reading.role == 0) == (side == Side::Primary) && !join.isDropped
               && join.reading.waiting.age > std::max<FractionalSeconds>(moment.refreshInterval + inFlight,
                                                                         join.reading.delay.value_or(Milliseconds()));
    });
    return freshness;
}

std::vector<Freshness> freshnessOfRoles(const Observation &observation, const Moment &moment, const Evidence &evidence)
{
    std::vector<Freshness> byRole(observation.pipeline.roles.size());
    const auto isKnown = [&byRole](int role) {
        return role >= 0 && role < std::ssize(byRole);
    };
    for (const JoinReading &reading :
         observation.timeline.readings({moment.counted.to - delayLife, moment.searchEnd})) {
        if (reading.delay && isKnown(reading.role)) {
            byRole[reading.role].delay = reading.delay;
        }
    }
    for (const auto &[reading, isDropped, isLeaking] : evidence.joins) {
        if (!isKnown(reading.role)) {
            continue;
        }
        Freshness &freshness = byRole[reading.role];
        const Milliseconds age =
            reading.passedOver.count > 0 && !isLeaking ? reading.passedOver.age : reading.waiting.age;
        freshness.atLeast = age > moment.refreshInterval + inFlight;
        if (freshness.atLeast) {
            freshness.delay = age;
        } else if (freshness.delay > moment.lateAfter && !reading.delay) {
            freshness.delay.reset();
        }
        freshness.isArriving =
            reading.arrived.count > 0 && age <= moment.lateAfter && !isLeaking && reading.lost.count == 0;
    }
    return byRole;
}

/// How many of the documents chosen at random may differ because their changes are queued or on their way.
double differencesToExpect(const Analysis &analysis, const Observation &observation, const Moment &moment,
                           const JoinReading &reading)
{
    // Those that differ are looked at again only every few seconds.
    const Seconds lately = std::chrono::ceil<Seconds>(moment.lateAfter) + judgingPeriod;
    const Time end = moment.counted.to;
    const bool isJoin = reading.role > 0 && reading.role < std::ssize(observation.pipeline.roles);
    const Series asked =
        isJoin ? Series{Metric::Triggered, observation.pipeline.tableOf(reading.role)} : Series{Metric::Demand};
    const BacklogPoint *earlier = analysis.replay->at(end - lately);
    const double unwritten = static_cast<double>(observation.timeline.sum(asked, {end - lately, end}))
                             + (earlier != nullptr ? earlier->documents.sum() : 0);
    return reading.compared * unwritten / static_cast<double>(std::max<qint64>(documentsExpected(observation), 1));
}

Loss lossOf(const Analysis &analysis, const Observation &observation, const Moment &moment, const Evidence &evidence)
{
    constexpr int several = Evidence::Join::several;
    constexpr double criticalShare = 0.1;
    std::vector<std::pair<int, Loss>> losses;
    for (const Evidence::Join &join : evidence.joins) {
        const JoinReading &reading = join.reading;
        const auto [changes, age] = join.losses();
        Loss loss{.isTotal = join.isDropped && reading.waiting.count >= several,
                  .changes = changes,
                  .compared = reading.compared};
        if (loss.changes > 0) {
            loss.since = secondOf(reading.time - age);
            loss.status = std::min(moment.statusOf(age), loss.changes >= several ? Status::Critical : Status::Warning);
        }
        if (reading.differing >= 2 + 4 * differencesToExpect(analysis, observation, moment, reading)) {
            loss.differing = reading.differing;
            loss.status =
                std::max(loss.status,
                         reading.differing >= criticalShare * reading.compared ? Status::Critical : Status::Warning);
        }
        if (loss.status != Status::Ok) {
            losses.emplace_back(reading.role, loss);
        }
    }
    std::ranges::stable_sort(losses, std::greater(), [](const auto &entry) {
        return std::tuple(entry.second.status, entry.second.isTotal, entry.second.changes);
    });
    Loss worst = losses.empty() ? Loss() : losses.front().second;
    for (const auto &[role, loss] : losses) {
        if (role >= 0 && role < std::ssize(observation.pipeline.roles)) {
            worst.roles.push_back(role);
        }
    }
    return worst;
}

/// The loss of the search side, if it had not been reached again by `end`.
std::optional<Event> searchOutageBefore(const Timeline &timeline, Time end)
{
    return stateBefore(timeline, end, EventKind::SearchLost, EventKind::SearchReached);
}

} // namespace

QString searchProblem(const Observation &observation, const Moment &moment)
{
    if (!moment.isLatest || !observation.search || observation.search->state == ConnectionState::Ended) {
        return describe(searchOutageBefore(observation.timeline, moment.searchEnd).value_or(Event()).cause);
    }
    if (observation.search->state != ConnectionState::Failed) {
        return {};
    }
    const QString &problem = observation.search->problem;
    return problem.isEmpty() ? Text::tr("The search side does not answer.") : problem;
}

bool awaitsTheProbe(const Observation &observation, const Moment &moment)
{
    const std::optional<SearchHealth> &search = observation.search;
    if (!moment.isLatest || !search || search->state == ConnectionState::Ended
        || !observation.pipeline.search.value_or(SearchSettings{.probe = false}).probe) {
        return false;
    }
    const auto willBeMeasured = [](const JoinCoverage &join) {
        return join.notMeasured.isEmpty() || join.notMeasured.is(SearchCause::MysqlNotRead)
               || join.notMeasured.is(SearchCause::MysqlBusy) || join.notMeasured.is(SearchCause::NotLookedYet);
    };
    return std::ranges::any_of(search->joins, willBeMeasured)
           && observation.timeline.readings({moment.counted.to - 2 * delayLife, moment.searchEnd}).empty();
}

Delivery deliveryOf(const Observation &observation, const Moment &moment)
{
    const Timeline &timeline = observation.timeline;
    const Time end = moment.counted.to;
    Delivery delivery;
    const TimeRange whole{moment.counted.from, moment.searchEnd};
    delivery.polled = timeline.deliveryCoverage().seenLength(whole);
    if (const qint64 delivered = timeline.sum({Metric::Delivered}, whole);
        delivery.polled > Seconds() || delivered > 0) {
        delivery.delivered = delivered;
        delivery.noOps = timeline.sum({Metric::NoOps}, whole);
    }
    if (const TimeRange last = timeline.deliveryCoverage().seenWithin({end - judgingPeriod, end}); !last.isEmpty()) {
        const TimeRange recent{last.to - judgingPeriod, last.to};
        delivery.perSecond = static_cast<double>(timeline.sum({Metric::Delivered}, recent))
                             / static_cast<double>(timeline.deliveryCoverage().seenLength(recent).count());
    }
    for (const ThrottleSample &sample : timeline.throttles({end - cloudFigureLife, end})) {
        delivery.throttledPerSecond = sample.perSecond;
    }

    delivery.refusal =
        describe(stateBefore(timeline, moment.searchEnd, EventKind::WritesRefused, EventKind::WritesAccepted)
                     .value_or(Event())
                     .cause);
    // The count of documents lags until a refresh, so an index that is being written is not empty.
    const bool isIndexEmpty =
        moment.isLatest && observation.search && observation.search->documents == 0
        && timeline.sum({Metric::Delivered}, {end - std::chrono::minutes(1), moment.searchEnd}) == 0;
    const Series primaryRows{Metric::Rows, Series::primaryTable};
    if (delivery.refusal.isEmpty() && isIndexEmpty
        && (documentsExpected(observation) > 0
            || timeline.sum(primaryRows, {end - neededHistory, end - judgingPeriod}) > 0)) {
        delivery.refusal =
            Text::tr("The index is empty, although %1 has rows.").arg(observation.pipeline.primary().table);
    }
    return delivery;
}

void addFreshness(Analysis &analysis, const Observation &observation, const Moment &moment, const Evidence &evidence)
{
    const bool isSearchSilent = !searchProblem(observation, moment).isEmpty();
    const int roleCount = static_cast<int>(observation.pipeline.roles.size());
    for (const Side side : bothSides) {
        if (analysis.replay) {
            analysis.freshness[side] = freshnessOfSide(side, *analysis.replay, moment, evidence);
        }
        conclude(analysis.freshness[side], moment, isSearchSilent,
                 side == Side::Primary ? whyNotMeasured(observation, moment, 0, 1)
                                       : whyNotMeasured(observation, moment, 1, roleCount));
    }
    analysis.freshnessByRole = freshnessOfRoles(observation, moment, evidence);
    for (int role = 0; role < roleCount; ++role) {
        conclude(analysis.freshnessByRole[role], moment, isSearchSilent,
                 whyNotMeasured(observation, moment, role, role + 1));
    }
    analysis.loss = lossOf(analysis, observation, moment, evidence);
}

} // namespace joinwatch
