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
    const bool isKnown = m_end == LogEnd::Later && table.isExact(key);
    append(Run{.drift = table.drift().at(m_end),
               .firstKey = key,
               .value = table.moves()[key].sum.at(m_end) + (isKnown ? table[key].base : 0),
               .count = 1,
               .role = static_cast<quint8>(role),
               .kind = isKnown ? Run::Kind::Known : Run::Kind::Waiting,
               .isAvoidable = isAvoidable});
}

Journal::Change ChangeList::addTraced(int role, const TracedChange &change, bool isAvoidable)
{
    if (!m_traced) {
        m_traced = std::make_shared<std::deque<TracedChange>>();
    }
    append(Run{.drift = 0,
               .firstKey = change.key,
               .value = static_cast<qint32>(m_traced->size()),
               .count = 1,
               .role = static_cast<quint8>(role),
               .kind = Run::Kind::Traced,
               .isAvoidable = isAvoidable});
    return {m_traced, &m_traced->emplace_back(change)};
}

void ChangeList::append(const Run &run)
{
    if (m_runs.size() > m_firstOpenRun) {
        Run &last = m_runs.back();
        const qint32 nextValue = last.value + (last.kind == Run::Kind::Traced ? last.count : 0);
        if (last.firstKey + last.count == run.firstKey && last.role == run.role && nextValue == run.value
            && last.drift == run.drift && last.kind == run.kind && last.isAvoidable == run.isAvoidable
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
        const qint32 moved = m_cache.table(run.role).moves()[key].sum.atStartOfStretch();
        if (moved != 0 && run.kind == Run::Kind::Waiting) {
            m_movedAtStart[{run.role, key}] = moved;
        }
        return true;
    });
    m_isInOpenStretch = false;
}

const TracedChange *ChangeList::tracedChange(const Run &run, KeyTable::Key key) const
{
    return run.kind == Run::Kind::Traced ? &(*m_traced)[run.value + key - run.firstKey] : nullptr;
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

qint64 ChangeList::driftAt(const Run &run, KeyTable::Key key) const
{
    if (const TracedChange *change = tracedChange(run, key)) {
        return change->drift;
    }
    return run.drift
           + (m_isInOpenStretch ? m_cache.table(run.role).drift().atStartOfStretch() : m_driftAtStart[run.role]);
}

template <typename Test>
bool ChangeList::allKeysPass(size_t &cursor, const Test &test) const
{
    for (; cursor < m_runs.size(); ++cursor) {
        const Run &run = m_runs[cursor];
        const bool waits = run.kind == Run::Kind::Waiting || run.kind == Run::Kind::Traced;
        for (KeyTable::Key key = run.firstKey; waits && key < run.firstKey + run.count; ++key) {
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
        const TracedChange *change = tracedChange(run, key);
        if (change && change->state == TracedChange::State::Waiting) {
            return false;
        }
        if (!m_cache.isIndexed(run.role)) {
            return table.anchoredPass() != nullptr;
        }
        return table[key].trust != KeyTable::Trust::None && table[key].drift >= driftAt(run, key);
    });
}

bool ChangeList::isResolved()
{
    const auto isFinal = [this](const Run &run, KeyTable::Key key) {
        const KeyTable &table = m_cache.table(run.role);
        return table.isExact(key) || driftAt(run, key) < table.drift().later || !m_cache.isIndexed(run.role);
    };
    return isAnswered() && allKeysPass(m_resolvedRuns, isFinal);
}

Estimate ChangeList::guessKeyless(int role, qint64 changes, Inexact why) const
{
    const JoinStatistics &statistics = m_cache.statistics(role);
    const double documents = static_cast<double>(changes) * statistics.meanFanout;
    // The rows of one statement differ, and then their keys have no more documents between them than there are.
    const qint64 mostTogether = std::max<qint64>(m_cache.documents(), std::llround(documents));
    const qint64 mostOfEach = statistics.sizes ? statistics.sizes->mostOfAnyKey() : mostTogether;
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
        const qint64 most = std::max<qint64>(m_cache.mostDocuments(run.role, key), 1);
        return {std::min(large > 0 ? static_cast<double>(large) : statistics.meanFanout, static_cast<double>(most)),
                m_cache.isIndexed(run.role) ? Inexact::Unanswered : Inexact::Unindexed, most};
    }
    if (misread == Misread::Path) [[unlikely]] {
        return {static_cast<double>(state.counted), Inexact::Drifted, m_cache.mostDocuments(run.role, key),
                m_cache.documents()};
    }
    const TracedChange *change = tracedChange(run, key);
    Estimate counted = change ? estimateTraced(run.role, *change) : estimateCounted(run, key);
    if (counted.inexact == Inexact::No && m_cache.plan().roles[run.role].countsPaths) [[unlikely]] {
        counted.inexact = Inexact::Paths;
        counted.margin.below = std::max(counted.documents - 1, 0.0);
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
    const qint64 drift = std::abs(state.drift - driftAt(run, key));
    if (drift > 0 || traced < 0) {
        return {documents, Inexact::Drifted, m_cache.mostDocuments(run.role, key), drift,
                std::min(state.drift, driftAt(run, key))};
    }
    return {documents, trustOf(run.role, key)};
}

Inexact ChangeList::trustOf(int role, KeyTable::Key key) const
{
    if (m_cache.table(role)[key].trust == KeyTable::Trust::Settled) {
        return m_isInOpenStretch ? Inexact::Untraced : Inexact::No;
    }
    return m_cache.isIndexed(role) ? Inexact::Unsettled : Inexact::Unindexed;
}

Estimate ChangeList::estimateTraced(int role, const TracedChange &change) const
{
    using enum TracedChange::State;
    const KeyTable::State &state = m_cache.table(role)[change.key];
    const qint64 most = m_cache.mostDocuments(role, change.key);
    if (change.state == Waiting || state.trust == KeyTable::Trust::None) {
        const auto today = static_cast<double>(state.counted);
        return m_cache.areLookUpsPutOff() ? Estimate{today, Inexact::Unanswered, std::max<qint64>(most, 1)}
                                          : Estimate{today, Inexact::Untraced};
    }

    const qint32 traced = state.base + change.moved;
    const auto documents = static_cast<double>(change.state == InNoDocument ? 0 : std::max(traced, 0));
    const qint64 driftBefore = std::min(state.drift, change.drift);
    const qint64 drift = std::max({state.drift, change.drift, m_cache.traced(role)->driftAtLastUnseen()}) - driftBefore;
    if (drift == 0 && traced >= 0 && change.state != MaybeInDocuments) {
        return {documents, trustOf(role, change.key)};
    }
    const bool isSurelyIn = change.state == InDocuments && change.images == TracedChange().images;
    if (isSurelyIn && m_cache.traced(role)->keysShareDrift()) {
        return {documents, Inexact::Drifted, most, drift, driftBefore};
    }
    // The census does not bound a key that has lost its documents since, unseen.
    const qint64 ceiling = m_cache.plan().roles[role].hasOneDocumentPerKey ? 1 : m_cache.documents();
    const auto highest = static_cast<double>(std::min(std::max(traced, 0) + drift, ceiling));
    return {.documents = documents,
            .inexact = Inexact::Drifted,
            .margin = {isSurelyIn ? std::min(documents, static_cast<double>(drift)) : documents,
                       std::max(highest - documents, 0.0)}};
}

} // namespace joinwatch
