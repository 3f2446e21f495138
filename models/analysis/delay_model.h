#pragma once

#include "models/analysis/backlog_series.h"

#include <deque>
#include <functional>

namespace joinwatch {

/// Three fluid queues in a row, stepped by the second. Source rows drain in order at the combined limit; the writes
/// that they trigger then drain at the triggered limit; those and the primary changes share one writer, in order.
class DelayModel
{
public:
    struct Rates
    {
        double combined = 0;
        double triggered = 0;
        double capacity = 0;
    };

    /// How long each stage needs for what is queued at it or before it.
    struct StageTimes
    {
        FractionalSeconds source{};
        FractionalSeconds trigger{};
        FractionalSeconds writer{};
    };

    DelayModel(const Limits &limits, double capacity);

    void setRates(const Rates &rates) { m_rates = rates; }

    /// Lets one second's changes arrive, and serves the queues for that second.
    void step(Time time, const Load &arrivals);
    /// Steps through the range at the limits of each time. Gaps count as quiet. `whenBusy` sees each second that leaves
    /// a queue.
    void replay(const Timeline &timeline, TimeRange range, const std::function<void()> &whenBusy = {});

    bool isIdle() const { return m_source.isEmpty() && m_triggered <= 0 && m_writer.isEmpty(); }
    /// The first second of the present backlog.
    Time busySince() const { return m_busySince; }
    bool isWriterFull() const { return !m_writer.isEmpty(); }
    BacklogPoint state() const;
    FractionalSeconds ageOfOldest(Side side) const;
    StageTimes stageTimes() const;

    /// How long a change made now will wait, if `load` goes on.
    FractionalSeconds wait(Side side, const Load &load) const;
    /// The longest that any write now queued will have waited once it is written.
    FractionalSeconds longestDelayAhead(Side side, const Load &load) const;
    /// Unset when the queues never empty under `load`.
    std::optional<FractionalSeconds> timeToClear(const Load &load, const RecurringJobs &jobs = {}) const;
    double growthPerSecond(const Load &load, const RecurringJobs &jobs) const;

private:
    /// Primary and triggered writes that pass a stage together, and what they count for at that stage.
    struct Batch
    {
        double weight = 0;
        double primary = 0;
        double triggered = 0;

        void add(const Batch &other, double share = 1);
    };

    class Stage
    {
    public:
        /// Queues `arriving`, and returns what leaves within `budget`.
        Batch serve(const Batch &arriving, double budget);
        bool isEmpty() const { return m_batches.empty(); }
        const Batch &queued() const { return m_queued; }

    private:
        Batch serveInOrder(const Batch &arriving, double budget);

        std::deque<Batch> m_batches;
        Batch m_queued;
    };

    /// When each queued write of one side arrived.
    struct Ledger
    {
        struct Entry
        {
            Time time;
            double arrivedSoFar = 0;
        };

        void record(Time time, double arrivals, double queued);

        std::deque<Entry> entries;
        double arrived = 0;
    };

    void replayAtPresentRates(const Timeline &timeline, TimeRange range, const std::function<void()> &whenBusy);
    double queued(Side side) const;
    const Ledger &ledger(Side side) const { return side == Side::Primary ? m_primaryLedger : m_secondaryLedger; }

    Rates m_rates;
    std::vector<EarlierLimits> m_earlierLimits;
    Stage m_source;
    double m_triggered = 0;
    Stage m_writer;
    Ledger m_primaryLedger;
    Ledger m_secondaryLedger;
    Time m_time; ///< The second last stepped.
    Time m_busySince;
};

/// Until one queue is first empty, or unset for never. `spareRate` is what a load that includes `job` leaves.
std::optional<FractionalSeconds> timeToDrain(double queued, double spareRate, const RecurringJob &job);

/// What arrived in each second of the range.
std::vector<Load> arrivalsIn(const Timeline &timeline, TimeRange range);

} // namespace joinwatch
