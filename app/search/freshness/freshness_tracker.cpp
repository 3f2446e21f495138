#include "app/search/freshness/freshness_tracker.h"

#include "models/core/text.h"

#include <algorithm>

namespace joinwatch {
namespace {

/// Beyond one round, how long a change may take to reach the probe, and a search to be answered.
constexpr Seconds timingSlack{4};
/// A younger change that has not shown is on its ordinary way, and its row's next change may be too.
constexpr Seconds ordinaryWait{2};

constexpr int skippedAfterOvertakes = 10;
constexpr int mostTrust = 3;
constexpr int failuresUntilNotMeasured = 10;

} // namespace

FreshnessTracker::FreshnessTracker(Side side, const FieldMap &fields, Seconds interval)
    : m_side(side)
    , m_fields(fields)
    , m_interval(interval)
{}

void FreshnessTracker::add(const RowChange &change)
{
    RowChange synced = change;
    std::erase_if(synced.columns, [&](const auto &column) { return !m_fields.isSynced(change.role, column.name); });
    if (!synced.columns.empty() || change.columns.empty()) {
        m_queue.add(synced);
    }
}

void FreshnessTracker::forgetBefore(PreciseTime time)
{
    for (const Id &id : m_queue.select([time](const SampledChange &change) { return change.committed < time; })) {
        m_queue.remove(id);
    }
}

std::optional<Probe> FreshnessTracker::nextProbe(PreciseTime now)
{
    while (const std::optional<Id> id = m_order.next(now)) {
        try {
            m_lastProbe = probeFor(*m_queue.find(*id));
            m_order.noteProbed(*id);
            return m_lastProbe;
        } catch (const Error &error) {
            noteFailure(error.message());
            m_queue.remove(*id);
        }
    }
    return std::nullopt;
}

Probe FreshnessTracker::probeFor(SampledChange &change)
{
    Probe probe{change.role, m_fields.keyFields(change.role, change.key.size()), change.key};

    const auto merit = [&](const ColumnHistory &history) {
        const bool isWaitedFor = change.state == State::Waiting && history.column.name == change.probedColumn;
        return std::tuple(isWaitedFor, m_trust[{change.role, history.column.name}], !history.stale.isEmpty());
    };
    std::ranges::sort(change.columns, std::greater(), merit);

    QString obstacle = Text::tr("The sampled rows of %1 went back to earlier values, so old and new look the same.")
                           .arg(m_fields.labelOf(change.role));
    for (const ColumnHistory &history : change.columns) {
        if (!history.isDecidable) {
            continue;
        }
        try {
            probe.field = m_fields.valueField(change.role, history.column);
        } catch (const Error &error) {
            obstacle = error.message();
            continue;
        }
        if (change.probedColumn != history.column.name) {
            change.probedColumn = history.column.name;
            change.lastMissed.reset();
        }
        probe.kind = history.column.kind;
        probe.freshValues = history.fresh;
        probe.staleValues = history.stale;
        return probe;
    }
    throw Error(obstacle);
}

void FreshnessTracker::record(const Sighting &sighting, PreciseTime now)
{
    const Id id = m_order.lastProbed();
    SampledChange *change = m_queue.find(id);
    if (!change) {
        return;
    }
    const QString table = m_fields.labelOf(change->role);
    Showing showing = showingOf(m_lastProbe, sighting);
    if (!change->historyOf(change->probedColumn)->isDecidable) {
        showing = Showing::Ambiguous; // It went back while the search was under way.
    }

    switch (showing) {
    case Showing::Shown:
        recordShown(id, now);
        break;
    case Showing::Stale:
        recordStale(id, sighting.suspects, now);
        break;
    case Showing::OtherValue:
        adjustTrust(*change, -1);
        recordUnclear(id,
                      Text::tr("The field %1 holds neither the old nor the new values of %2 in %3. The sync may "
                               "transform them, or be behind by several changes.")
                          .arg(m_lastProbe.field, change->probedColumn, table),
                      now);
        break;
    case Showing::NoDocuments:
        if (m_side == Side::Primary) {
            recordUnclear(id, Text::tr("No document has the key of a sampled row of %1 as its id.").arg(table), now);
        } else {
            // A document that joins the row later would say nothing about this change.
            reject(Text::tr("No document was found for the sampled rows of %1.").arg(table));
        }
        break;
    case Showing::Ambiguous:
        adjustTrust(*change, -1);
        reject(Text::tr("In the field %1, the old and the new values look the same.").arg(m_lastProbe.field));
        break;
    case Showing::TooMany:
        reject(Text::tr("The sampled rows of %1 have too many documents to check without searching the field %2.")
                   .arg(table, m_lastProbe.field));
        break;
    }
}

void FreshnessTracker::recordShown(const Id &id, PreciseTime now)
{
    const SampledChange &change = m_queue.at(id);
    // Without the old value, as with a minimal row image, the field may have held the new one all along.
    if (change.lastMissed || !m_lastProbe.staleValues.isEmpty()) {
        // It showed at some time since the last miss. If that is long ago, the delay could be anything.
        const Milliseconds delay = std::max(now - change.committed, Milliseconds(0));
        const Milliseconds uncertainty = now - change.lastMissed.value_or(change.committed);
        const bool isMeasured = uncertainty <= std::max<Milliseconds>(m_interval + timingSlack, delay / 10);
        if (isMeasured) {
            m_longestThisRound = std::max(m_longestThisRound.value_or(delay), delay);
        }
        m_order.noteShown(change.committed, isMeasured);

        const std::optional<Id> waiting = m_order.oldestWaiting();
        m_overtakes = waiting && *waiting < id ? m_overtakes + 1 : 0;
        adjustTrust(change, 1);
        m_failuresInARow = 0;
    }
    m_queue.remove(id);
}

void FreshnessTracker::recordStale(const Id &id, qint64 suspects, PreciseTime now)
{
    SampledChange &change = *m_queue.find(id);
    if (change.state != State::Waiting) {
        m_order.noteWaiting();
    }
    if (change.state != State::Waiting || suspects < change.suspects) {
        m_overtakes = 0;
    }
    change.state = State::Waiting;
    change.suspects = suspects;
    change.lastMissed = now;
    m_failuresInARow = 0;
}

void FreshnessTracker::recordUnclear(const Id &id, const QString &reason, PreciseTime now)
{
    SampledChange &change = *m_queue.find(id);
    change.state = State::Unclear;
    change.lastMissed = now;
    if (++change.unclearProbes == ProbeOrder::patienceWithUnclear) {
        noteFailure(reason);
    }
    const bool isPassed = m_order.hasShownAfter(change.committed + timingSlack);
    if (change.unclearProbes >= ProbeOrder::patienceWithUnclear && isPassed) {
        m_queue.remove(id);
    }
}

void FreshnessTracker::reject(const QString &reason)
{
    noteFailure(reason);
    m_queue.remove(m_order.lastProbed());
}

void FreshnessTracker::adjustTrust(const SampledChange &change, int step)
{
    int &trust = m_trust[{change.role, change.probedColumn}];
    trust = std::clamp(trust + step, -mostTrust, mostTrust);
}

void FreshnessTracker::noteFailure(const QString &reason)
{
    ++m_failuresInARow;
    m_lastFailure = reason;
}

void FreshnessTracker::endRound(PreciseTime now, Update &report)
{
    dropOvertaken(now, report);

    std::optional<Milliseconds> delay = std::exchange(m_longestThisRound, std::nullopt);
    bool stillWaiting = false;
    if (const std::optional<Id> waiting = m_order.oldestWaiting(); waiting && m_order.isProbedThisRound(*waiting)) {
        const SampledChange &change = m_queue.at(*waiting);
        const Milliseconds age = change.lastMissed.value_or(change.committed) - change.committed;
        // While older changes remain to be looked at, a lower figure would only be a dip in the chart.
        const bool isUnderstated = m_lastDelay && age < *m_lastDelay * 0.9 && !m_order.isFrontFound();
        if (age >= ordinaryWait && age > delay && !isUnderstated) {
            delay = age;
            stillWaiting = true;
        }
    }
    m_order.endRound();

    if (delay) {
        report.delays.push_back({secondOf(now), m_side, *delay, stillWaiting, m_interval});
        m_lastDelay = delay;
        m_failuresInARow = 0;
    }
}

void FreshnessTracker::dropOvertaken(PreciseTime now, Update &report)
{
    const std::optional<Id> waiting = m_order.oldestWaiting();
    if (!waiting || m_overtakes < skippedAfterOvertakes || now - waiting->first < ProbeOrder::skippedAge) {
        return;
    }
    const QString text = Text::tr("A change to %1 has not shown in search after %2 s, although later ones have. The "
                                  "sync may have skipped it.")
                             .arg(m_fields.labelOf(m_queue.at(*waiting).role),
                                  QString::number(std::chrono::floor<Seconds>(now - waiting->first).count()));
    report.events.push_back({secondOf(now), EventKind::Index, text});
    m_queue.remove(*waiting);
    m_overtakes = 0;
}

QString FreshnessTracker::whyNotMeasured() const
{
    if (m_failuresInARow >= (m_lastDelay ? failuresUntilNotMeasured : 1)) {
        return m_lastFailure;
    }
    return m_lastDelay ? QString() : Text::tr("No recent update of a synced column has been followed into search yet.");
}

} // namespace joinwatch
