#include "models/analysis/steady_rate.h"

#include "models/analysis/rates.h"

#include <cmath>
#include <numeric>

namespace joinwatch {
namespace {

/// Busy seconds with no long pause between them.
struct Run
{
    int start = 0;
    int end = 0;
    double size = 0; ///< What it adds to the calm level.
};

/// Joins busy seconds across pauses shorter than `pause`.
std::vector<Run> runsOf(const std::vector<Run> &busySeconds, int pause)
{
    std::vector<Run> runs;
    for (const Run &second : busySeconds) {
        if (runs.empty() || second.start - runs.back().end >= pause) {
            runs.push_back(second);
        } else {
            runs.back().end = second.end;
            runs.back().size += second.size;
        }
    }
    return runs;
}

constexpr int widestSpread = 3;
constexpr int shortestJob = 5;

/// The one rule: a job is load once it has run three times in a rhythm, and until its next run is overdue.
/// A flood is a job that runs every second.
std::optional<RecurringJob> jobOf(std::span<const Run> runs, int now)
{
    constexpr std::size_t fewestRuns = 3;
    constexpr std::size_t mostRuns = 30;
    if (runs.size() < fewestRuns) {
        return std::nullopt;
    }
    // The last run may not have ended, so it has no size yet.
    const int lastCycle = runs.back().start - runs[runs.size() - 2].start;
    int longestCycle = 0;
    double total = 0;
    std::size_t first = runs.size() - 1;
    for (; first > 0 && runs.size() - first < mostRuns; --first) {
        const int cycle = runs[first].start - runs[first - 1].start;
        if (cycle > widestSpread * lastCycle || lastCycle > widestSpread * cycle) {
            break;
        }
        longestCycle = std::max(longestCycle, cycle);
        total += runs[first - 1].size;
    }
    const int sinceLast = now - runs.back().start;
    if (runs.size() - first < fewestRuns || runs.back().end - runs[first].start < shortestJob
        || sinceLast > 1.5 * longestCycle + 1) {
        return std::nullopt;
    }
    // A few unrelated bursts fit the wide spread by chance, so those must keep close time.
    constexpr std::size_t fewestIrregularRuns = 5;
    const int cycleBefore = runs[runs.size() - 2].start - runs[runs.size() - 3].start;
    if (runs.size() - first < fewestIrregularRuns && std::abs(lastCycle - cycleBefore) > lastCycle / 4 + 2) {
        return std::nullopt;
    }
    const auto cycles = static_cast<double>(runs.size() - 1 - first);
    const FractionalSeconds period((runs.back().start - runs[first].start) / cycles);
    return RecurringJob{total / cycles, period, std::max(period - Seconds(sinceLast), FractionalSeconds())};
}

/// Runs of about one size are taken for one job, so that small spikes neither make a huge run recur nor hide a job.
std::optional<RecurringJob> largestJobAmong(const std::vector<Run> &runs, int now)
{
    double tooLarge = std::numeric_limits<double>::infinity();
    for (std::vector<Run> alike;; alike.clear()) {
        double largest = 0;
        for (const Run &run : runs) {
            largest = run.size < tooLarge ? std::max(largest, run.size) : largest;
        }
        if (largest == 0) {
            return std::nullopt;
        }
        std::ranges::copy_if(runs, std::back_inserter(alike), [largest](const Run &run) {
            return run.size <= largest && run.size >= largest / widestSpread;
        });
        if (const std::optional<RecurringJob> job = jobOf(alike, now)) {
            // A flood that has outgrown the job is judged by its own rhythm.
            const Run &latest = runs.back();
            return latest.size > 2 * job->size && latest.end - latest.start >= shortestJob ? std::nullopt : job;
        }
        tooLarge = largest / widestSpread;
    }
}

} // namespace

SteadyRate steadyRate(const Timeline &timeline, Series series, double limit, const Capacity &capacity,
                      const Moment &moment)
{
    double busyAbove = limit;
    if (capacity.high < limit) {
        busyAbove = std::clamp(3 * usualRate(timeline, series, moment.last(neededHistory)), capacity.high, limit);
    }
    const bool wasBusy = timeline.peak(series, moment.last(neededHistory)).value > busyAbove;
    constexpr Seconds levelPeriod{60};
    const std::vector<qint64> counts = seenCounts(timeline, series, moment.last(wasBusy ? neededHistory : levelPeriod));

    std::vector<qint64> calmCounts;
    std::vector<Run> busySeconds;
    for (int second = 0; second < std::ssize(counts); ++second) {
        if (static_cast<double>(counts[second]) > busyAbove) {
            busySeconds.push_back({second, second + 1, static_cast<double>(counts[second])});
        } else {
            calmCounts.push_back(counts[second]);
        }
    }
    const double calm =
        meanOf(std::span(calmCounts).last(std::min<std::size_t>(calmCounts.size(), levelPeriod.count()))).value_or(0);
    for (Run &second : busySeconds) {
        second.size -= calm;
    }
    // The slowest rhythm wins, so that one run of a long job is not taken for a flood. A faster one is its present run.
    SteadyRate rate{calm};
    double leftOfLastRun = 0;
    for (const int pause : {240, 60, 15, 4, 0}) {
        const std::vector<Run> runs = runsOf(busySeconds, pause);
        const std::optional<RecurringJob> job = largestJobAmong(runs, static_cast<int>(counts.size()));
        if (job && rate.job.size == 0) {
            rate = {calm + job->rate(), *job};
            leftOfLastRun = std::max(job->size - runs.back().size, 0.0);
        } else if (job && widestSpread * job->period < rate.job.period && job->rate() > rate.job.rate()) {
            rate.presentExcess = job->rate() - rate.job.rate();
            rate.leftOfRun = leftOfLastRun;
        }
    }
    return rate;
}

double usualRate(const Timeline &timeline, Series series, TimeRange range)
{
    constexpr int fewestParts = 5;
    const Seconds step = std::clamp(range.length() / fewestParts, Seconds(1), Seconds(60));
    std::vector<qint64> sums;
    for (Time end = range.to; end - step >= range.from; end -= step) {
        if (timeline.coverage().seenLength({end - step, end}) == step) {
            sums.push_back(timeline.sum(series, {end - step, end}));
        }
    }
    if (sums.empty()) {
        return 0;
    }
    const auto median = sums.begin() + (std::ssize(sums) - 1) / 2;
    std::ranges::nth_element(sums, median);
    return static_cast<double>(*median) / static_cast<double>(step.count());
}

std::optional<FractionalSeconds> timeToDrain(double queued, double spareRate, const RecurringJob &job)
{
    if (queued < 0.5 && spareRate >= 0) {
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

} // namespace joinwatch
