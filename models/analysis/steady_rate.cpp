#include "models/analysis/steady_rate.h"

#include "models/analysis/rates.h"

#include <cmath>

namespace joinwatch {
namespace {

constexpr Seconds levelPeriod{60};
/// Bursts closer together than this show three times in a minute, and are judged there as one overload.
constexpr Seconds shortestJobPause{15};
constexpr std::size_t fewestRepeats = 3;

/// The mean of the seconds within the limit.
double calmLevel(std::vector<qint64> counts, double limit)
{
    std::erase_if(counts, [limit](qint64 count) { return static_cast<double>(count) > limit; });
    const std::size_t latest = std::min<std::size_t>(counts.size(), judgingPeriod.count());
    const double overMinute = meanOf(counts).value_or(0);
    const double lately = meanOf(std::span(counts).last(latest)).value_or(0);

    // The minute's mean is the steadier, unless the load has clearly moved to another level.
    constexpr double clearChange = 0.3;
    return std::abs(lately - overMinute) > clearChange * overMinute ? lately : overMinute;
}

/// How many more calm seconds would complete the cycle of the last burst, going by the bursts before it.
double restOfCycle(const std::vector<qsizetype> &busySeconds, qsizetype end)
{
    qsizetype cycles = 0;
    qsizetype paused = 0;
    qsizetype lastStart = busySeconds.front();
    for (std::size_t index = 1; index < busySeconds.size(); ++index) {
        if (const qsizetype pause = busySeconds[index] - busySeconds[index - 1] - 1; pause > 0) {
            ++cycles;
            paused += pause;
            lastStart = busySeconds[index];
        }
    }
    if (cycles == 0) {
        return 0;
    }
    const auto restOf = [cycles](qsizetype inAllCycles, qsizetype soFar) {
        return std::max(0.0,
                        static_cast<double>(inAllCycles) / static_cast<double>(cycles) - static_cast<double>(soFar));
    };
    // Neither a dip in a flood nor a spike long before it makes the flood a burst.
    return std::min(restOf(lastStart - busySeconds.front(), end - lastStart),
                    restOf(paused, end - busySeconds.back() - 1));
}

/// The mean of an overload that has lasted or come back, and has not now paused for much longer than before.
std::optional<double> ongoingOverload(const std::vector<qint64> &counts, double limit, double calm)
{
    std::vector<qsizetype> busySeconds;
    qsizetype longestPause = 0;
    for (qsizetype second = 0; second < std::ssize(counts); ++second) {
        if (static_cast<double>(counts[second]) > limit) {
            longestPause = busySeconds.empty() ? 0 : std::max(longestPause, second - busySeconds.back() - 1);
            busySeconds.push_back(second);
        }
    }
    if (busySeconds.size() < fewestRepeats) {
        return std::nullopt;
    }

    constexpr qsizetype shortestOverload = 5;
    const bool hasLasted =
        busySeconds.size() == counts.size() || busySeconds.back() - busySeconds.front() + 1 >= shortestOverload;
    const qsizetype pause = std::ssize(counts) - busySeconds.back() - 1;
    if (!hasLasted || pause > 2 * longestPause + 1) {
        return std::nullopt;
    }
    const auto soFar = static_cast<double>(std::ssize(counts) - busySeconds.front());
    const double rest = restOfCycle(busySeconds, std::ssize(counts));
    return (*meanOf(std::span(counts).subspan(busySeconds.front())) * soFar + calm * rest) / (soFar + rest);
}

/// Seconds above the limit with no long pause between them.
struct Burst
{
    TimeRange range;
    double size = 0; ///< What it adds to the calm level.
};

std::vector<Burst> burstsIn(const Timeline &timeline, Series series, TimeRange range, double limit, double calm)
{
    std::vector<Burst> bursts;
    if (timeline.peak(series, range).value <= limit) {
        return bursts;
    }
    Time time = range.from;
    for (const qint64 count : timeline.values(series, range)) {
        if (static_cast<double>(count) > limit) {
            if (bursts.empty() || time - bursts.back().range.to >= shortestJobPause) {
                bursts.push_back({{time, time}});
            }
            bursts.back().range.to = time + Seconds(1);
            bursts.back().size += static_cast<double>(count) - calm;
        }
        time += Seconds(1);
    }
    return bursts;
}

/// The job that these bursts are runs of, unless they are too few or the next is overdue.
std::optional<RecurringJob> jobOf(std::span<Burst> runs, Time now)
{
    if (runs.size() < fewestRepeats) {
        return std::nullopt;
    }
    constexpr std::size_t mostRuns = 6;
    std::ranges::sort(runs, {}, [](const Burst &run) { return run.range.from; });
    runs = runs.last(std::min(runs.size(), mostRuns));

    // The last run may not have ended, so it has no size yet.
    std::vector<double> sizes;
    Seconds longestCycle{};
    for (std::size_t index = 0; index + 1 < runs.size(); ++index) {
        sizes.push_back(runs[index].size);
        longestCycle = std::max(longestCycle, runs[index + 1].range.from - runs[index].range.from);
    }
    const FractionalSeconds sinceLast = now - runs.back().range.from;
    if (sinceLast > 1.5 * longestCycle) {
        return std::nullopt;
    }
    std::ranges::sort(sizes);
    const double median = sizes[(sizes.size() - 1) / 2];
    const auto period = FractionalSeconds(runs.back().range.from - runs.front().range.from) / sizes.size();
    return RecurringJob{median, period, std::max(period - sinceLast, FractionalSeconds())};
}

/// Bursts of about one size are taken for one job, so that small spikes do not make a huge one-off recur.
std::vector<RecurringJob> jobsAmong(std::vector<Burst> bursts, Time now)
{
    constexpr double widestSpread = 3;
    std::ranges::sort(bursts, std::greater(), &Burst::size);
    std::vector<RecurringJob> jobs;
    for (auto largest = bursts.begin(); largest != bursts.end();) {
        const auto end = std::find_if(std::next(largest), bursts.end(),
                                      [&](const Burst &burst) { return burst.size * widestSpread < largest->size; });
        if (const std::optional<RecurringJob> job = jobOf({largest, end}, now)) {
            jobs.push_back(*job);
        }
        largest = end;
    }
    return jobs;
}

} // namespace

SteadyRate steadyRate(const Timeline &timeline, Series series, double limit, const Moment &moment)
{
    // Zooming in must not change the forecast, so this reads beyond the start of the range.
    const Time now = moment.seen.to;
    const auto last = [&](Seconds length) {
        return TimeRange{std::max(moment.historyStart, now - length), now};
    };
    const std::vector<qint64> minute = seenCounts(timeline, series, last(levelPeriod));
    const double calm = calmLevel(minute, limit);
    const std::vector<Burst> bursts = burstsIn(timeline, series, last(std::chrono::hours(1)), limit, calm);

    SteadyRate steady{calm};
    bool isAnotherRun = false;
    for (const RecurringJob &job : jobsAmong(bursts, now)) {
        steady.mean += job.rate();
        steady.job = std::ranges::max(steady.job, job, {}, &RecurringJob::rate);
        isAnotherRun |= bursts.back().size <= 2 * job.size && bursts.back().range.length() < levelPeriod;
    }
    const std::optional<double> overload = ongoingOverload(minute, limit, calm);
    return overload && !isAnotherRun ? SteadyRate{*overload} : steady;
}

} // namespace joinwatch
