#include "models/incidents/incidents.h"

#include "models/analysis/moment.h"
#include "models/analysis/replay.h"
#include "models/core/format.h"
#include "models/core/text.h"

#include <map>
#include <tuple>

namespace joinwatch {

/// By the telling moment and the depth then, which changes if counts are corrected.
struct IncidentCauses : std::map<std::pair<Time, double>, Incident>
{
};

namespace {

class PeriodFinder
{
public:
    PeriodFinder(const Replay *replay, DelayThresholds thresholds)
        : m_replay(replay)
        , m_lateAfter(thresholds.late.count())
        , m_criticalAfter(thresholds.critical.count())
    {}

    void take(Time time)
    {
        const BacklogPoint &point = *m_replay->at(time);
        const float delay = std::max(point.longestDelay(), 0.0F);
        const float age = std::max(delay, point.lostFor);
        if (age <= m_lateAfter) {
            if (!periods.empty() && periods.back().range.to == time) {
                periods.back().end = point.isKnown ? StalePeriod::End::Recovered : StalePeriod::End::Unseen;
            }
            return;
        }
        const Time end = time + Seconds(1);
        if (const Time from = end - Seconds(qRound(age));
            periods.empty() || from > periods.back().range.to + judgingPeriod) {
            periods.push_back({.range = {from, from}});
            m_bestEvidence = {};
            m_measuredFor = {};
            m_lostLessLate = 0;
        }
        StalePeriod &period = periods.back();
        for (; period.range.to < end; period.range.to += Seconds(1)) {
            if (const double documents = documentsAt(period.range.to); documents > period.deepest.value) {
                period.deepest = {period.range.to, documents};
            }
        }
        period.end = StalePeriod::End::Ongoing;
        period.status = age > m_criticalAfter ? Status::Critical : period.status;
        if (delay > m_lateAfter && delay > period.worstDelay.value_or(Peak()).value) {
            period.worstDelay = Peak{time, delay};
            // A measurement trails the count of the same second a little.
            period.isDelayMeasured = point.measuredDelay.max() > delay - m_lateAfter;
        }
        // Hindsight dates a delay back to before anybody was measuring, and a diagnosis needs some seconds of that.
        m_measuredFor = point.measuredDelay.max() > m_lateAfter ? m_measuredFor + Seconds(1) : Seconds();
        const Strength evidence{std::min(m_measuredFor, judgingPeriod), age > m_criticalAfter, documentsAt(time)};
        if (!isRepair(point, time, delay) && evidence >= m_bestEvidence) {
            m_bestEvidence = evidence;
            period.tellingAt = end;
        }
    }

    std::vector<StalePeriod> periods;

private:
    using Strength = std::tuple<Seconds, bool, double>;

    /// A repair job looks like a sync that catches up, so for a moment the lost changes pass for late ones. The story
    /// that has held longer decides.
    bool isRepair(const BacklogPoint &point, Time time, float delay)
    {
        const bool isLate = m_measuredFor > Seconds();
        if (!isLate && point.lostFor > m_lateAfter) {
            ++m_lostLessLate;
            m_lastOnlyLost = time;
            return false;
        }
        m_lostLessLate -= isLate ? 1 : 0;
        return m_lostLessLate > 0 && FractionalSeconds(time - m_lastOnlyLost).count() + m_lateAfter < delay;
    }

    double documentsAt(Time time) const
    {
        const BacklogPoint *point = m_replay->at(time);
        return point != nullptr && point->isKnown ? point->documents.sum() : 0;
    }

