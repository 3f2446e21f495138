#include "models/views/ticks.h"

#include "models/core/format.h"

#include <QDateTime>

#include <algorithm>
#include <cmath>

namespace joinwatch {
namespace {

using namespace std::chrono_literals;

Seconds tickInterval(Seconds length, int most)
{
    const std::initializer_list<Seconds> intervals{1s,    2s,    5s,    10s, 15s, 30s, 1min, 2min, 5min,
                                                   10min, 15min, 30min, 1h,  2h,  3h,  6h,   12h};
    for (const Seconds interval : intervals) {
        if (length / interval < most) {
            return interval;
        }
    }
    return 24h * (length / 24h / most + 1);
}

} // namespace

double roundAxisTop(double value)
{
    const double least = std::max(value, 2.0);
    const double magnitude = std::pow(10, std::floor(std::log10(least)));
    for (const double step : {1, 2, 3, 4, 5, 6, 8}) {
        const double top = step * magnitude;
        if (top >= least && std::fmod(top, 2) == 0) {
            return top;
        }
    }
    return 10 * magnitude;
}

double roundDurationTop(double seconds)
{
    const std::initializer_list<Seconds> tops{2s, 4s, 10s, 20s, 40s, 1min, 2min, 4min, 10min, 20min, 40min, 1h};
    for (const FractionalSeconds top : tops) {
        if (top.count() >= seconds) {
            return top.count();
        }
    }
    constexpr double hour = 3600;
    return roundAxisTop(seconds / hour) * hour;
}

std::vector<TimeTick> timeTicks(TimeRange range, const QTimeZone &zone, int most)
{
    const Seconds interval = tickInterval(range.length(), std::max(most, 1));
    const Seconds offset(inZone(range.from, zone).offsetFromUtc());
    const Seconds pastRound = (range.from.time_since_epoch() + offset) % interval;

    std::vector<TimeTick> ticks;
    for (Time time = range.from + (interval - pastRound) % interval; time <= range.to; time += interval) {
        const QDateTime local = inZone(time, zone);
        QStringView format = interval < 1min ? QStringView(u"HH:mm:ss") : QStringView(u"HH:mm");
        if (interval >= 24h || (interval >= 1h && local.time() == QTime(0, 0))) {
            format = u"MM-dd";
        }
        ticks.push_back({time, local.toString(format)});
    }
    return ticks;
}

} // namespace joinwatch
