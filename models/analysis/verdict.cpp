#include "models/analysis/verdict.h"

#include "models/analysis/backlog.h"
#include "models/analysis/cause.h"
#include "models/analysis/diagnosis.h"
#include "models/analysis/rates.h"
#include "models/analysis/search_figures.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// Puts an analysis into words.
class Narrator
{
public:
    Narrator(const Observation &observation, const Moment &moment, const Analysis &analysis, const QTimeZone &zone)
        : m_observation(observation)
        , m_moment(moment)
        , m_analysis(analysis)
        , m_zone(zone)
    {}

    Verdict verdict() const
    {
        switch (m_analysis.status) {
        case Status::Critical: {
            Verdict verdict = m_analysis.delivery.stopped ? stopped() : behind();
            verdict.detail = joinSentences({verdict.detail, m_moment.problem});
            return verdict;
        }
        case Status::Unknown:
            return unknown();
        case Status::Warning:
            return nearLimit();
        case Status::Ok:
            break;
        }
        return healthy();
    }

private:
    static QString sentenceOn(const RateFigure &rate)
    {
        const QString value = formatAgainst(rate.kind, *rate.value);
        const QString limit = formatAgainst(rate.kind, rate.limit);
        if (*rate.value > rate.limit) {
            return Text::tr("%1: %2, above the limit of %3.").arg(labelOf(rate.kind), value, limit);
        }
        if (rate.status == Status::Critical || *rate.value < warningShare * rate.limit) {
            return Text::tr("%1: back down to %2 against the limit of %3, but only for a few seconds so far.")
                .arg(labelOf(rate.kind), value, limit);
        }
        return Text::tr("%1: %2, close to the limit of %3.").arg(labelOf(rate.kind), value, limit);
    }

    /// How far behind search is and until when. Empty when nothing is late yet.
    QString lateness() const
    {
        const Backlog &backlog = m_analysis.backlog;
        const bool isQueued = backlog.status == Status::Critical;
        const bool isPrimary =
            isPrimaryAsLate(delayOf(m_analysis, Side::Primary), delayOf(m_analysis, Side::Secondary));
        const bool willBePrimary = backlog.primaryWait >= backlog.secondaryWait;
        const bool isBehind = longestDelay(m_analysis) > onTimeDelay;
        if (!isBehind && !isQueued) {
            return {};
        }
        const QString subject =
            (isBehind ? isPrimary : willBePrimary) ? m_observation.pipeline.primary().table : Text::tr("joined tables");
        const QString delay = formatDuration(isBehind ? delayOf(m_analysis, isPrimary ? Side::Primary : Side::Secondary)
                                                      : std::max(backlog.primaryWait, backlog.secondaryWait));
        if (!isQueued || backlog.exceedsModel() || !m_moment.problem.isEmpty()) {
            return (isBehind ? Text::tr("Changes to %1 are at least %2 behind.")
                             : Text::tr("Changes to %1 will wait at least %2."))
                .arg(subject, delay);
        }
        if (!backlog.clearsIn) {
            return (isBehind ? Text::tr("Changes to %1 are %2 behind, and will not catch up at this load.")
                             : Text::tr("Changes to %1 will wait about %2, and will not catch up at this load."))
                .arg(subject, delay);
        }
        return (isBehind ? Text::tr("Changes to %1 are %2 behind, and should catch up in about %3.")
                         : Text::tr("Changes to %1 will wait about %2, and should catch up in about %3."))
            .arg(subject, delay, formatDuration(*backlog.clearsIn));
    }

    QString primaryState() const
    {
        const QString &table = m_observation.pipeline.primary().table;
        const FractionalSeconds delay = delayOf(m_analysis, Side::Primary);
        if (delay > onTimeDelay) {
            const bool isInHeadline = isPrimaryAsLate(delay, delayOf(m_analysis, Side::Secondary));
            return isInHeadline ? QString()
                                : Text::tr("Changes to %1 are %2 behind.").arg(table, formatDuration(delay));
        }
        if (m_analysis.primaryFreshness.delay) {
            return Text::tr("Changes to %1 are on time.").arg(table);
        }
        const bool isModelled = m_analysis.backlog.documents && m_moment.problem.isEmpty()
                                && searchProblem(m_observation, m_moment).isEmpty();
        return isModelled ? Text::tr("Changes to %1 should be on time.").arg(table) : QString();
    }

