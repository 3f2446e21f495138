#include "models/analysis/analysis.h"

#include "models/analysis/backlog.h"
#include "models/analysis/diagnosis.h"
#include "models/analysis/notes.h"
#include "models/analysis/rates.h"
#include "models/analysis/search_figures.h"
#include "models/analysis/table_figures.h"
#include "models/analysis/verdict.h"
#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// Only what passes the two TPS limits reaches the engine.
std::vector<qint64> engineBytes(const Observation &observation, TimeRange range, const Backlog &backlog,
                                double documentBytes)
{
    const Limits limits = observation.pipeline.limits.at(range.to);
    const std::vector<qint64> primary = observation.timeline.values({Metric::Rows, Series::primaryTable}, range);
    std::vector<qint64> bytes = observation.timeline.values({Metric::Triggered}, range);
    const bool isDraining = backlog.heldBy == LimitKind::Triggered && backlog.began;
    for (std::size_t second = 0; second < bytes.size(); ++second) {
        auto rows = static_cast<double>(primary[second]);
        auto triggered = static_cast<double>(bytes[second]);
        if (limits.enforced) {
            const bool isThrottled = isDraining && range.from + Seconds(second) >= *backlog.began;
            rows = std::min(rows, limits.combinedTps);
            triggered = isThrottled ? limits.triggeredTps : std::min(triggered, limits.triggeredTps);
        }
        bytes[second] = static_cast<qint64>((rows + triggered) * documentBytes);
    }
    return bytes;
}

void addRates(Analysis &analysis, const Observation &observation, const Moment &moment)
{
    const Timeline &timeline = observation.timeline;
    const TimeRange range = moment.counted;
    const TimeRange latest = moment.isFresh ? judgedSeconds(moment) : TimeRange();
    const auto countsOf = [&timeline](Metric metric) {
        return [&timeline, metric](TimeRange seconds) {
            return timeline.values({metric}, seconds);
        };
    };
    const auto judge = [&](RateFigure &figure, const auto &countsIn, Basis basis, Basis rangeBasis) {
        const LimitedSeries series{figure.kind, figure.limit, range.from, countsIn(range)};
        figure = judgeRate(series, countsIn(latest), observation, moment);
        figure.basis = basis;
        figure.rangeBasis = std::max(basis, rangeBasis);
        if (figure.timeOverLimit > Seconds()) {
            std::ranges::copy(findBreaches(series), std::back_inserter(analysis.breaches));
        }
    };
    // From the binlog, rows and bytes are exact even while N is an estimate.
    const bool fromCounters = analysis.method == Method::Counters;
    const Basis ofRows = fromCounters || !moment.problem.isEmpty() ? Basis::Estimated : Basis::Measured;
    const Basis ofFanout = std::max(ofRows, basisOf(observation, moment.last(judgingPeriod)));
    const bool missesRows = std::ranges::any_of(
        timeline.coverage().spans(range), [](const Coverage &span) { return span.quality == Quality::Incomplete; });
    const Basis ofAllRows = missesRows ? Basis::Estimated : Basis::Measured;
    judge(analysis.combined, countsOf(Metric::Rows), ofRows, ofAllRows);
    judge(analysis.triggered, countsOf(Metric::Triggered), ofFanout, analysis.basis);
    // A guess raises no alarm by itself. The backlog says whether it could matter.
    const LimitedSeries none{LimitKind::Triggered, analysis.triggered.limit};
    if (judgeRate(none, triggeredIn(timeline, latest, Asked::End::Low), observation, moment).status
        != analysis.triggered.status) {
        analysis.triggered.status = Status::Unknown;
    }
    if (!fromCounters) {
        judge(analysis.sourceVolume, countsOf(Metric::BinlogBytes), ofRows, ofAllRows);
    }
    if (const std::optional<double> documentBytes = bytesPerDocument(observation)) {
        judge(
            analysis.engineVolume,
            [&](TimeRange seconds) { return engineBytes(observation, seconds, analysis.backlog, *documentBytes); },
            Basis::Estimated, Basis::Estimated);
    }
    std::ranges::stable_sort(analysis.breaches, {}, [](const Breach &breach) { return breach.range.from; });
}

Status statusOf(const Observation &observation, const Moment &moment, const Analysis &analysis)
{
    const bool isBlind =
        !moment.problem.isEmpty() || !searchProblem(observation, moment).isEmpty() || !analysis.backlog.doubt.isEmpty();
    Status status = isBlind ? Status::Unknown : Status::Ok;
    // A figure that cannot be had, such as bytes from counters, does not make the rest unknown.
    for (const Status figure :
         {analysis.combined.status, analysis.triggered.status, analysis.fanout.status, analysis.sourceVolume.status,
          analysis.engineVolume.status, analysis.backlog.status, analysis.loss.status}) {
        if (figure != Status::Unknown) {
            status = std::max(status, figure);
        }
    }
    if (analysis.delivery.throttledPerSecond.value_or(0) > 0 || analysis.backlog.hasJustCleared) {
        status = std::max(status, Status::Warning);
    }
    if (awaitsTheProbe(observation, moment)) {
        status = std::max(status, Status::Unknown);
    }
    return analysis.delivery.refusal.isEmpty() ? status : Status::Critical;
}

} // namespace

