#include "models/verify/loss_patterns.h"

#include <cmath>

namespace joinwatch {
namespace {

constexpr qint64 fewestInCluster = 3;
constexpr double shareInCluster = 0.8;

/// The share at which so many hits or fewer have that chance, by bisection of the binomial distribution.
double shareWithChance(qint64 hits, qint64 trials, double chance)
{
    const auto chanceAt = [=](double share) {
        double logOfTerm = static_cast<double>(trials) * std::log1p(-share);
        double sum = std::exp(logOfTerm);
        for (qint64 hit = 1; hit <= hits; ++hit) {
            logOfTerm +=
                std::log(static_cast<double>(trials - hit + 1) / static_cast<double>(hit) * share / (1 - share));
            sum += std::exp(logOfTerm);
        }
        return sum;
    };
    double low = 0;
    double high = 1;
    for (int step = 0; step < 40; ++step) {
        const double middle = (low + high) / 2;
        (chanceAt(middle) > chance ? low : high) = middle;
    }
    return high;
}

} // namespace

/// Clopper and Pearson's, which hold even for none wrong. What is unsettled may be wrong too.
std::optional<ShareBounds> boundsOf(const Verification &result)
{
    if (!result.request.sample || result.checked == 0) {
        return std::nullopt;
    }
    const qint64 most = std::min(result.wrong() + result.unsettled, result.checked);
    if (result.checked >= result.expected) {
        const auto all = static_cast<double>(result.checked);
        return ShareBounds{static_cast<double>(result.wrong()) / all, static_cast<double>(most) / all};
    }
    return ShareBounds{result.wrong() == 0 ? 0 : shareWithChance(result.wrong() - 1, result.checked, 0.975),
                       shareWithChance(most, result.checked, 0.025)};
}

std::optional<QString> clusteredJoin(const Verification &result)
{
    for (const auto &[join, documents] : result.joins.asKeyValueRange()) {
        if (result.tables.size() > 1 && documents >= fewestInCluster
            && static_cast<double>(documents) >= shareInCluster * static_cast<double>(result.wrong())) {
            return join;
        }
    }
    return std::nullopt;
}

std::optional<TimeRange> clusteredTime(const Verification &result)
{
    std::vector<Time> times;
    qint64 explained = 0;
    for (const auto &[change, documents] : result.lostChanges) {
        times.push_back(change.time);
        explained += documents;
    }
    if (!result.logStart || std::ssize(times) < fewestInCluster || explained * 2 < result.wrong()) {
        return std::nullopt;
    }
    const auto held = static_cast<size_t>(std::ceil(shareInCluster * static_cast<double>(times.size())));
    TimeRange shortest{times.front(), times[held - 1]};
    for (size_t first = 1; first + held <= times.size(); ++first) {
        shortest = std::min(shortest, {times[first], times[first + held - 1]},
                            [](TimeRange left, TimeRange right) { return left.length() < right.length(); });
    }
    // Those that lie close by belong to the same stretch.
    const Seconds reach = shortest.length() / 2 + Seconds(1);
    const TimeRange stretch{*std::ranges::lower_bound(times, shortest.from - reach),
                            *std::prev(std::ranges::upper_bound(times, shortest.to + reach)) + Seconds(1)};
    return stretch.length() * 4 <= result.finished - *result.logStart ? std::optional(stretch) : std::nullopt;
}

} // namespace joinwatch
