#include "models/ticket/ticket.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/ticket/ticket_template.h"

#include <QLocale>

namespace joinwatch {
namespace {

/// Gathers what the templates refer to. Only words from the template are used, whatever the interface's language.
class FactFinder
{
public:
    FactFinder(const Observation &observation, const Analysis &analysis, const TicketTemplate &wording,
               const TicketStyle &style)
        : m_observation(observation)
        , m_analysis(analysis)
        , m_wording(wording)
        , m_style(style)
    {}

    TicketFacts find(const Advice &advice)
    {
        addRequest(advice);
        addRemedies(advice);
        addApplication();
        addJoins();
        if (m_analysis.hasData) {
            addRates();
            addBacklog();
            addCause(advice);
        }
        addDelays();
        addAssumptions(advice.capacity);
        return m_facts;
    }

private:
    void set(const QString &name, const QString &value) { m_facts.values.insert(name, value); }
    QString word(Basis basis) const { return m_wording.word(idOf(basis)); }
    QString time(Time time) const { return formatDateTime(time, m_style.zone); }

    template <typename Number>
    static QString exact(const std::optional<Number> &number)
    {
        return number ? formatExact(*number) : QString();
    }

    static QString number(std::optional<double> number) { return number ? formatNumber(*number) : QString(); }

    QString duration(std::optional<FractionalSeconds> duration) const
    {
        return duration ? m_wording.duration(*duration) : QString();
    }

    void addRequest(const Advice &advice)
    {
        using Obstacle = Advice::Obstacle;
        m_facts.flag(idOf(advice.option));
        m_facts.flag("declined", advice.option == TicketOption::None && advice.obstacle == Obstacle::None);
        m_facts.flag("no_data", !m_analysis.hasData);
        m_facts.flag("blind", m_analysis.hasData && advice.obstacle == Obstacle::NoData);
        m_facts.flag("within_limits", advice.obstacle == Obstacle::WithinLimits);
        m_facts.flag("primary_is_safe", advice.obstacle == Obstacle::PrimaryIsSafe);
        m_facts.flag("not_fanout", advice.obstacle == Obstacle::NotFanout);
        m_facts.flag("no_spare_capacity", advice.obstacle == Obstacle::NoSpareCapacity);
        m_facts.flag("stopped", advice.obstacle == Obstacle::SyncStopped);
        m_facts.flag("clears_soon", advice.obstacle == Obstacle::ClearsSoon);
        m_facts.flag("unknown_speed", advice.obstacle == Obstacle::UnknownSpeed);
        set("clears_in_all", duration(advice.clearsInUnchanged));
        if (advice.obstacle == Obstacle::ChangesLost) {
            addLoss();
        }
        m_facts.flag("temporary", advice.temporary);
        m_facts.flag("past", advice.basedOn != m_analysis.judgedAt);
        m_facts.flag("has_backlog", advice.backlog >= 1);
        m_facts.flag("never_clears", !advice.clearsIn);
        set("limit", formatExact(m_analysis.triggered.limit));
        set("proposed", exact(advice.proposedTps));
        set("based_on", time(advice.basedOn));
        set("clears_in", duration(advice.clearsIn));
        set("clears_in_unchanged", advice.clearsIn ? duration(advice.clearsInUnchanged) : QString());
        if (m_analysis.hasData) {
            set("load_primary", formatExact(advice.load.primary));
            set("advice_capacity", formatExact(advice.judgedCapacity()));
            set("load_triggered", formatExact(advice.load.triggered));
            set("demand", formatExact(advice.load.primary + advice.load.triggered));
        }
    }

    void addLoss()
    {
        const QString names = m_observation.pipeline.namesOf(m_analysis.loss.roles);
        set("lost", names.isEmpty() ? m_observation.pipeline.tables().mid(1).join(u", ") : names);
        set("lost_since", m_analysis.loss.since ? time(*m_analysis.loss.since) : QString());
    }

