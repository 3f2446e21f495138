#include "app/search/freshness_watch.h"

#include "app/mysql/server_state.h"
#include "models/causes/search_cause.h"

#include <QScopeGuard>

namespace joinwatch {
namespace {

using namespace std::chrono_literals;
using compare::FieldFit;

/// With many shards one look is many SELECTs. Each must be paid for with this much time, but for a first stock.
constexpr Milliseconds timePerSelect = 4ms;
constexpr Seconds selectCredit = 20s;

constexpr QChar idSeparator = u'\x1f';

auto steadyNow()
{
    return std::chrono::steady_clock::now();
}

Cause whyProbeIsOff(const Pipeline &pipeline, const Watch &watch)
{
    if (!pipeline.search->probe) {
        return {SearchCause::ProbeOff};
    }
    const bool endsInThePast = !watch.binlogFiles.isEmpty() || (watch.to && *watch.to < secondOf(localNow()));
    return endsInThePast ? Cause(SearchCause::RangeInThePast) : Cause();
}

QString idOf(const compare::RowPlace &place)
{
    return QString::number(place.shard) + idSeparator + place.key.join(idSeparator);
}

compare::RowPlace placeOfId(const QString &id)
{
    const QStringList parts = id.split(idSeparator);
    return {.key = parts.mid(1), .shard = parts.first().toInt()};
}

} // namespace

FreshnessWatch::FreshnessWatch(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                               SearchBackend &backend, std::function<Connection()> openMysql,
                               const std::stop_token &stop)
    : m_pipeline(pipeline)
    , m_clock(clock)
    , m_backend(backend)
    , m_whyOff(whyProbeIsOff(pipeline, watch))
    , m_stop(stop)
    , m_session(std::move(openMysql), stop)
    , m_probe(static_cast<int>(pipeline.roles.size()), backend.budget())
{}

void FreshnessWatch::observe(const Update &update)
{
    if (!m_whyOff.isEmpty()) {
        return;
    }
    for (const RowChange &change : update.rowChanges) {
        m_probe.add(change);
        m_log.add(change);
        ++m_changesByRole[change.role].all;
        for (const RowChange::Column &column : change.columns) {
            m_changesByColumn[{change.role, column.name}].all += change.kind == RowChange::Kind::Update ? 1 : 0;
        }
    }
    if (update.mysql) {
        m_mysql = update.mysql;
    }
    for (const Event &event : update.events) {
        // The look-back reports old ones too.
        if (event.kind == EventKind::SchemaChange && event.time > m_clock.now() - (steadyNow() - m_learntAt) - 5s) {
            m_comparer.reset();
        }
    }
    // The address may lead to another server from now on.
    if ((update.mysql && update.mysql->state == ConnectionState::Failed)
        || std::ranges::count(update.events, EventKind::Connection, &Event::kind) > 0) {
        m_session.close();
    }
}

void FreshnessWatch::forget()
{
    m_comparer.reset();
    m_probe.startOver();
}

Cause FreshnessWatch::obstacle() const
{
    if (!m_whyOff.isEmpty()) {
        return m_whyOff;
    }
    if (!m_mysql || m_mysql->state == ConnectionState::Connecting) {
        return {SearchCause::NotLookedYet};
    }
    return m_mysql->state == ConnectionState::Failed ? Cause(SearchCause::MysqlNotRead) : Cause();
}

void FreshnessWatch::round(bool isLast, SearchReport &report)
{
    const bool isRested = steadyNow() >= m_restUntil && (isLast || steadyNow() + selectCredit >= m_selectsPaidUntil);
    if (obstacle().isEmpty() && isRested && report.health.state == ConnectionState::Live) {
        try {
            probe(isLast, report);
        } catch (const std::exception &exception) {
            const SearchError error = asSearchError(exception);
            m_failure = m_stop.stop_requested() ? m_failure : error.message(); // What earlier rounds found stands.
            m_restUntil = steadyNow() + m_backoff.after(error);
            const auto *fromMysql = dynamic_cast<const MysqlError *>(&exception);
            if (fromMysql && !fromMysql->isTimeLimit() && !fromMysql->isConnectionLost()) {
                m_comparer.reset(); // A table may have changed.
            }
        }
    }

    const bool hasLearnt = m_comparer && m_learningInterval > 0s;
    report.health.joins = hasLearnt ? m_comparer->coverage() : std::vector<JoinCoverage>(m_pipeline.roles.size());
    const Cause lost = report.health.state == ConnectionState::Failed ? Cause(report.health.problem) : Cause();
    const Cause counters = m_mysql && m_mysql->method == Method::Counters ? Cause(SearchCause::NoBinlog) : Cause();
    const Cause unlearnt = hasLearnt ? Cause() : Cause(SearchCause::NotLookedYet);
    for (JoinCoverage &join : report.health.joins) {
        const std::array reasons{m_whyOff,         lost,     obstacle(),      m_failure, unlearnt,
                                 join.notMeasured, counters, report.whyUnseen};
        const auto first = std::ranges::find(reasons, false, &Cause::isEmpty);
        join.notMeasured = first == reasons.end() ? Cause() : *first;
    }
}

void FreshnessWatch::probe(bool isLast, SearchReport &report)
{
    if (steadyNow() >= m_loadCheckDue) {
        if (m_session.read(isServerBusy)) {
            m_failure = {SearchCause::MysqlBusy};
            return;
        }
        m_loadCheckDue = steadyNow() + 3s;
    }
    if (!m_comparer) {
        m_learningInterval = 0s;
        m_seenStale.clear();
        m_comparer.emplace(m_session, m_pipeline, m_backend.documents(), m_log);
    }
    const auto pay = qScopeGuard([this, before = m_comparer->tables().selectsRun()] {
        const qint64 selects = m_comparer->tables().selectsRun() - before;
        m_selectsPaidUntil = std::max(m_selectsPaidUntil, steadyNow()) + selects * timePerSelect;
    });
    learnIfDue();
    if (m_comparer->obstacle().isEmpty()) {
        const ProbeLooks looks{.arrivalsOf = std::bind_front(&FreshnessWatch::arrivalsOf, this),
                               .spotCheck = std::bind_front(&FreshnessWatch::spotCheck, this),
                               .now = std::bind_front(&ServerClock::now, &m_clock)};
        report.update.readings = m_probe.round(looks, isLast);
    }
    m_failure = {};
    m_backoff.reset();
}

void FreshnessWatch::learnIfDue()
{
    const auto sinceLearnt = steadyNow() - m_learntAt;
    if (sinceLearnt < m_learningInterval && !hasLogNews()) {
        return;
    }
    if (m_comparer->learn(m_backend.documentsToLearnFrom())) {
        m_probe.startOver();
    }
    m_learntAt = steadyNow();
    for (auto &[column, changes] : m_changesByColumn) {
        changes.whenLearnt = changes.all;
    }
    for (auto &[role, changes] : m_changesByRole) {
        changes.whenLearnt = changes.all;
    }
    // An index that fills, or a backlog that clears, soon shows more. After that little changes.
    const Seconds longest = m_comparer->knowsIdentity() ? 10min : 10s;
    const Seconds shortest = m_comparer->knowsIdentity() ? 15s : 2s;
    m_learningInterval = std::clamp(m_learningInterval * 2, shortest, longest);
}

/// The log may arrive after the fields were learnt. Then the values of a column without a field may show which it is,
/// and the changes of a child table may explain the documents for which its fields were doubted.
bool FreshnessWatch::hasLogNews() const
{
    const compare::Layout &layout = m_comparer->tables().layout();
    const auto &fits = m_comparer->fields().fits;
    const auto mayFindField = [&](const auto &entry) {
        const auto &[role, name] = entry.first;
        const auto fit = fits.find({role, layout[role].positionOf(name)});
        return entry.second.isNews() && (fit == fits.end() || fit->second.trust == FieldFit::Trust::Named);
    };
    const auto mayEndDoubt = [&](const auto &entry) {
        const int role = entry.first;
        return entry.second.isNews() && layout[role].isSet && std::ranges::any_of(fits, [&](const auto &fit) {
                   return compare::isAtOrBelow(layout, fit.first.role, role)
                          && fit.second.trust == FieldFit::Trust::Doubtful;
               });
    };
    return std::ranges::any_of(m_changesByColumn, mayFindField) || std::ranges::any_of(m_changesByRole, mayEndDoubt);
}

std::vector<Arrival> FreshnessWatch::arrivalsOf(std::span<const RowChange> changes)
{
    const std::vector<compare::ArrivalState> states = m_comparer->arrivalsOf(changes);
    std::vector<Arrival> arrivals;
    for (size_t index = 0; index < states.size(); ++index) {
        arrivals.push_back(states[index].arrival);
        const FractionalSeconds age = m_clock.now() - changes[index].committed;
        if (age.count() > m_pipeline.limits.delayWarningSeconds) {
            for (const compare::ColumnId column : states[index].holdingOldValues) {
                m_seenStale[column] = steadyNow();
            }
        }
    }
    return arrivals;
}

/// A difference in a field that the sync may compute counts only while the log shows that field to be behind.
bool FreshnessWatch::isProof(compare::ColumnId column) const
{
    const auto seen = m_seenStale.find(column);
    return m_comparer->fields().fits.at(column).trust == FieldFit::Trust::Exact
           || (seen != m_seenStale.end() && steadyNow() - seen->second < 15s);
}

SpotCheck FreshnessWatch::spotCheck(int count, const QStringList &again)
{
    using Outcome = compare::DocumentState::Outcome;
    std::vector<compare::RowPlace> places = m_comparer->randomRows(count);
    std::erase_if(places, [&again](const compare::RowPlace &place) { return again.contains(idOf(place)); });
    const size_t randomPlaces = places.size();
    std::ranges::transform(again, std::back_inserter(places), placeOfId);

    SpotCheck check;
    const std::vector<compare::Comparer::Compared> compared = m_comparer->compare(places);
    for (size_t index = 0; index < places.size(); ++index) {
        const auto &[rows, state] = compared[index];
        check.compared += index < randomPlaces && state.outcome != Outcome::Unknown ? 1 : 0;
        StaleDocument stale{.id = idOf(places[index])};
        if (state.outcome == Outcome::Missing || state.outcome == Outcome::Extra) {
            stale.roles = {0};
            stale.rowsDigest = qHash(static_cast<int>(state.outcome));
        }
        for (const compare::ColumnId column : state.differing) {
            if (isProof(column)) {
                stale.rowsDigest = qHashMulti(stale.rowsDigest, rows[column.role].valueAt(column.position).text());
                if (stale.roles.empty() || stale.roles.back() != column.role) {
                    stale.roles.push_back(column.role);
                }
            }
        }
        if (!stale.roles.empty()) {
            check.stale.push_back(std::move(stale));
        }
    }
    return check;
}

} // namespace joinwatch
