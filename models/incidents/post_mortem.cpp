#include "models/incidents/post_mortem.h"

#include "models/analysis/moment.h"
#include "models/core/format.h"
#include "models/ticket/ticket_template.h"

#include <map>

namespace joinwatch {
namespace {

class IncidentFacts
{
public:
    IncidentFacts(TicketFacts &facts, const TicketTemplate &wording, const QTimeZone &zone)
        : m_facts(facts)
        , m_wording(wording)
        , m_zone(zone)
    {}

    void addImpact(const StalePeriod &period, const Analysis &whole, const Analysis &telling, const Pipeline &pipeline)
    {
        m_facts.flag("incident");
        m_facts.flag(idOf(diagnosisOfIncident(telling)));
        m_facts.flag("recovered", period.end == StalePeriod::End::Recovered && period.worstDelay);
        set("day", formatDateTime(period.range.from, m_zone).section(u' ', 0, 0));
        set("zone", formatZone(period.range.from, m_zone));
        set("began", formatDateTime(period.range.from, m_zone));
        set("ended", formatDateTime(period.range.to, m_zone));
        set("length", m_wording.duration(period.range.length()));
        if (period.worstDelay) {
            set("worst_delay", m_wording.duration(FractionalSeconds(period.worstDelay->value)));
            set("delay_basis", m_wording.word(period.isDelayMeasured ? "measured" : "modelled"));
            set("deepest", period.deepest.value >= 1 ? formatExact(period.deepest.value) : QString());
        }
        set("changed_rows", formatExact(whole.totals.rows()));
        set("asked_writes", formatExact(whole.totals.triggered + whole.table(Series::primaryTable).counts.rows()));
        set("sync_speed", telling.backlog.speed > 0 ? formatNumber(*telling.backlog.speed) : QString());
        set("steady_demand", formatNumber(telling.load.primary + telling.load.triggered));
        set("lost_table", pipeline.namesOf(telling.loss.roles));
    }

    void addAuthor(const Transaction &transaction, Masking masking)
    {
        set("cause_place", transaction.gtid.isEmpty() ? transaction.position : transaction.gtid);
        set("cause_thread", transaction.thread ? QString::number(*transaction.thread) : QString());
        if (const std::optional<Author> author = AuthorMask(masking)(transaction.author)) {
            set("cause_account", onOneLine(author->account()));
            set("cause_program", onOneLine(author->program));
            m_facts.flag("author_masked", masking == Masking::Masked);
        }
    }

    void addTimeLine(const StalePeriod &period, const Analysis &whole, const Analysis &telling)
    {
        std::multimap<Time, TicketFacts::Values> steps;
        const auto add = [&](Time time, const QString &what) {
            steps.emplace(time, TicketFacts::Values{{"at", formatClock(time, m_zone)}, {what, what}});
        };
        if (const std::optional<Suspect> &suspect = telling.verdict.suspect; suspect && suspect->transaction) {
            add(suspect->transaction->time, "committed");
        }
        const std::optional<TimeRange> &endedStop = whole.backlog.lastStop;
        // Only the probe dates a stop from before search was watched.
        std::optional<Time> stop =
            telling.backlog.stoppedSince ? telling.backlog.stoppedSince : whole.backlog.stoppedSince;
        if (!stop && endedStop) {
            stop = endedStop->from;
        }
        if (stop) {
            add(*stop, "went_silent");
        }
        add(period.range.from, period.worstDelay ? "fell_behind" : "first_lost");
        if (endedStop && stop < endedStop->to) {
            add(endedStop->to, "resumed");
        }
        if (period.worstDelay) {
            if (period.deepest.value >= 1) {
                add(period.deepest.time, "was_deepest");
            }
            add(period.worstDelay->time, "was_worst");
        }
        add(period.range.to, m_facts.values.contains("recovered") ? "caught_up" : "last_seen");
        for (const auto &[time, step] : steps) {
            m_facts.lists["step"].push_back(step);
        }
    }

    void addLimits(const StalePeriod &period, const Limits &limits)
    {
        for (const EarlierLimits &earlier : limits.earlier) {
            if (earlier.until >= period.range.from) {
                const Limits after = limits.at(earlier.until);
                m_facts.lists["limit_change"].push_back({{"at", formatDateTime(earlier.until, m_zone)},
                                                         {"triggered_before", formatExact(earlier.triggeredTps)},
                                                         {"triggered_after", formatExact(after.triggeredTps)},
                                                         {"combined_before", formatExact(earlier.combinedTps)},
                                                         {"combined_after", formatExact(after.combinedTps)}});
            }
        }
        m_facts.flag("enforced", limits.enforced);
        m_facts.flag("limits_unchanged", limits.enforced && !m_facts.lists.contains("limit_change"));
    }

private:
    void set(const QString &name, const QString &value) { m_facts.values.insert(name, value); }

    TicketFacts &m_facts;
    const TicketTemplate &m_wording;
    const QTimeZone &m_zone;
};

} // namespace

PostMortem postMortemOf(const Observation &observation, const Analysis &analysis,
                        const std::optional<StalePeriod> &period, const TicketStyle &style)
{
    const TicketTemplate wording(style.language, QStringLiteral("report"));
    if (!period) {
        TicketFacts facts = ticketFactsOf(observation, analysis, {}, wording, style);
        facts.flag("calm", analysis.hasData && analysis.backlog.documents);
        facts.flag("not_known", analysis.hasData && !analysis.backlog.documents);
        return {wording.render(facts, Markup::Markdown), analysis.hasData ? analysis.range : TimeRange()};
    }

    const Analysis whole = analyseAsPast(observation, period->range);
    const Analysis telling = analyseIncident(observation, *period);
    Advice advice{.suspect = telling.verdict.suspect,
                  .capacity = telling.capacity,
                  .remedies = remediesFor(telling, Aim::PreventARepeat)};
    if (telling.verdict.diagnosis == Diagnosis::ChangesLost) {
        advice.suspect.reset();
    }
    TicketFacts facts = ticketFactsOf(observation, whole, advice, wording, style);
    IncidentFacts incident(facts, wording, style.zone);
    incident.addImpact(*period, whole, telling, observation.pipeline);
    if (advice.suspect && advice.suspect->transaction) {
        incident.addAuthor(*advice.suspect->transaction, style.masking);
    }
    incident.addTimeLine(*period, whole, telling);
    incident.addLimits(*period, observation.pipeline.limits);

    const Seconds margin = std::max<Seconds>(period->range.length() / 5, judgingPeriod);
    const TimeRange around{period->range.from - margin, period->range.to + margin};
    return {wording.render(facts, Markup::Markdown), overlap(around, observation.timeline.extent())};
}

} // namespace joinwatch
