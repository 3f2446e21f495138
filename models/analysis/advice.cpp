#include "models/analysis/advice.h"

#include "models/analysis/advice_text.h"
#include "models/analysis/steady_rate.h"
#include "models/core/text.h"

#include <cmath>

namespace joinwatch {
namespace {

using Obstacle = Advice::Obstacle;

constexpr FractionalSeconds raiseClearsWithin{600};
constexpr double raiseHeadroom = 1.2;
/// Smaller changes than these are not worth a ticket, and a lower cap would all but stop secondary sync.
constexpr double smallestRaise = 1.5;
constexpr double smallestUsefulRaise = 1.05;
constexpr double mildestForcedCap = 0.8;
constexpr double lowestCap = 0.05;

double roundedDown(double tps)
{
    const double step = tps >= 100 ? 10 : 1;
    return std::floor(tps / step + 1e-9) * step;
}

double roundedUp(double tps)
{
    const double step = tps >= 500 ? 100 : 1;
    return std::ceil(tps / step - 1e-9) * step;
}

bool isAtOrOverLimit(const RateFigure &rate)
{
    return rate.status == Status::Critical || rate.value.value_or(0) >= rate.limit;
}

/// How long the limit needs to work off what the breach left queued.
double secondsOfWork(const Breach &breach, const Backlog &backlog)
{
    // Bursts pile up, which only the model shows.
    const bool isModelled = breach.kind == LimitKind::Triggered || breach.kind == LimitKind::Combined;
    const bool holdsThePeak = isModelled && backlog.peak && breach.range.contains(backlog.peak->time);
    return std::max(breach.excess, holdsThePeak ? backlog.peak->value : 0) / breach.limit;
}

/// The end of the range or, when all is well by then, the worst moment before it.
Analysis analysisToActOn(const Observation &observation, const Analysis &analysis)
{
    if (analysis.status == Status::Critical || analysis.backlog.isLate() || analysis.loss.status != Status::Ok
        || isAtOrOverLimit(analysis.triggered) || analysis.breaches.empty()) {
        return analysis;
    }
    const Breach &worst = *std::ranges::max_element(
        analysis.breaches, {}, [&analysis](const Breach &breach) { return secondsOfWork(breach, analysis.backlog); });
    // A measured queue is known for one only some seconds after the breach that began it.
    const bool wasMeasured =
        !analysis.limits.enforced && analysis.backlog.peak && analysis.backlog.peak->time >= worst.range.from;
    const Time end =
        worst.range.to + (wasMeasured ? Seconds(static_cast<int>(2 * analysis.limits.delayWarningSeconds)) : Seconds());
    Analysis past = analyseAsPast(observation, {analysis.range.from, std::min(end, analysis.range.to)});
    // A repeat would meet the present limits.
    if (past.limits != analysis.limits) {
        past.limits = analysis.limits;
        past.capacity = analysis.capacity;
        past.tables = analysis.tables;
        if (worst.kind == LimitKind::Triggered || worst.kind == LimitKind::Combined) {
            (worst.kind == LimitKind::Triggered ? past.triggered : past.combined).status = Status::Critical;
        }
    }
    return past;
}

Side sideFurtherBehind(const Analysis &analysis)
{
    // Triggered writes wait wherever primary changes do, so a primary that is about as late is the side in trouble.
    const Backlog &backlog = analysis.backlog;
    const FractionalSeconds primary = std::max(backlog.delay.primary, backlog.wait.primary);
    const bool isAsLate = primary >= 0.9 * std::max(backlog.delay.secondary, backlog.wait.secondary);
    return isAsLate && primary.count() > analysis.limits.delayWarningSeconds ? Side::Primary : Side::Secondary;
}

/// The two numbers that a ticket can ask for, and whether each would help.
class Options
{
public:
    explicit Options(const Analysis &analysis)
        : m_analysis(analysis)
        , m_limit(analysis.limits.triggeredTps)
        , m_isEnforced(analysis.limits.enforced)
        , m_highestRaise(roundedDown(analysis.capacity.high - analysis.load.primary))
        , m_safeCap(roundedDown(analysis.capacity.low - analysis.load.primary))
    {}