    QString throttling() const
    {
        const double pushes = m_analysis.delivery.throttledPerSecond.value_or(0);
        return pushes > 0 ? Text::tr("Alibaba Cloud is throttling %1 pushes a second.").arg(formatNumber(pushes))
                          : QString();
    }

    QString measurementOverModel() const
    {
        if (m_analysis.backlog.isLeftByAStop) {
            const TimeRange stop = *m_analysis.delivery.lastStop;
            return Text::tr("Sync was stopped from %1 to %2, and has not caught up yet.")
                .arg(formatClock(stop.from, m_zone), formatClock(stop.to, m_zone));
        }
        if (m_analysis.backlog.inherited) {
            return Text::tr("Search shows a backlog that may date from before %1: read further back.")
                .arg(formatClock(m_analysis.backlog.since, m_zone));
        }
        return m_analysis.backlog.contradicted ? Text::tr("Search is measured to be further along than the model.")
                                               : QString();
    }

    Verdict stopped() const
    {
        return {Diagnosis::SyncStopped, Text::tr("Sync has stopped: search has written nothing for a minute or more."),
                Text::tr("MySQL keeps changing, so check the sync task. A ticket about TPS limits will not help.")};
    }

    Verdict behind() const
    {
        const std::optional<LimitKind> kind = limitToBlame(m_observation, m_moment, m_analysis);
        if (!kind && !m_moment.problem.isEmpty()) {
            return {Diagnosis::NoData, lateness(), Text::tr("Without data from MySQL, the cause is unknown.")};
        }
        if (!kind) {
            return {
                Diagnosis::StaleForOtherReason, lateness(),
                joinSentences(
                    {Text::tr("Fan-out since %1 does not explain it.").arg(formatClock(m_moment.historyStart, m_zone)),
                     measurementOverModel(), throttling()})};
        }
        const RateFigure *breached = worstRate(m_analysis, Status::Critical);
        const QString late = lateness();
        Verdict verdict{Diagnosis::OverByteLimit, late.isEmpty() ? sentenceOn(*breached) : late};
        QStringList detail;
        if (kind == LimitKind::Triggered || kind == LimitKind::Combined) {
            verdict.diagnosis =
                kind == LimitKind::Triggered ? Diagnosis::ThrottledByFanout : Diagnosis::OverCombinedLimit;
            const TimeRange trouble = troubleRange(m_moment, m_analysis);
            const Blamed cause = causeOf(m_observation, *kind, trouble, m_zone);
            verdict.suspect = Suspect{cause.table, trouble.from};
            detail.append(cause.sentence);
        } else if (!late.isEmpty()) {
            const RateFigure &bytes =
                kind == LimitKind::SourceBytes ? m_analysis.sourceVolume : m_analysis.engineVolume;
            detail.append(
                Text::tr("%1 went above the limit of %2.").arg(labelOf(*kind), formatAgainst(*kind, bytes.limit)));
        }
        const bool isPrimaryLate = delayOf(m_analysis, Side::Primary) > onTimeDelay;
        if (kind == LimitKind::Triggered && (breached == nullptr || isPrimaryLate)) {
            detail.append(primaryState());
        }
        if (kind != LimitKind::Triggered || breached != nullptr) {
            detail.append(effectOf(*kind));
        }
        verdict.detail = joinSentences(detail + QStringList{measurementOverModel(), throttling()});
        return verdict;
    }

    Verdict unknown() const
    {
        if (!m_moment.problem.isEmpty()) {
            return {Diagnosis::NoData, Text::tr("No data: changes in MySQL cannot be counted."), m_moment.problem};
        }
        if (searchProblem(m_observation, m_moment).isEmpty()) {
            const bool isReading = m_observation.lookBack.running && m_observation.mysql.link != Link::Ended;
            return {Diagnosis::NoData,
                    isReading
                        ? Text::tr("Reading the history: whether writes are queued is not known yet.")
                        : Text::tr("Part of the history was not read, so whether writes are queued is not known."),
                    Text::tr("Rates in MySQL are within the limits.")};
        }
        const bool isNearLimit =
            worstRate(m_analysis, Status::Warning) != nullptr || m_analysis.fanout.status == Status::Warning;
        return {
            Diagnosis::NoData, Text::tr("No data from search, so its state is unknown."),
            joinSentences({searchProblem(m_observation, m_moment),
                           isNearLimit ? nearLimit().headline : Text::tr("Rates in MySQL are within the limits.")})};
    }