    void addRemedies(const Advice &advice)
    {
        static const QStringList namesByKind{"hot_key", "skip", "pace", "flatten", "move", "speed_up", "check"};
        for (const Remedy &remedy : advice.remedies) {
            if (remedy.kind == Remedy::Kind::SpeedUpSync && m_analysis.backlog.speed) {
                set("needs_speed", formatExact(remedy.figure));
                set("speed", number(m_analysis.backlog.speed));
            }
            const bool isShare = remedy.kind == Remedy::Kind::SkipUnsyncedUpdates;
            m_facts.lists[namesByKind.at(static_cast<qsizetype>(remedy.kind))].push_back(
                {{"table", remedy.table}, {"figure", isShare ? formatPercent(remedy.figure) : number(remedy.figure)}});
        }
    }

    void addApplication()
    {
        const Pipeline &pipeline = m_observation.pipeline;
        const SearchSettings search = pipeline.search.value_or(SearchSettings());
        const SearchHealth health = m_observation.search.value_or(SearchHealth());
        m_facts.flag("owner", pipeline.search && search.kind == SearchKind::OpenSearch);
        const QString name = pipeline.name.isEmpty() ? pipeline.primary().table : pipeline.name;
        set("application", search.app.isEmpty() ? name : search.app);
        set("index", search.index);
        // Support cannot start without these, so those that are not known are left to be filled in.
        for (const auto &[fact, value] : {std::pair("region", search.region),
                                          {"app", search.app},
                                          {"instance_id", health.instanceId},
                                          {"version_id", health.versionId}}) {
            set(fact, value.isEmpty() ? m_wording.word("blank") : value);
        }
        set("server_version", m_observation.mysql.version);
    }

    void addJoins()
    {
        const std::vector<Role> &roles = m_observation.pipeline.roles;
        const auto name = [](const Role &role) {
            return role.alias.isEmpty() ? role.table : QStringLiteral("%1 (%2)").arg(role.table, role.alias);
        };
        set("primary_table", name(roles.front()));
        set("fanout_limit", number(m_analysis.fanout.limit));
        for (const JoinFigures &join : m_analysis.joins) {
            const Role &role = roles[join.role];
            const bool isCounted = join.ratio && join.distribution && join.distribution->finished;
            m_facts.lists["join"].push_back(
                {{"table", name(role)},
                 {"parent", name(roles[role.parent])},
                 {"foreign_key", role.foreignKey.join(u", ")},
                 {"key", role.key.isEmpty() ? m_wording.word("primary_key") : role.key.join(u", ")},
                 {"many", join.isToMany ? number(join.rowsPerDocument) : QString()},
                 {"inner", role.inner ? name(roles[role.parent]) : QString()},
                 {"ratio", number(join.ratio)},
                 {"max", isCounted ? formatExact(join.distribution->max) : QString()}});
        }
    }

    void addRates()
    {
        set("basis", word(m_analysis.basis));
        set("weighted", number(m_analysis.fanout.overRange));
        set("delivered", exact(m_analysis.delivery.delivered));
        set("polled", duration(m_analysis.delivery.polled));
        set("throttled", number(m_analysis.delivery.throttledPerSecond));
        for (const RateFigure *rate : m_analysis.rates()) {
            const bool isTps = rate->kind == LimitKind::Combined || rate->kind == LimitKind::Triggered;
            if (!rate->peak || (!isTps && rate->timeOverLimit == Seconds())) {
                continue;
            }
            const auto format = isTps ? formatExact : formatMegabytes;
            m_facts.lists[isTps ? "tps" : "bytes"].push_back(
                {{"name", m_wording.word(idOf(rate->kind))},
                 {"rate_limit", format(rate->limit)},
                 {"mean", format(*rate->mean)},
                 {"peak", format(rate->peak->value)},
                 {"peak_time", time(rate->peak->time)},
                 {"time_over", duration(rate->timeOverLimit)},
                 {"was_over", rate->timeOverLimit > Seconds::zero() ? "yes" : ""},
                 {"basis", word(rate->rangeBasis)}});
        }
    }

