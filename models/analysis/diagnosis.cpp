#include "models/analysis/diagnosis.h"

#include "models/analysis/replay.h"
#include "models/analysis/steady_rate.h"

namespace joinwatch {
namespace {

/// What each table asked for since the queue began, beyond what it usually does.
class Surge
{
public:
    Surge(const Observation &observation, const Moment &moment, TimeRange trouble)
        : m_timeline(observation.timeline)
        , m_trouble(trouble)
        , m_before{std::max(moment.historyStart, trouble.from - std::chrono::minutes(30)), trouble.from}
    {
        if (m_before.length() < judgingPeriod) {
            m_before = trouble;
        }
    }

    double usual(Series series) const { return usualRate(m_timeline, series, m_before); }
    double length() const { return static_cast<double>(m_trouble.length().count()); }
    double excess(Series series) const
    {
        return static_cast<double>(m_timeline.sum(series, m_trouble)) - usual(series) * length();
    }

    /// The table that added most of a metric, and the transaction or key that did if it was mostly one.
    Suspect suspect(Metric metric) const
    {
        // Where all of the history is trouble, nothing is usual.
        const auto added = [&](int table) {
            const auto all = static_cast<double>(m_timeline.sum({metric, table}, m_trouble));
            // A table that asked for nothing is not to blame, even where the others asked for less than usual.
            return all == 0                ? -std::numeric_limits<double>::infinity()
                   : m_before == m_trouble ? all
                                           : excess({metric, table});
        };
        Suspect suspect{.since = m_trouble.from};
        for (int table = 1; table < m_timeline.tableCount(); ++table) {
            suspect.table =
                added(table) > added(suspect.table) || (metric == Metric::Triggered && table == 1 && added(0) <= 0)
                    ? table
                    : suspect.table;
        }
        const TableCounts counts = m_timeline.counts(suspect.table, m_trouble);
        suspect.documents = counts.triggered + (suspect.table == Series::primaryTable ? counts.rows() : 0);
        suspect.rows = counts.rows();
        suspect.avoidableShare =
            static_cast<double>(counts.avoidable) / static_cast<double>(std::max<qint64>(suspect.documents, 1));
        const double half = std::max(added(suspect.table), 2.0) / 2;

        // A key's load is dated by the minute.
        constexpr int keysWeighed = 5;
        for (const KeyLoad &load : m_timeline.hotKeys({minuteOf(m_trouble.from), m_trouble.to}, keysWeighed)) {
            if (metric == Metric::Triggered && !suspect.key && load.table == suspect.table
                && static_cast<double>(load.documents) >= half) {
                suspect.key = load;
            }
        }
        if (suspect.key) {
            suspect.rows = std::min(suspect.rows, suspect.key->changes);
            suspect.documents = std::min(suspect.documents, suspect.key->documents);
        }
        if (const std::optional<Transaction> largest = m_timeline.largestTransactionByTable(m_trouble)[suspect.table]) {
            const auto part = std::ranges::find(largest->parts, suspect.table, &Transaction::Part::table);
            const bool isOneOfMany = suspect.key && suspect.key->changes > 1 && part->rows == 1;
            if (static_cast<double>(metric == Metric::Triggered ? part->documents : part->rows) >= half
                && !isOneOfMany) {
                suspect.transaction = largest;
                suspect.rows = part->rows;
                suspect.documents = part->documents;
            }
        }
        return suspect;
    }

private:
    const Timeline &m_timeline;
    TimeRange m_trouble;
    TimeRange m_before;
};

Verdict blameLimit(LimitKind limit, const Surge &surge)
{
    if (limit == LimitKind::Triggered) {
        return {.diagnosis = Diagnosis::ThrottledByFanout, .suspect = surge.suspect(Metric::Triggered)};
    }
    if (limit == LimitKind::Combined) {
        return {.diagnosis = Diagnosis::OverCombinedLimit, .suspect = surge.suspect(Metric::Rows)};
    }
    return {.diagnosis = Diagnosis::OverByteLimit};
}

/// A queue that no limit holds is what was asked beyond the usual, plus what the sync falls short of the usual.
/// The larger part gets the blame.
Verdict blameQueue(const Analysis &analysis, const Surge &surge, TimeRange trouble)
{
    const Backlog &backlog = analysis.backlog;
    const Series primaryRows{Metric::Rows, Series::primaryTable};
    const double speed = backlog.speed.value_or(analysis.capacity.high);
    const double shortfall = (surge.usual({Metric::Demand}) - speed) * surge.length();
    const Suspect ofFanout = surge.suspect(Metric::Triggered);
    const bool standsOut = ofFanout.transaction || (ofFanout.key && ofFanout.key->changes > 1);
    const double triggered =
        std::max(surge.excess({Metric::Triggered}), standsOut ? static_cast<double>(ofFanout.documents) : 0);
    const double primary = surge.excess(primaryRows);

    // Ordinary load is uneven, and a queue begins where it is heavy, so it takes a clear surge.
    const double surged = std::max(triggered, primary);
    // What the sync would have done had it not stopped is no surge either.
    const Seconds stopped = overlap(backlog.lastStop.value_or(TimeRange()), trouble).length();
    const BacklogPoint *deepest = analysis.replay->deepestIn(trouble);
    if (surged > 3 * shortfall && (deepest == nullptr || 2 * surged >= deepest->documents.sum())
        && surged > speed * static_cast<double>(1 + stopped.count())) {
        if (triggered >= primary) {
            return {.diagnosis = Diagnosis::ThrottledByFanout, .suspect = ofFanout};
        }
        const bool brokeTheLimit = analysis.limits.enforced && speed > 0.8 * analysis.limits.combinedTps;
        return {.diagnosis = brokeTheLimit ? Diagnosis::OverCombinedLimit : Diagnosis::SyncTooSlow,
                .suspect = surge.suspect(Metric::Rows)};
    }
    const bool isCrowdedByFanout =
        !backlog.speed && analysis.load.primary < speed && analysis.load.primary + analysis.load.triggered > speed;
    if (isCrowdedByFanout) {
        return {.diagnosis = Diagnosis::ThrottledByFanout, .suspect = ofFanout};
    }
    const bool fallsShort = speed > 0 && (speed < 1.25 * surge.usual({Metric::Demand}) || !backlog.clearsIn)
                            && (backlog.speed || analysis.limits.capacityTps);
    return {.diagnosis = fallsShort ? Diagnosis::SyncTooSlow : Diagnosis::StaleForOtherReason};
}

} // namespace

const RateFigure *worstRate(const Analysis &analysis, Status status)
{
    const RateFigure *worst = nullptr;
    for (const RateFigure *rate : analysis.rates()) {
        if (rate->status == status && (worst == nullptr || *rate->value / rate->limit > *worst->value / worst->limit)) {
            worst = rate;
        }
    }
    return worst;
}

Verdict diagnose(const Observation &observation, const Moment &moment, const Analysis &analysis)
{
    const Backlog &backlog = analysis.backlog;
    const RateFigure *breached = worstRate(analysis, Status::Critical);
    if (analysis.status == Status::Ok || analysis.status == Status::Unknown) {
        return {.diagnosis = analysis.status == Status::Ok ? Diagnosis::Healthy : Diagnosis::NoData};
    }
    if (!analysis.delivery.refusal.isEmpty() || (backlog.stoppedSince && backlog.isLate())) {
        return {.diagnosis = Diagnosis::SyncStopped};
    }
    // A queue that is about to be gone matters less than changes that will never come.
    const Status ofQueue = breached != nullptr ? Status::Critical : backlog.isLate() ? backlog.status : Status::Ok;
    if (analysis.loss.status > ofQueue || (analysis.loss.isTotal && analysis.loss.status == ofQueue)) {
        if (analysis.loss.roles.empty()) {
            return {.diagnosis = Diagnosis::ChangesLost};
        }
        return {.diagnosis = Diagnosis::ChangesLost,
                .suspect = Suspect{observation.pipeline.tableOf(analysis.loss.roles.front()),
                                   analysis.loss.since.value_or(moment.historyStart)}};
    }
    if (ofQueue == Status::Ok) {
        return {.diagnosis = Diagnosis::NearLimit};
    }

    // A breach counts for ten seconds and eases for ten more.
    const Time end = moment.counted.to;
    const Time began = backlog.began && (backlog.isLate() || backlog.heldBy) ? *backlog.began : end - 2 * judgingPeriod;
    const TimeRange trouble{std::max(moment.historyStart, began), end};
    const Surge surge(observation, moment, trouble);
    if (backlog.heldBy || (breached != nullptr && !backlog.speed)) {
        return blameLimit(backlog.heldBy ? *backlog.heldBy : breached->kind, surge);
    }
    const bool isExplained = backlog.awaitsStep || (backlog.inherited && backlog.clearsIn);
    const Verdict verdict =
        isExplained ? Verdict{Diagnosis::StaleForOtherReason} : blameQueue(analysis, surge, trouble);
    return verdict.diagnosis == Diagnosis::StaleForOtherReason && breached != nullptr
               ? blameLimit(breached->kind, surge)
               : verdict;
}

} // namespace joinwatch
