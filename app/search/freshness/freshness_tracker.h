#pragma once

#include "app/search/freshness/field_map.h"
#include "app/search/freshness/probe_order.h"
#include "models/timeline/update.h"

namespace joinwatch {

/// Decides, for one side, what to search for and what the answers say about the delay.
/// It works in rounds: nextProbe() and record() a few times, then endRound(). It does no I/O and has no clock.
class FreshnessTracker
{
public:
    /// `fields` must outlive it. `interval` is the time between rounds.
    FreshnessTracker(Side side, const FieldMap &fields, Seconds interval);

    void add(const RowChange &change);
    /// Leaves alone the changes committed before `time`, while later changes of their rows may still be unread.
    void holdBefore(PreciseTime time) { m_order.holdBefore(time); }
    /// Drops them for good, since later changes of their rows were missed.
    void forgetBefore(PreciseTime time);
    bool hasSamples() const { return !m_queue.isEmpty(); }

    std::optional<Probe> nextProbe(PreciseTime now);
    /// The answer to the last probe, and when it came.
    void record(const Sighting &sighting, PreciseTime now);
    /// The server will never accept the last probe.
    void reject(const QString &reason);
    /// Adds at most one delay to `report`.
    void endRound(PreciseTime now, Update &report);

    /// Empty while delays are being measured.
    QString whyNotMeasured() const;

private:
    using Id = SampleQueue::Id;
    using State = SampledChange::State;

    Probe probeFor(SampledChange &change);
    void recordShown(const Id &id, PreciseTime now);
    void recordStale(const Id &id, qint64 suspects, PreciseTime now);
    void recordUnclear(const Id &id, const QString &reason, PreciseTime now);
    void adjustTrust(const SampledChange &change, int step);
    void noteFailure(const QString &reason);
    void dropOvertaken(PreciseTime now, Update &report);

    Side m_side;
    const FieldMap &m_fields;
    Seconds m_interval;
    SampleQueue m_queue;
    ProbeOrder m_order{m_queue};
    std::map<std::pair<int, QString>, int> m_trust; ///< By role and column: rises when its values are found.

    Probe m_lastProbe;
    std::optional<Milliseconds> m_longestThisRound;
    int m_overtakes = 0; ///< Later changes found in a row while the oldest made no progress.

    std::optional<Milliseconds> m_lastDelay;
    int m_failuresInARow = 0;
    QString m_lastFailure;
};

} // namespace joinwatch