Analysis analyse(const Observation &observation, TimeRange range, PreciseTime now, const QTimeZone &zone,
                 Masking masking)
{
    const Moment moment = momentOf(observation, range, now);
    const Limits &limits = moment.limits;

    Analysis analysis;
    analysis.range = moment.counted;
    analysis.judgedAt = moment.counted.to;
    analysis.hasData = !moment.seen.isEmpty();
    analysis.method = observation.mysql.method;
    analysis.basis = basisOf(observation, moment.counted);
    analysis.problem = moment.problem;
    analysis.limits = limits;
    analysis.refreshInterval = moment.refreshInterval;
    analysis.combined = {.kind = LimitKind::Combined, .limit = limits.combinedTps};
    analysis.triggered = {.kind = LimitKind::Triggered, .limit = limits.triggeredTps};
    analysis.sourceVolume = {.kind = LimitKind::SourceBytes, .limit = limits.sourceBytesPerSecond};
    analysis.engineVolume = {
        .kind = LimitKind::EngineBytes, .limit = limits.engineBytesPerSecond, .basis = Basis::Estimated};

    analysis.totals = observation.timeline.counts(Series::allTables, moment.counted);
    analysis.joins = joinFigures(observation);
    analysis.fanout = fanoutFigure(observation, moment, analysis.joins);
    analysis.delivery = deliveryOf(observation, moment);
    analysis.capacity = assumedCapacity(observation, limits);
    Evidence evidence;
    if (analysis.hasData) {
        ReplayInput input = replayInputOf(observation, moment, modelOf(observation, analysis.capacity));
        addBacklog(analysis, observation, moment, input);
        evidence = std::move(input.evidence);
        addRates(analysis, observation, moment);
    }
    addFreshness(analysis, observation, moment, evidence);
    analysis.tables = tableFigures(observation, moment, analysis);

    const Completeness completeness = completenessOf(observation, moment, analysis, zone);
    analysis.complete = completeness.complete;
    analysis.notes = completeness.notes;
    analysis.status = statusOf(observation, moment, analysis);
    analysis.verdict = diagnose(observation, moment, analysis);
    wordVerdict(analysis, observation, moment, zone, masking);
    return analysis;
}

Analysis analyseAsPast(const Observation &observation, TimeRange range, const QTimeZone &zone, Masking masking)
{
    return analyse(observation, range, longAfter(range), zone, masking);
}

KeyMask keyMaskFor(const Analysis &analysis)
{
    KeyMask mask;
    if (const std::optional<Suspect> &suspect = analysis.verdict.suspect; suspect && suspect->key) {
        mask(suspect->table, suspect->key->key);
    }
    return mask;
}

AuthorMask authorMaskFor(const Analysis &analysis, Masking masking)
{
    AuthorMask mask(masking);
    if (const std::optional<Suspect> &suspect = analysis.verdict.suspect) {
        mask(suspect->author());
    }
    return mask;
}

Culprits culpritsOf(const Observation &observation, const Analysis &analysis, int count, Masking masking)
{
    Culprits culprits{observation.timeline.largestTransactions(analysis.range, count),
                      observation.timeline.hotKeys(analysis.range, count), authorMaskFor(analysis, masking),
                      keyMaskFor(analysis)};
    if (masking == Masking::Masked) {
        for (Transaction &transaction : culprits.transactions) {
            transaction.statement = maskSql(transaction.statement);
            transaction.author = culprits.authors(transaction.author);
        }
        for (KeyLoad &load : culprits.keys) {
            load.key = culprits.keyMask(load.table, load.key);
        }
    }
    return culprits;
}

std::vector<Event> eventsOf(const Observation &observation, const Analysis &analysis)
{
    // A lost connection is reported in the seconds just after the last that was covered.
    const bool reachesTheEnd = analysis.range.to >= observation.timeline.extent().to;
    std::vector<Event> events = observation.timeline.events(
        {analysis.range.from, analysis.range.to + (reachesTheEnd ? judgingPeriod : Seconds())});
    for (const Breach &breach : analysis.breaches) {
        events.push_back({breach.range.from, EventKind::Breach, describe(breach)});
    }
    std::ranges::stable_sort(events, {}, &Event::time);
    return events;
}

QString describe(const Breach &breach)
{
    return Text::tr("%1 above the limit of %2 for %3, peak %4. %5")
        .arg(labelOf(breach.kind), formatAgainst(breach.kind, breach.limit), formatDuration(breach.range.length()),
             formatAgainst(breach.kind, breach.peak.value), effectOf(breach.kind));
}

} // namespace joinwatch
