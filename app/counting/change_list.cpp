#include "app/counting/change_list.h"

#include <cmath>

namespace joinwatch {

ChangeList::ChangeList(const FanoutCache &cache, LogEnd end)
    : m_cache(cache)
    , m_end(end)
    , m_isInOpenStretch(end == LogEnd::Earlier)
    , m_driftAtStart(cache.plan().roles.size())
{}

void ChangeList::add(int role, KeyTable::Key key, bool isAvoidable)
{
    const KeyTable &table = m_cache.table(role);
    const bool isDeep = m_cache.isDeep(role);
    m_hasDeepKeys |= isDeep;
    const bool isKnown = m_end == LogEnd::Later && !isDeep && table.isExact(key);
    const Run run{.drift = table.drift().at(m_end),
                  .firstKey = key,
                  .value = table.moves()[key].sum.at(m_end) + (isKnown ? table[key].base : 0),
                  .count = 1,
                  .role = static_cast<quint8>(role),
                  .kind = isKnown ? Run::Kind::Known : Run::Kind::Waiting,
                  .isAvoidable = isAvoidable};
    if (m_runs.size() > m_firstOpenRun) {
        Run &last = m_runs.back();
        if (last.firstKey + last.count == key && last.role == run.role && last.value == run.value
            && last.drift == run.drift && last.kind == run.kind && last.isAvoidable == isAvoidable
            && last.count < std::numeric_limits<quint16>::max()) {
            ++last.count;
            return;
        }
    }
    m_runs.push_back(run);
}

void ChangeList::addKeyless(int role, qint32 count)
{
    m_runs.push_back(Run{.value = count, .count = 1, .role = static_cast<quint8>(role), .kind = Run::Kind::Keyless});
}

void ChangeList::endStretch()
{
    for (int role = 1; role < std::ssize(m_driftAtStart); ++role) {
        m_driftAtStart[role] = m_cache.table(role).drift().atStartOfStretch();
    }
    size_t cursor = 0;
    allKeysPass(cursor, [this](const Run &run, KeyTable::Key key) {
        if (const qint32 moved = m_cache.table(run.role).moves()[key].sum.atStartOfStretch()) {
            m_movedAtStart[{run.role, key}] = moved;
        }
        return true;
    });
    m_isInOpenStretch = false;
}

qint32 ChangeList::movedAt(const Run &run, KeyTable::Key key) const
{
    if (m_isInOpenStretch) {
        return run.value + m_cache.table(run.role).moves()[key].sum.atStartOfStretch();
    }
    if (m_movedAtStart.empty()) {
        return run.value;
    }
    const auto atStart = m_movedAtStart.find({run.role, key});
    return run.value + (atStart == m_movedAtStart.end() ? 0 : atStart->second);
}

qint64 ChangeList::driftAt(const Run &run) const
{
    return run.drift
           + (m_isInOpenStretch ? m_cache.table(run.role).drift().atStartOfStretch() : m_driftAtStart[run.role]);
}

template <typename Test>
bool ChangeList::allKeysPass(size_t &cursor, const Test &test) const
{
    for (; cursor < m_runs.size(); ++cursor) {
        const Run &run = m_runs[cursor];
        for (KeyTable::Key key = run.firstKey; run.kind == Run::Kind::Waiting && key < run.firstKey + run.count;
             ++key) {
            if (!test(run, key)) {
                return false;
            }
        }
    }
    return true;
}

bool ChangeList::isAnswered()
{
    return !m_isInOpenStretch && allKeysPass(m_answeredRuns, [this](const Run &run, KeyTable::Key key) {
        const KeyTable &table = m_cache.table(run.role);
        if (!m_cache.isIndexed(run.role)) {
            return table.anchoredPass() != nullptr;
        }
        return table[key].trust != KeyTable::Trust::None && table[key].drift >= driftAt(run);
    });
}

bool ChangeList::isResolved()
{
    const auto isFinal = [this](const Run &run, KeyTable::Key key) {
        const KeyTable &table = m_cache.table(run.role);
        return table.isExact(key) || driftAt(run) < table.drift().later || !m_cache.isIndexed(run.role);
    };
    if (!isAnswered() || !allKeysPass(m_resolvedRuns, isFinal)) {
        return false;
    }
    if (!m_routedUpTo) {
        m_routedUpTo = m_hasDeepKeys ? m_cache.routedUpTo() : LogPosition();
    }
    return *m_routedUpTo <= m_cache.read();
}

qint64 ChangeList::mostOf(int role, KeyTable::Key key) const
{
    const JoinStatistics &statistics = m_cache.statistics(role);
    if (!statistics.mostOfSmallKeys) {
        return m_cache.documents();
    }
    const KeyTable &table = m_cache.table(role);
    const qint64 atCensus = std::max(*statistics.mostOfSmallKeys, statistics.fanoutIfLarge(table.canonicalOf(key)));
    const RunningSum<qint32> &moved = table.moves()[key].sum;
    return atCensus + std::abs(moved.later) + std::abs(moved.atStartOfStretch());
}

Estimate ChangeList::guessKeyless(int role, qint64 changes, Inexact why) const
{
    const JoinStatistics &statistics = m_cache.statistics(role);
    const double documents = static_cast<double>(changes) * statistics.meanFanout;
    // The rows of one statement differ, and then their keys have no more documents between them than there are.
    const qint64 mostTogether = std::max<qint64>(m_cache.documents(), std::llround(documents));
    const qint64 mostOfEach = statistics.mostOfSmallKeys ? statistics.mostOfAnyKey() : mostTogether;
    return {documents, why, std::min(changes * mostOfEach, mostTogether)};
}

Estimate ChangeList::estimate(const Run &run, KeyTable::Key key, Misread misread) const
{
    if (run.kind == Run::Kind::Keyless || misread == Misread::Key) [[unlikely]] {
        return guessKeyless(run.role, run.kind == Run::Kind::Keyless ? run.value : 1,
                            misread == Misread::Key ? Inexact::Misread : Inexact::Keyless);
    }
    const KeyTable &table = m_cache.table(run.role);
    const KeyTable::State &state = table[key];
    if (state.counted < 0) {
        const JoinStatistics &statistics = m_cache.statistics(run.role);
        const qint64 large = statistics.fanoutIfLarge(table.canonicalOf(key));
        const qint64 most = std::max<qint64>(mostOf(run.role, key), 1);
        return {std::min(large > 0 ? static_cast<double>(large) : statistics.meanFanout, static_cast<double>(most)),
                m_cache.isIndexed(run.role) ? Inexact::Unanswered : Inexact::Unindexed, most};
    }
    if (misread == Misread::Path) [[unlikely]] {
        return {static_cast<double>(state.counted), Inexact::Drifted, mostOf(run.role, key), m_cache.documents()};
    }
    Estimate counted = estimateCounted(run, key);
    if (counted.inexact == Inexact::No && m_cache.plan().roles[run.role].countsPaths) [[unlikely]] {
        counted.inexact = Inexact::Paths;
    }
    return counted;
}

Estimate ChangeList::estimateCounted(const Run &run, KeyTable::Key key) const
{
    if (run.kind == Run::Kind::Known) {
        return {static_cast<double>(std::max(run.value, 0)), run.value < 0 ? Inexact::Drifted : Inexact::No};
    }
    const KeyTable &table = m_cache.table(run.role);
    const KeyTable::State &state = table[key];
    if (state.trust == KeyTable::Trust::None) {
        return {static_cast<double>(state.counted), Inexact::Untraced};
    }

    const qint32 traced = state.base + movedAt(run, key);
    const auto documents = static_cast<double>(std::max(traced, 0));
    // Routes are looked up at any time until now, so drift since the count casts doubt on them too.
    const bool isDeep = m_cache.isDeep(run.role);
    const qint64 driftBefore = std::min(state.drift, driftAt(run));
    const qint64 drift = std::max(isDeep ? table.drift().later : state.drift, driftAt(run)) - driftBefore;
    if (drift > 0 || traced < 0) {
        return {documents, Inexact::Drifted, mostOf(run.role, key), drift, driftBefore};
    }
    if (state.trust != KeyTable::Trust::Settled) {
        return {documents, m_cache.isIndexed(run.role) ? Inexact::Unsettled : Inexact::Unindexed};
    }
    const bool areRoutesProven = !isDeep || m_routedUpTo.value_or(m_cache.routedUpTo()) <= m_cache.read();
    return {documents, areRoutesProven && !m_isInOpenStretch ? Inexact::No : Inexact::Untraced};
}

} // namespace joinwatch