    const Replay *m_replay;
    double m_lateAfter;
    double m_criticalAfter;
    Seconds m_measuredFor{};
    Strength m_bestEvidence;
    int m_lostLessLate = 0; ///< The period's seconds with only losses, less those with a measured delay.
    Time m_lastOnlyLost;
};

/// An author is found a moment after the transaction is read, and so maybe after its incident was explained.
void refreshAuthor(Incident &incident, const Timeline &timeline)
{
    if (!incident.suspect || !incident.suspect->transaction) {
        return;
    }
    Transaction &transaction = *incident.suspect->transaction;
    const std::optional<Transaction> now =
        timeline.largestTransactionByTable({transaction.time, transaction.time + Seconds(1)})[incident.suspect->table];
    if (now && now->position == transaction.position) {
        transaction.author = now->author;
    }
}

} // namespace

std::vector<StalePeriod> stalePeriodsOf(const Analysis &analysis)
{
    PeriodFinder finder(analysis.replay.get(), {analysis.limits, analysis.refreshInterval});
    const TimeRange range = analysis.replay ? overlap(analysis.range, analysis.replay->range) : TimeRange();
    for (Time time = range.from; time < range.to; time += Seconds(1)) {
        finder.take(time);
    }
    return std::move(finder.periods);
}

std::optional<StalePeriod> worstOf(const std::vector<StalePeriod> &periods)
{
    const auto worst = std::ranges::max_element(
        periods, {}, [](const StalePeriod &period) { return std::pair(period.status, period.range.length()); });
    return worst == periods.end() ? std::nullopt : std::optional(*worst);
}

Analysis analyseIncident(const Observation &observation, const StalePeriod &period, const QTimeZone &zone,
                         Masking masking)
{
    return analyseAsPast(observation, {period.range.from, period.tellingAt}, zone, masking);
}

QString describe(const StalePeriod &period, const QTimeZone &zone)
{
    const QString from = formatClock(period.range.from, zone);
    const QString to = formatClock(period.range.to, zone);
    const bool isOver = period.end == StalePeriod::End::Recovered;
    if (!period.worstDelay) {
        return Text::tr("From %1 until at least %2, search lacked changes that the sync had lost.").arg(from, to);
    }
    const QString delay = formatDuration(FractionalSeconds(period.worstDelay->value));
    return (isOver ? Text::tr("From %1 to %2, search was up to %3 behind (%4).")
                   : Text::tr("From %1 until at least %2, search was up to %3 behind (%4)."))
        .arg(from, to, delay, labelOf(period.isDelayMeasured ? Basis::Measured : Basis::Modelled));
}

Diagnosis diagnosisOfIncident(const Analysis &analysis)
{
    const Diagnosis diagnosis = analysis.verdict.diagnosis;
    const bool isNone =
        diagnosis == Diagnosis::Healthy || diagnosis == Diagnosis::NearLimit || diagnosis == Diagnosis::NoData;
    if (!isNone && diagnosis != Diagnosis::StaleForOtherReason) {
        return diagnosis;
    }
    // The queue of a stop can be deepest just after the sync has started again.
    return analysis.backlog.followsAStop() ? Diagnosis::SyncStopped : Diagnosis::StaleForOtherReason;
}

std::vector<Incident> incidentsOf(const Observation &observation, const Analysis &analysis)
{
    return incidentsOf(observation, analysis, stalePeriodsOf(analysis));
}

std::vector<Incident> incidentsOf(const Observation &observation, const Analysis &analysis,
                                  const std::vector<StalePeriod> &periods)
{
    // Earlier history can change a cause, so nothing is kept while it is being read.
    const std::shared_ptr<const IncidentCauses> known =
        observation.lookBack.running ? nullptr : observation.incidentCauses;
    IncidentCauses found;
    std::vector<Incident> incidents;
    for (const StalePeriod &period : std::span(periods).last(std::min(periods.size(), mostIncidents))) {
        const std::pair key(period.tellingAt, period.deepest.value);
        Incident &incident =
            incidents.emplace_back(Incident{period, diagnosisOfIncident(analysis), analysis.verdict.suspect});
        if (period.end == StalePeriod::End::Ongoing && incident.diagnosis == analysis.verdict.diagnosis) {
            continue;
        }
        if (known && known->contains(key)) {
            incident = {period, known->at(key).diagnosis, known->at(key).suspect};
            refreshAuthor(incident, observation.timeline);
        } else {
            const Analysis then = analyseIncident(observation, period);
            incident = {period, diagnosisOfIncident(then), then.verdict.suspect};
        }
        found.emplace(key, incident);
    }
    observation.incidentCauses =
        observation.lookBack.running ? nullptr : std::make_shared<const IncidentCauses>(std::move(found));
    return incidents;
}

QString labelOf(Diagnosis diagnosis)
{
    switch (diagnosis) {
    case Diagnosis::ThrottledByFanout:
        return Text::tr("Fan-out");
    case Diagnosis::OverCombinedLimit:
        return Text::tr("Combined limit");
    case Diagnosis::OverByteLimit:
        return Text::tr("Byte limit");
    case Diagnosis::SyncStopped:
        return Text::tr("Sync stopped");
    case Diagnosis::SyncTooSlow:
        return Text::tr("Sync too slow");
    case Diagnosis::ChangesLost:
        return Text::tr("Changes lost");
    default:
        return Text::tr("Not explained");
    }
}

} // namespace joinwatch
