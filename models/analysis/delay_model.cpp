#include "models/analysis/delay_model.h"

#include <QScopedValueRollback>

#include <cmath>

namespace joinwatch {
namespace {

/// Less than this of a document is what rounding leaves.
constexpr double residue = 0.01;

} // namespace

void DelayModel::Batch::add(const Batch &other, double share)
{
    weight += other.weight * share;
    primary += other.primary * share;
    triggered += other.triggered * share;
}

inline DelayModel::Batch DelayModel::Stage::serve(const Batch &arriving, double budget)
{
    return m_batches.empty() && arriving.weight <= budget + residue ? arriving : serveInOrder(arriving, budget);
}

DelayModel::Batch DelayModel::Stage::serveInOrder(const Batch &arriving, double budget)
{
    if (arriving.weight > 0 || arriving.triggered > 0) {
        m_batches.push_back(arriving);
        m_queued.add(arriving);
    }
    Batch served;
    while (!m_batches.empty() && served.weight + m_batches.front().weight <= budget + residue) {
        served.add(m_batches.front());
        m_batches.pop_front();
    }
    if (m_batches.empty()) {
        m_queued = {};
        return served;
    }
    const Batch head = m_batches.front();
    const double share = served.weight < budget ? (budget - served.weight) / head.weight : 0;
    served.add(head, share);
    m_batches.front().add(head, -share);
    m_queued.add(served, -1);
    return served;
}

inline void DelayModel::Ledger::record(Time time, double arrivals, double queued)
{
    if (queued < residue) {
        if (!entries.empty()) {
            entries.clear();
        }
        arrived = 0;
        return;
    }
    if (arrivals > 0) {
        arrived += arrivals;
        entries.push_back({time, arrived});
    }
    while (!entries.empty() && entries.front().arrivedSoFar <= arrived - queued + residue / 2) {
        entries.pop_front();
    }
}

DelayModel::DelayModel(const Limits &limits, double capacity)
    : m_rates{limits.combinedTps, limits.triggeredTps, capacity}
    , m_earlierLimits(limits.earlier)
{}

void DelayModel::step(Time time, const Load &arrivals)
{
    if (isIdle()) {
        m_busySince = time;
    }
    m_time = time;
    const Batch read = m_source.serve({arrivals.combined, arrivals.primary, arrivals.triggered}, m_rates.combined);
    m_triggered += read.triggered;
    const double released = m_triggered <= m_rates.triggered + residue ? m_triggered : m_rates.triggered;
    m_triggered -= released;
    m_writer.serve({read.primary + released, read.primary, released}, m_rates.capacity);
    m_primaryLedger.record(time, arrivals.primary, queued(Side::Primary));
    m_secondaryLedger.record(time, arrivals.triggered, queued(Side::Secondary));
}

void DelayModel::replay(const Timeline &timeline, TimeRange range, const std::function<void()> &whenBusy)
{
    for (const EarlierLimits &earlier : m_earlierLimits) {
        const QScopedValueRollback then(m_rates, Rates{earlier.combinedTps, earlier.triggeredTps, m_rates.capacity});
        replayAtPresentRates(timeline, {range.from, std::min(range.to, earlier.until)}, whenBusy);
        range.from = std::max(range.from, earlier.until);
    }
    replayAtPresentRates(timeline, range, whenBusy);
}

void DelayModel::replayAtPresentRates(const Timeline &timeline, TimeRange range, const std::function<void()> &whenBusy)
{
    constexpr std::chrono::minutes chunk{20};
    for (Time from = range.from; from < range.to; from += chunk) {
        const TimeRange part = overlap(range, {from, from + chunk});
        if (isIdle() && timeline.peak({Metric::Rows}, part).value <= m_rates.combined
            && timeline.peak({Metric::Triggered}, part).value <= m_rates.triggered
            && timeline.peak({Metric::Demand}, part).value <= m_rates.capacity) {
            continue;
        }
        Time time = from;
        for (const Load &arrivals : arrivalsIn(timeline, part)) {
            step(time, arrivals);
            time += Seconds(1);
            if (whenBusy && !isIdle()) {
                whenBusy();
            }
        }
    }
}

double DelayModel::queued(Side side) const
{
    if (side == Side::Primary) {
        return std::max(0.0, m_source.queued().primary + m_writer.queued().primary);
    }
    return std::max(0.0, m_source.queued().triggered + m_triggered + m_writer.queued().triggered);
}

FractionalSeconds DelayModel::ageOfOldest(Side side) const
{
    const auto &entries = ledger(side).entries;
    return entries.empty() ? Seconds() : m_time + Seconds(1) - entries.front().time;
}

BacklogPoint DelayModel::state() const
{
    return {m_time, queued(Side::Primary), queued(Side::Secondary), ageOfOldest(Side::Primary),
            ageOfOldest(Side::Secondary)};
}

DelayModel::StageTimes DelayModel::stageTimes() const
{
    return {FractionalSeconds(m_source.queued().weight / m_rates.combined),
            FractionalSeconds((m_source.queued().triggered + m_triggered) / m_rates.triggered),
            FractionalSeconds(m_writer.queued().weight / m_rates.capacity)};
}

FractionalSeconds DelayModel::wait(Side side, const Load &load) const
{
    const StageTimes times = stageTimes();
    const double untilWriter = (side == Side::Primary ? times.source : std::max(times.source, times.trigger)).count();
    // By then, all this has reached the writer ahead of the change.
    const double laterPrimary = std::min(load.primary, m_rates.combined) * (untilWriter - times.source.count());
    const double released = m_rates.triggered * std::min(untilWriter, times.trigger.count());
    const double ahead = m_writer.queued().weight + m_source.queued().primary + laterPrimary + released;
    return FractionalSeconds(std::max(untilWriter, ahead / m_rates.capacity));
}

FractionalSeconds DelayModel::longestDelayAhead(Side side, const Load &load) const
{
    const FractionalSeconds lastWait = wait(side, load);
    const double documents = queued(side);
    FractionalSeconds longest{};
    for (const Ledger::Entry &entry : ledger(side).entries) {
        const double shareBehind = (ledger(side).arrived - entry.arrivedSoFar) / documents;
        longest = std::max(longest, m_time + Seconds(1) - entry.time + lastWait * (1 - shareBehind));
    }
    return longest;
}

std::optional<FractionalSeconds> DelayModel::timeToClear(const Load &load, const RecurringJobs &jobs) const
{
    if (isIdle()) {
        return FractionalSeconds();
    }
    const auto source = timeToDrain(m_source.queued().weight, m_rates.combined - load.combined, jobs.combined);
    const auto trigger =
        timeToDrain(m_source.queued().triggered + m_triggered, m_rates.triggered - load.triggered, jobs.triggered);
    const auto writer =
        timeToDrain(queued(Side::Primary) + queued(Side::Secondary), m_rates.capacity - load.primary - load.triggered,
                    std::ranges::max(jobs.primary, jobs.triggered, {}, &RecurringJob::rate));
    // In a row of queues, all are empty once the slowest stage has served everything that must pass it.
    return source && trigger && writer ? std::max({source, trigger, writer}) : std::nullopt;
}

double DelayModel::growthPerSecond(const Load &load, const RecurringJobs &jobs) const
{
    if (const auto time = timeToClear(load, jobs)) {
        return time->count() > 0 ? -(queued(Side::Primary) + queued(Side::Secondary)) / time->count() : 0;
    }
    const double shareRead = std::min(1.0, m_rates.combined / std::max(load.combined, 1.0));
    const double released =
        m_triggered > 0 ? m_rates.triggered : std::min(m_rates.triggered, load.triggered * shareRead);
    return load.primary + load.triggered - std::min(m_rates.capacity, load.primary * shareRead + released);
}

std::optional<FractionalSeconds> timeToDrain(double queued, double spareRate, const RecurringJob &job)
{
    if (queued <= residue && spareRate >= 0) {
        return FractionalSeconds();
    }
    if (spareRate <= 0) {
        return std::nullopt;
    }
    // Only the runs that come before the queue is empty add to it.
    const double betweenRuns = spareRate + job.rate();
    const double leftAtNextRun = std::max(0.0, queued - betweenRuns * job.dueIn.count());
    const double runs = std::ceil(leftAtNextRun / (spareRate * job.period.count()));
    return FractionalSeconds((queued + runs * job.size) / betweenRuns);
}

std::vector<Load> arrivalsIn(const Timeline &timeline, TimeRange range)
{
    const std::vector<qint64> primary = timeline.values({Metric::Rows, Series::primaryTable}, range);
    const std::vector<qint64> combined = timeline.values({Metric::Rows}, range);
    const std::vector<qint64> triggered = timeline.values({Metric::Triggered}, range);
    const auto amount = [](qint64 count) {
        return static_cast<double>(std::max<qint64>(count, 0));
    };
    std::vector<Load> arrivals(primary.size());
    for (std::size_t second = 0; second < arrivals.size(); ++second) {
        arrivals[second] = {amount(primary[second]), amount(combined[second]), amount(triggered[second])};
    }
    return arrivals;
}

} // namespace joinwatch
