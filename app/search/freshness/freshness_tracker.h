#pragma once

#include "app/search/freshness/field_map.h"
#include "app/search/freshness/sample_queue.h"
#include "models/timeline/update.h"

#include <deque>

namespace joinwatch {

/// Decides, for one side, which sampled change to search for next and what the answers say about the delay.
/// It works in rounds: nextProbe() and record() a few times, then endRound(). It does no I/O and has no clock.
class FreshnessTracker
{
public:
    /// `fields` must outlive it. `interval` is the time between rounds.
    FreshnessTracker(Side side, const FieldMap &fields, Seconds interval);

    void add(const RowChange &change);
    /// Leaves alone the changes committed before `time`, while later changes of their rows may still be unread.
    void holdBefore(PreciseTime time) { m_heldBefore = time; }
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

    static constexpr size_t bisecting = SampleQueue::capacity;

    std::optional<Id> choose(PreciseTime now) const;
    std::vector<Id> inState(State state) const;
    std::optional<Id> oldestWaiting() const;
    std::vector<Id> unprobedAtFront() const;
    bool isProbedThisRound(const Id &id) const;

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
    PreciseTime m_heldBefore;
    std::map<std::pair<int, QString>, int> m_trust; ///< By role and column: rises when its values are found.

    Probe m_lastProbe;
    std::vector<Id> m_probedThisRound;
    std::optional<Milliseconds> m_longestThisRound;

    std::deque<PreciseTime> m_shown; ///< Commit times of the changes found last.
    size_t m_stride = bisecting;     ///< How far past the last of them to look next.
    int m_overtakes = 0;             ///< Later changes found in a row while the oldest made no progress.

    std::optional<Milliseconds> m_lastDelay;
    int m_failuresInARow = 0;
    QString m_lastFailure;
};

} // namespace joinwatch
