#include "models/analysis/advice.h"

#include "models/analysis/advice_text.h"
#include "models/analysis/backlog.h"
#include "models/analysis/delay_model.h"
#include "models/analysis/table_figures.h"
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
    if (analysis.status == Status::Critical || isAtOrOverLimit(analysis.triggered) || analysis.breaches.empty()) {
        return analysis;
    }
    const Breach &worst = *std::ranges::max_element(
        analysis.breaches, {}, [&analysis](const Breach &breach) { return secondsOfWork(breach, analysis.backlog); });
    Analysis past = analyseAsPast(observation, {analysis.range.from, std::min(worst.range.to, analysis.range.to)});
    // A repeat would meet the present limits.
    if (past.limits != analysis.limits) {
        past.limits = analysis.limits;
        past.capacity = analysis.capacity;
        if (worst.kind == LimitKind::Triggered || worst.kind == LimitKind::Combined) {
            (worst.kind == LimitKind::Triggered ? past.triggered : past.combined).status = Status::Critical;
        }
    }
    return past;
}

Side sideFurtherBehind(const Analysis &analysis)
{
    const FractionalSeconds primary = std::max(delayOf(analysis, Side::Primary), analysis.backlog.primaryWait);
    const FractionalSeconds secondary = std::max(delayOf(analysis, Side::Secondary), analysis.backlog.secondaryWait);
    return isPrimaryAsLate(primary, secondary) ? Side::Primary : Side::Secondary;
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
            m_analysis.load.triggered + m_analysis.backlog.secondaryDocuments / raiseClearsWithin.count();
        if (!hasRoomToRaise()) {
            return roundedUp(m_limit * raiseHeadroom);
        }
        return std::min(m_highestRaise, roundedUp(std::max(needed * raiseHeadroom, m_limit * smallestRaise)));
    }

    double cap() const
    {
        const double cap = m_safeCap < m_limit ? m_safeCap : roundedDown(m_limit * mildestForcedCap);
        return std::max(cap, roundedUp(m_limit * lowestCap));
    }

    Obstacle obstacleFor(Side prefer) const
    {
        switch (m_analysis.verdict.diagnosis) {
        case Diagnosis::SyncStopped:
            return Obstacle::SyncStopped;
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
        if (prefer == Side::Secondary) {
            if (!isThrottled) {
                return Obstacle::WithinLimits;
            }
            return hasRoomToRaise() ? Obstacle::None : Obstacle::NoSpareCapacity;
        }
        if (!isThrottled && m_analysis.load.triggered <= m_safeCap) {
            return Obstacle::WithinLimits;
        }
        // A limit that is not enforced protects nothing, however low it is.
        if (m_safeCap >= m_limit && m_isEnforced) {
            return Obstacle::PrimaryIsSafe;
        }
        return m_safeCap >= m_limit * lowestCap ? Obstacle::None : Obstacle::NoSpareCapacity;
    }

    std::optional<FractionalSeconds> clearsIn(double limit) const
    {
        const Load &load = m_analysis.load;
        const double spare = std::min(limit, m_analysis.capacity.high - load.primary) - load.triggered;
        return timeToDrain(m_analysis.backlog.secondaryDocuments, spare, m_analysis.jobs.triggered);
    }

private:
    bool hasRoomToRaise() const { return m_highestRaise >= m_limit * smallestUsefulRaise; }

    const Analysis &m_analysis;
    double m_limit;
    bool m_isEnforced;
    double m_highestRaise;
    double m_safeCap;
};

/// The one that the verdict blames, with its figures during the trouble: over a long range, calm load would outweigh
/// the job and dilute its N.
TableFigures tableToRelieve(const Observation &observation, const Analysis &analysis, bool isFanout)
{
    const std::optional<Suspect> &suspect = analysis.verdict.suspect;
    const TimeRange range{suspect ? suspect->since : analysis.range.from, analysis.range.to};
    Moment trouble = momentOf(observation, range, longAfter(range));
    trouble.limits = analysis.limits;
    const std::vector<TableFigures> tables = tableFigures(observation, trouble, analysis.joins);
    if (suspect) {
        return *std::ranges::find(tables, suspect->table, &TableFigures::table);
    }
    return *std::ranges::max_element(tables, {}, [isFanout](const TableFigures &table) {
        return isFanout ? table.counts.triggered : table.counts.rows();
    });
}

std::vector<Remedy> remediesFor(const Observation &observation, const Analysis &analysis, const Advice &advice)
{
    using Kind = Remedy::Kind;
    const Diagnosis diagnosis = analysis.verdict.diagnosis;
    if (diagnosis == Diagnosis::SyncStopped || diagnosis == Diagnosis::StaleForOtherReason) {
        return {{Kind::CheckSync}};
    }
    if (advice.obstacle == Obstacle::NoData || advice.obstacle == Obstacle::WithinLimits) {
        return {};
    }
    std::vector<Remedy> remedies;
    const bool isFanout = advice.obstacle != Obstacle::NotFanout;
    const TableFigures table = tableToRelieve(observation, analysis, isFanout);
    if (diagnosis != Diagnosis::OverByteLimit && table.safePace.value_or(0) > 0) {
        remedies.push_back({Kind::PaceJob, table.name, *table.safePace});
    }
    constexpr double worthwhileShare = 0.2;
    if (isFanout && table.avoidableShare.value_or(0) >= worthwhileShare) {
        remedies.push_back({Kind::SkipUnsyncedUpdates, table.name, *table.avoidableShare});
    }
    if (isFanout && table.weightedFanout.value_or(0) > analysis.fanout.limit) {
        remedies.push_back({Kind::FlattenJoin, table.name, *table.weightedFanout});
    }
    if (isAtOrOverLimit(analysis.sourceVolume)) {
        remedies.push_back({Kind::MoveHotTables});
    }
    return remedies;
}

TimeRange troubleOf(const Analysis &basis, TimeRange whole)
{
    if (const std::optional<Suspect> &suspect = basis.verdict.suspect) {
        return {suspect->since, basis.range.to};
    }
    const Diagnosis diagnosis = basis.verdict.diagnosis;
    return diagnosis == Diagnosis::SyncStopped || diagnosis == Diagnosis::StaleForOtherReason ? TimeRange() : whole;
}

/// The option that the DBA's choice implies, if any.
std::optional<TicketOption> chosenOption(const Choice &choice, double limit)
{
    if (choice.option || !choice.triggeredTps || *choice.triggeredTps == limit) {
        return choice.option;
    }
    return *choice.triggeredTps > limit ? TicketOption::Raise : TicketOption::Cap;
}

} // namespace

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
    advice.trouble = troubleOf(basis, analysis.range);
    advice.capacity = basis.capacity;
    advice.backlog = basis.backlog.secondaryDocuments;
    advice.clearsInUnchanged = options.clearsIn(limit);
    advice.remedies = remediesFor(observation, basis, advice);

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