    double raise() const
    {
        const double needed =
            m_analysis.load.triggered + m_analysis.backlog.queued.secondary / raiseClearsWithin.count();
        if (!hasRoomToRaise()) {
            return roundedUp(m_limit * raiseHeadroom);
        }
        return std::min(m_highestRaise, roundedUp(std::max(needed * raiseHeadroom, m_limit * smallestRaise)));
    }

    double cap() const
    {
        const double cap = m_safeCap < m_limit ? m_safeCap : roundedDown(m_limit * mildestForcedCap);
        return std::max(cap, roundedUp(lowestUsefulCap()));
    }

    Obstacle obstacleFor(Side prefer) const
    {
        switch (m_analysis.verdict.diagnosis) {
        case Diagnosis::SyncStopped:
            return Obstacle::SyncStopped;
        case Diagnosis::ChangesLost:
            return Obstacle::ChangesLost;
        case Diagnosis::SyncTooSlow:
        case Diagnosis::OverCombinedLimit:
        case Diagnosis::OverByteLimit:
        case Diagnosis::StaleForOtherReason:
            return Obstacle::NotFanout;
        default:
            break;
        }
        if (!m_analysis.hasData) {
            return Obstacle::NoData;
        }
        const bool isThrottled =
            m_analysis.verdict.diagnosis == Diagnosis::ThrottledByFanout || isAtOrOverLimit(m_analysis.triggered);
        if (!isThrottled && !m_analysis.problem.isEmpty()) {
            return Obstacle::NoData;
        }
        if (!isThrottled && isAtOrOverLimit(m_analysis.combined)) {
            return Obstacle::NotFanout;
        }
        if (m_analysis.verdict.diagnosis == Diagnosis::ThrottledByFanout && m_analysis.backlog.clearsSoon()) {
            return Obstacle::ClearsSoon;
        }
        if (!isThrottled && (prefer == Side::Secondary || m_analysis.load.triggered <= m_safeCap)) {
            return Obstacle::WithinLimits;
        }
        // The assumed capacity comes from Alibaba Cloud's limits, and says nothing of another sync.
        if (!m_isEnforced && m_analysis.capacity.origin == Capacity::Origin::Assumed) {
            return Obstacle::UnknownSpeed;
        }
        if (prefer == Side::Secondary) {
            return hasRoomToRaise() ? Obstacle::None : Obstacle::NoSpareCapacity;
        }
        // A limit that is not enforced protects nothing, however low it is.
        if (m_safeCap >= m_limit && m_isEnforced) {
            return Obstacle::PrimaryIsSafe;
        }
        return m_safeCap >= lowestUsefulCap() ? Obstacle::None : Obstacle::NoSpareCapacity;
    }

    std::optional<FractionalSeconds> clearsIn(double limit) const
    {
        const Load &load = m_analysis.load;
        const double spare = std::min(limit, m_analysis.capacity.high - load.primary) - load.triggered;
        return timeToDrain(m_analysis.backlog.queued.secondary, spare, m_analysis.jobs.triggered);
    }

private:
    double lowestUsefulCap() const { return std::min(m_limit, m_analysis.capacity.high) * lowestCap; }
    bool hasRoomToRaise() const { return m_highestRaise >= m_limit * smallestUsefulRaise; }

