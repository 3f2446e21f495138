#include "models/core/format.h"

#include "models/core/text.h"

#include <QDateTime>
#include <QLocale>

#include <array>
#include <cmath>

namespace joinwatch {
namespace {

QString withoutTrailingZeros(double number, int decimals)
{
    const double scale = std::pow(10.0, decimals);
    return QString::number(std::round(number * scale) / scale, 'f', QLocale::FloatingPointShortest);
}

/// Three significant digits and a metric prefix, for a count of at least 1,000.
QString withMetricPrefix(double count, bool keepZeros)
{
    static constexpr std::array prefixes{u'k', u'M', u'G', u'T'};
    std::size_t prefix = 0;
    double scaled = count / 1000;
    while (std::abs(scaled) >= 999.5 && prefix + 1 < prefixes.size()) {
        scaled /= 1000;
        ++prefix;
    }
    int decimals = 0;
    if (std::abs(scaled) < 9.995) {
        decimals = 2;
    } else if (std::abs(scaled) < 99.95) {
        decimals = 1;
    }
    const QString digits = keepZeros ? QString::number(scaled, 'f', decimals) : withoutTrailingZeros(scaled, decimals);
    return digits + u' ' + QChar(prefixes.at(prefix));
}

} // namespace

QString formatExact(double count)
{
    static const QLocale grouping(QLocale::English);
    return grouping.toString(qRound64(count));
}

QString formatCount(double count)
{
    return std::abs(count) < 99'999.5 ? formatExact(count) : withMetricPrefix(count, true);
}

QString formatShortCount(double count)
{
    return std::abs(count) < 9'999.5 ? formatExact(count) : withMetricPrefix(count, false);
}

QString formatNumber(double number)
{
    if (number > 0 && number < 0.005) {
        return QStringLiteral("<0.01");
    }
    if (std::abs(number) < 100) {
        return withoutTrailingZeros(number, std::abs(number) < 0.1 ? 2 : 1);
    }
    return formatCount(number);
}

QString formatPercent(double share)
{
    if (share > 0 && share < 0.005) {
        return QStringLiteral("<1%");
    }
    if (share < 1 && share >= 0.995) {
        return QStringLiteral(">99%");
    }
    return formatExact(share * 100) + u'%';
}

QString formatMegabytes(double bytes)
{
    return formatNumber(bytes / 1e6);
}

QString onOneLine(QString text)
{
    std::ranges::replace_if(text, [](QChar letter) { return letter.category() == QChar::Other_Control; }, u' ');
    return text.simplified();
}

QString formatDuration(FractionalSeconds duration)
{
    return formatDuration(duration, {Text::tr("%1 s"), Text::tr("%1 min"), Text::tr("%1 h"), Text::tr("%1 d")});
}

QString formatDuration(FractionalSeconds duration, const DurationUnits &units)
{
    using namespace std::chrono_literals;
    if (duration < 120s) {
        return units.seconds.arg(withoutTrailingZeros(duration / 1s, duration < 10s ? 1 : 0));
    }
    if (duration < 120min) {
        return units.minutes.arg(withoutTrailingZeros(duration / 1min, 0));
    }
    if (duration < 48h) {
        return units.hours.arg(withoutTrailingZeros(duration / 1h, 1));
    }
    return units.days.arg(formatNumber(duration / 24h));
}

QDateTime inZone(Time time, const QTimeZone &zone)
{
    return QDateTime::fromSecsSinceEpoch(time.time_since_epoch().count(), zone);
}

QString formatClock(Time time, const QTimeZone &zone)
{
    return inZone(time, zone).time().toString(Qt::ISODate);
}

QString formatDateTime(Time time, const QTimeZone &zone)
{
    return inZone(time, zone).date().toString(Qt::ISODate) + u' ' + formatClock(time, zone);
}

QString formatZone(Time time, const QTimeZone &zone)
{
    const int offsetMinutes = inZone(time, zone).offsetFromUtc() / 60;
    QString name = QStringLiteral("UTC");
    if (offsetMinutes != 0) {
        name += (offsetMinutes < 0 ? u'-' : u'+') + QString::number(std::abs(offsetMinutes) / 60);
    }
    if (offsetMinutes % 60 != 0) {
        name += QStringLiteral(":%1").arg(std::abs(offsetMinutes) % 60, 2, 10, QChar(u'0'));
    }
    return name;
}

QString formatRange(TimeRange range, const QTimeZone &zone)
{
    const QString from = formatDateTime(range.from, zone);
    const QString fromZone = formatZone(range.from, zone);
    const QString toZone = formatZone(range.to, zone);
    if (fromZone != toZone) {
        return QStringLiteral("%1 %2 – %3 %4").arg(from, fromZone, formatDateTime(range.to, zone), toZone);
    }
    if (inZone(range.from, zone).date() != inZone(range.to, zone).date()) {
        return QStringLiteral("%1 – %2 %3").arg(from, formatDateTime(range.to, zone), toZone);
    }
    return QStringLiteral("%1–%2 %3").arg(from, formatClock(range.to, zone), toZone);
}

QString formatIso(Time time)
{
    return inZone(time, QTimeZone::utc()).toUTC().toString(Qt::ISODate); // Without toUTC(), Z would be +00:00.
}

} // namespace joinwatch
