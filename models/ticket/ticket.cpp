#include "models/ticket/ticket.h"

#include "models/core/format.h"
#include "models/ticket/ticket_template.h"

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
            addCauses(advice.trouble);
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
        const DurationUnits units{m_wording.word("seconds"), m_wording.word("minutes"), m_wording.word("hours"),
                                  m_wording.word("days")};
        return duration ? formatDuration(*duration, units) : QString();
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
        m_facts.flag("temporary", advice.temporary);
        m_facts.flag("past", advice.basedOn != m_analysis.judgedAt);
        m_facts.flag("has_backlog", advice.backlog >= 1);
        m_facts.flag("never_clears", !advice.clearsIn);
        m_facts.flag("may_delay_primary", advice.mayDelayPrimary);
        set("limit", formatExact(m_analysis.triggered.limit));
        set("proposed", exact(advice.proposedTps));
        set("based_on", time(advice.basedOn));
        set("advice_backlog", formatExact(advice.backlog));
        set("clears_in", duration(advice.clearsIn));
        set("clears_in_unchanged", advice.clearsIn ? duration(advice.clearsInUnchanged) : QString());
        if (m_analysis.hasData) {
            set("load_primary", formatExact(advice.load.primary));
            set("advice_capacity", formatExact(advice.judgedCapacity()));
            set("load_triggered", formatExact(advice.load.triggered));
            set("capacity_needed", formatExact(advice.load.primary + advice.proposedTps.value_or(0)));
        }
    }

    void addRemedies(const Advice &advice)
    {
        static const QStringList namesByKind{"pace", "skip", "flatten", "move", "check"};
        for (const Remedy &remedy : advice.remedies) {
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
        set("pipeline", pipeline.name);
        set("region", search.region);
        set("app", search.app);
        set("index", search.index);
        set("instance_id", health.instanceId);
        set("version_id", health.versionId);
        set("document_count", exact(health.documents));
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
            m_facts.lists["join"].push_back(
                {{"table", name(role)},
                 {"parent", name(roles[role.parent])},
                 {"foreign_key", role.foreignKey.join(u", ")},
                 {"key", role.key.isEmpty() ? m_wording.word("primary_key") : role.key.join(u", ")}});
            m_facts.lists["ratio"].push_back(
                {{"table", name(role)}, {"value", number(join.ratio)}, {"basis", word(join.ratioBasis)}});
            if (const std::optional<Distribution> &spread = join.distribution) {
                m_facts.lists["distribution"].push_back({{"table", name(role)},
                                                         {"finished", spread->finished ? "yes" : ""},
                                                         {"progress", formatPercent(spread->progress)},
                                                         {"p50", formatExact(spread->p50)},
                                                         {"p99", formatExact(spread->p99)},
                                                         {"max", formatExact(spread->max)},
                                                         {"keys_over", formatExact(spread->keysOverLimit)}});
            }
        }
    }

    void addRates()
    {
        set("basis", word(m_analysis.basis));
        set("total_combined", formatExact(m_analysis.totals.rows()));
        set("total_triggered", formatExact(m_analysis.totals.triggered));
        set("weighted", number(m_analysis.fanout.overRange));
        set("delivered", exact(m_analysis.delivery.delivered));
        set("polled", duration(m_analysis.delivery.polled));
        set("throttled", number(m_analysis.delivery.throttledPerSecond));
        for (const RateFigure *rate : m_analysis.rates()) {
            if (!rate->peak) {
                continue;
            }
            const bool isTps = rate->kind == LimitKind::Combined || rate->kind == LimitKind::Triggered;
            const auto format = isTps ? formatExact : formatMegabytes;
            m_facts.lists[isTps ? "tps" : "bytes"].push_back({{"name", m_wording.word(idOf(rate->kind))},
                                                              {"rate_limit", format(rate->limit)},
                                                              {"mean", format(*rate->mean)},
                                                              {"peak", format(rate->peak->value)},
                                                              {"peak_time", time(rate->peak->time)},
                                                              {"time_over", duration(rate->timeOverLimit)},
                                                              {"basis", word(rate->rangeBasis)}});
        }
    }

    void addBacklog()
    {
        const Backlog &backlog = m_analysis.backlog;
        if (backlog.documents.value_or(0) >= 1) {
            set("backlog", exact(backlog.documents));
            set("oldest", duration(std::max(backlog.primaryDelay, backlog.secondaryDelay)));
            set("backlog_basis", word(backlog.basis));
        }
        if (backlog.peak && !backlog.contradicted) {
            set("backlog_peak", formatExact(backlog.peak->value));
            set("backlog_peak_time", time(backlog.peak->time));
        }
        set("since", time(backlog.since));
        m_facts.flag("modelled", m_observation.pipeline.limits.enforced);
        m_facts.flag("inherited", backlog.inherited);
        m_facts.flag("contradicted", backlog.contradicted);
    }

    void addDelays()
    {
        if (const std::optional<TimeRange> &stop = m_analysis.delivery.lastStop) {
            set("stop_range", formatRange(*stop, m_style.zone));
        }
        for (const auto &[side, freshness] :
             {std::pair("primary", m_analysis.primaryFreshness), {"secondary", m_analysis.secondaryFreshness}}) {
            m_facts.lists[freshness.delay || freshness.worst ? "delay" : "unmeasured"].push_back(
                {{"name", m_wording.word(side)},
                 {"latest", duration(freshness.delay)},
                 {"at_least", freshness.atLeast ? "yes" : ""},
                 {"worst", freshness.worst != freshness.delay ? duration(freshness.worst) : QString()}});
        }
    }

    void addCauses(TimeRange trouble)
    {
        if (trouble.isEmpty()) {
            return;
        }
        const Analysis analysis = trouble == m_analysis.range ? m_analysis : analyseAsPast(m_observation, trouble);
        set("trouble_range", formatRange(trouble, m_style.zone));
        for (const TableFigures &table : analysis.tables) {
            m_facts.lists["cause"].push_back({{"table", table.name},
                                              {"rows", formatExact(table.counts.rows())},
                                              {"documents", formatExact(table.documents)},
                                              {"share", formatPercent(table.share)},
                                              {"table_weighted", number(table.weightedFanout)}});
        }
        constexpr int mostCulprits = 3;
        constexpr qsizetype longestStatement = 300;
        // Ordinary traffic would only distract.
        const auto standsOut = [this](qint64 documents) {
            return static_cast<double>(documents) > m_analysis.triggered.limit;
        };
        const QStringList names = m_observation.pipeline.tables();
        const Culprits culprits = culpritsOf(m_observation, analysis, mostCulprits, m_style.masking);
        for (const Transaction &transaction : culprits.transactions) {
            QStringList tables;
            for (const Transaction::Part &part : transaction.parts) {
                tables.append(names[part.table]);
            }
            const QString &statement = transaction.statement;
            if (standsOut(documentsOf(transaction))) {
                m_facts.lists["transaction"].push_back(
                    {{"time", time(transaction.time)},
                     {"rows", formatExact(rowsOf(transaction))},
                     {"documents", formatExact(documentsOf(transaction))},
                     {"tables", tables.join(u", ")},
                     {"statement",
                      statement.size() > longestStatement ? statement.left(longestStatement) + u'…' : statement}});
            }
        }
        for (const KeyLoad &load : culprits.keys) {
            if (standsOut(load.documents)) {
                m_facts.lists["hot_key"].push_back(
                    {{"table", names[load.table]}, {"key", load.key}, {"documents", formatExact(load.documents)}});
            }
        }
        const bool holdsUserData = m_facts.lists.contains("hot_key") || m_facts.lists.contains("transaction");
        m_facts.flag("masked", holdsUserData && m_style.masking == Masking::Masked);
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

Ticket draftTicket(const Observation &observation, const Analysis &analysis, const Advice &advice,
                   const TicketStyle &style)
{
    const TicketTemplate wording(style.language);
    const TicketFacts facts = FactFinder(observation, analysis, wording, style).find(advice);
    const QString title = wording.render(facts, Markup::PlainText).section(u'\n', 0, 0);
    return {advice.option, advice.proposedTps, title, wording.render(facts, style.markup)};
}

} // namespace joinwatch