    const Analysis &m_analysis;
    double m_limit;
    bool m_isEnforced;
    double m_highestRaise;
    double m_safeCap;
};

/// The option that the DBA's choice implies, if any.
std::optional<TicketOption> chosenOption(const Choice &choice, double limit)
{
    if (choice.option || !choice.triggeredTps || *choice.triggeredTps == limit) {
        return choice.option;
    }
    return *choice.triggeredTps > limit ? TicketOption::Raise : TicketOption::Cap;
}

} // namespace

std::vector<Remedy> remediesFor(const Analysis &analysis, Aim aim)
{
    using Kind = Remedy::Kind;
    const Diagnosis diagnosis = analysis.verdict.diagnosis;
    const std::optional<Suspect> &suspect = analysis.verdict.suspect;
    if (diagnosis == Diagnosis::SyncStopped || diagnosis == Diagnosis::ChangesLost
        || diagnosis == Diagnosis::StaleForOtherReason) {
        return {{Kind::CheckSync}};
    }
    std::vector<Remedy> remedies;
    if (suspect) {
        const TableFigures &table = analysis.table(suspect->table);
        // Fixing what has happened once, and is over, clears nothing.
        const bool canHelp = aim == Aim::PreventARepeat || !analysis.backlog.clearsIn || analysis.backlog.willRecur;
        constexpr double worthwhileShare = 0.2;
        if (canHelp && suspect->avoidableShare >= worthwhileShare) {
            remedies.push_back({Kind::SkipUnsyncedUpdates, table.name, suspect->avoidableShare});
        }
        if (canHelp && suspect->key && suspect->key->changes > 1) {
            remedies.push_back(
                {Kind::CalmHotKey, table.name,
                 static_cast<double>(suspect->key->documents) / static_cast<double>(suspect->key->changes)});
        }
        std::ranges::stable_partition(remedies, &Remedy::isTheRealFix);
        if (table.safePace > 0 && !suspect->key) {
            remedies.push_back({Kind::PaceJob, table.name, *table.safePace});
        }
        const double fanout =
            static_cast<double>(suspect->documents) / static_cast<double>(std::max<qint64>(suspect->rows, 1));
        if (diagnosis == Diagnosis::ThrottledByFanout && fanout > analysis.fanout.limit) {
            remedies.push_back({Kind::FlattenJoin, table.name, fanout});
        }
    }
    if (analysis.backlog.heldBy == LimitKind::SourceBytes || isAtOrOverLimit(analysis.sourceVolume)) {
        remedies.push_back({Kind::MoveHotTables});
    }
    if (analysis.backlog.speed && !analysis.backlog.heldBy
        && (!analysis.backlog.clearsIn || diagnosis == Diagnosis::SyncTooSlow)) {
        remedies.push_back(
            {Kind::SpeedUpSync, {}, roundedUp(raiseHeadroom * (analysis.load.primary + analysis.load.triggered))});
    }
    return remedies;
}

Advice advise(const Observation &observation, const Analysis &analysis, const Choice &choice)
{
    const double limit = analysis.limits.triggeredTps;
    const Analysis basis = analysisToActOn(observation, analysis);
    const Options options(basis);
    const std::optional<TicketOption> chosen = chosenOption(choice, limit);

    Advice advice;
    advice.prefer = sideFurtherBehind(basis);
    if (chosen.value_or(TicketOption::None) != TicketOption::None) {
        advice.prefer = chosen == TicketOption::Cap ? Side::Primary : Side::Secondary;
    }
    advice.prefer = choice.prefer.value_or(advice.prefer);
    advice.obstacle = options.obstacleFor(advice.prefer);
    if (advice.obstacle == Obstacle::None) {
        advice.recommended = advice.prefer == Side::Primary ? TicketOption::Cap : TicketOption::Raise;
    }
    advice.option = chosen.value_or(advice.recommended);
    advice.basedOn = basis.judgedAt;
    advice.load = basis.load;
    advice.suspect = basis.verdict.suspect;
    advice.capacity = basis.capacity;
    advice.backlog = basis.backlog.queued.secondary;
    advice.clearsInUnchanged =
        basis.backlog.documents && basis.limits == analysis.limits && basis.judgedAt == analysis.judgedAt
            ? basis.backlog.clearsIn
            : options.clearsIn(limit);
    advice.remedies = remediesFor(basis);

    if (advice.option != TicketOption::None) {
        const bool isRaise = advice.option == TicketOption::Raise;
        const double typed = choice.triggeredTps.value_or(limit);
        const bool fitsTheOption = isRaise ? typed > limit : typed < limit && typed > 0;
        const double computed = isRaise ? options.raise() : options.cap();
        advice.proposedTps = fitsTheOption ? typed : computed;
        // After the backlog has gone, a raise can only be for the next time.
        advice.temporary =
            isRaise && basis.judgedAt == analysis.judgedAt && advice.backlog >= 1 && advice.load.triggered < limit;
        advice.clearsIn = options.clearsIn(*advice.proposedTps);
        advice.mayDelayPrimary = advice.load.primary + *advice.proposedTps > basis.capacity.low;
    }
    advice.summary = summaryOf(advice, limit);
    advice.price = priceOf(advice);
    if (basis.judgedAt != analysis.judgedAt && advice.option != TicketOption::None) {
        advice.price = Text::tr("The breach is over; this is for a repeat of it. %1").arg(advice.price);
    }
    return advice;
}

QString idOf(TicketOption option)
{
    return QStringList{"none", "raise", "cap"}.at(static_cast<qsizetype>(option));
}

} // namespace joinwatch