    void addBacklog()
    {
        const Backlog &backlog = m_analysis.backlog;
        if (backlog.isLate() && backlog.documents >= 1) {
            set("backlog", exact(backlog.documents));
            set("oldest", duration(backlog.delay.max()));
            set("backlog_basis", word(backlog.basis));
        }
        if (backlog.peak && backlog.peak->value > m_analysis.capacity.high) {
            set("backlog_peak", formatExact(backlog.peak->value));
            set("backlog_peak_time", time(backlog.peak->time));
        }
        set("stopped_since", backlog.stoppedSince ? time(*backlog.stoppedSince) : QString());
        set("stop_range", backlog.lastStop ? formatRange(*backlog.lastStop, m_style.zone) : QString());
        set("since", time(backlog.since));
        m_facts.flag("inherited", backlog.inherited);
        m_facts.flag("contradicted", backlog.contradicted);
    }

    void addDelays()
    {
        for (const Side side : bothSides) {
            const Freshness &freshness = m_analysis.freshness[side];
            const bool wasWorse = freshness.worst > FractionalSeconds(m_analysis.limits.delayWarningSeconds)
                                                        + freshness.delay.value_or(Seconds());
            if (freshness.delay || wasWorse) {
                m_facts.lists["delay"].push_back(
                    {{"name", m_wording.word(side == Side::Primary ? "primary" : "secondary")},
                     {"latest", duration(freshness.delay)},
                     {"at_least", freshness.atLeast ? "yes" : ""},
                     {"worst", wasWorse ? duration(freshness.worst) : QString()}});
            }
        }
        m_facts.flag("unmeasured", m_analysis.hasData && !m_facts.lists.contains("delay"));
    }

    void addCause(const Advice &advice)
    {
        if (!advice.suspect || advice.obstacle == Advice::Obstacle::ChangesLost) {
            return;
        }
        const Suspect &suspect = *advice.suspect;
        const bool isMasked = m_style.masking == Masking::Masked;
        set("cause_table", m_analysis.table(suspect.table).name);
        set("cause_since", time(suspect.since));
        set("cause_documents", formatExact(suspect.documents));
        set("cause_key", suspect.keyText(m_style.masking));
        QString statement;
        if (const std::optional<Transaction> &transaction = suspect.transaction) {
            constexpr qsizetype longestStatement = 300;
            statement = isMasked ? maskSql(transaction->statement) : transaction->statement;
            set("cause_time", time(transaction->time));
            set("cause_rows", formatExact(suspect.rows));
            set("cause_columns", joinFirstFew(columnsOf(*transaction, suspect.table)));
            set("cause_statement",
                statement.size() > longestStatement ? statement.left(longestStatement) + u'…' : statement);
        }
        m_facts.flag("masked", isMasked && (suspect.key || !statement.isEmpty()));
    }

    void addAssumptions(const Capacity &capacity)
    {
        static const QStringList namesByOrigin{"assumed", "configured", "observed"};
        m_facts.flag(namesByOrigin.at(static_cast<qsizetype>(capacity.origin)));
        m_facts.flag(m_analysis.method == Method::Counters ? "counters" : "binlog", m_analysis.hasData);
        m_facts.flag("incomplete", !m_analysis.complete);
        set("range", formatRange(m_analysis.range, m_style.zone));
        set("capacity_low", formatExact(capacity.low));
        set("capacity_high", formatExact(capacity.high));
    }

    const Observation &m_observation;
    const Analysis &m_analysis;
    const TicketTemplate &m_wording;
    const TicketStyle &m_style;
    TicketFacts m_facts;
};

} // namespace

Language localLanguage()
{
    return QLocale().language() == QLocale::Chinese ? Language::Chinese : Language::English;
}

TicketFacts ticketFactsOf(const Observation &observation, const Analysis &analysis, const Advice &advice,
                          const TicketTemplate &wording, const TicketStyle &style)
{
    return FactFinder(observation, analysis, wording, style).find(advice);
}

Ticket draftTicket(const Observation &observation, const Analysis &analysis, const Advice &advice,
                   const TicketStyle &style)
{
    const TicketTemplate wording(style.language);
    const TicketFacts facts = ticketFactsOf(observation, analysis, advice, wording, style);
    const QString title = wording.render(facts, Markup::PlainText).section(u'\n', 0, 0);
    return {advice.option, advice.proposedTps, title, wording.render(facts, style.markup)};
}

} // namespace joinwatch