    Verdict nearLimit() const
    {
        if (const RateFigure *rate = worstRate(m_analysis, Status::Warning)) {
            const QString effect = m_observation.pipeline.limits.enforced
                                       ? Text::tr("Above it: %1").arg(effectOf(rate->kind))
                                       : Text::tr("This sync is not known to throttle. On Alibaba Cloud, above it: %1")
                                             .arg(effectOf(rate->kind));
            return {Diagnosis::NearLimit, sentenceOn(*rate),
                    joinSentences({effect, measurementOverModel(), throttling()})};
        }
        if (m_analysis.fanout.status == Status::Warning) {
            return {Diagnosis::NearLimit,
                    Text::tr("In the last minute each secondary change rewrote %1 documents, above the advised %2.")
                        .arg(formatNumber(*m_analysis.fanout.value), formatNumber(m_analysis.fanout.limit)),
                    joinSentences({effectOf(LimitKind::Fanout), measurementOverModel(), throttling()})};
        }
        return {Diagnosis::NearLimit, throttling(), Text::tr("Rates in MySQL are within the limits.")};
    }

    /// What keeps search from being called up to date. Empty when a change has arrived on every side.
    QString freshnessInDoubt() const
    {
        if (const qint64 updates = m_analysis.delivery.unansweredUpdates; updates > 0) {
            return Text::tr("Search has written nothing since %1 updates of %2: either they changed no synced column, "
                            "or sync has stopped.")
                .arg(formatExact(static_cast<double>(updates)), m_observation.pipeline.primary().table);
        }
        if (!m_analysis.primaryFreshness.delay && !m_analysis.secondaryFreshness.delay) {
            return Text::tr("Freshness in search is not measured.");
        }
        const auto doubtAbout = [](const Freshness &freshness, const QString &subject) {
            if (!freshness.delay) {
                return Text::tr("The freshness of changes to %1 is not measured.").arg(subject);
            }
            return freshness.atLeast ? Text::tr("A change to %1 has not shown in search yet.").arg(subject) : QString();
        };
        QStringList doubts{doubtAbout(m_analysis.primaryFreshness, m_observation.pipeline.primary().table)};
        if (!m_analysis.joins.empty()) {
            doubts.append(doubtAbout(m_analysis.secondaryFreshness, Text::tr("joined tables")));
        }
        return joinSentences(doubts);
    }

    Verdict healthy() const
    {
        const QString doubt = freshnessInDoubt();
        QString headline = Text::tr("All rates are within their limits.");
        if (longestDelay(m_analysis) > onTimeDelay) {
            headline = Text::tr("All rates are within their limits, but search is %1 behind.")
                           .arg(formatDuration(longestDelay(m_analysis)));
        } else if (m_analysis.backlog.exceedsModel()) {
            headline = Text::tr("All rates are within their limits, but search is writing more than they explain.");
        } else if (doubt.isEmpty()) {
            headline = Text::tr("All rates are within their limits, and search is up to date.");
        }
        QStringList detail{measurementOverModel()};
        if (m_analysis.triggered.basis == Basis::Estimated) {
            detail.append(Text::tr("The rates are estimates."));
        }
        if (!m_analysis.breaches.empty()) {
            const Breach &last = m_analysis.breaches.back();
            detail.append(Text::tr("The last breach began at %1: %2, peak %3.")
                              .arg(formatClock(last.range.from, m_zone), labelOf(last.kind),
                                   formatAgainst(last.kind, last.peak.value)));
        }
        detail.append(doubt);
        return {Diagnosis::Healthy, headline, joinSentences(detail)};
    }

    const Observation &m_observation;
    const Moment &m_moment;
    const Analysis &m_analysis;
    const QTimeZone &m_zone;
};

} // namespace

Verdict verdictOf(const Observation &observation, const Moment &moment, const Analysis &analysis, const QTimeZone &zone)
{
    return Narrator(observation, moment, analysis, zone).verdict();
}

} // namespace joinwatch
