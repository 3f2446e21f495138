#include "app/commands/quantities.h"

#include "models/core/error.h"
#include "models/core/text.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <QTimeZone>

#include <array>
#include <cmath>
#include <set>

namespace joinwatch {
namespace {

constexpr int longestDurationInDays = 3650;
constexpr double largestByteSize = 1e15;

QRegularExpressionMatch matchWhole(const QString &pattern, const QString &text)
{
    const QRegularExpression expression(QRegularExpression::anchoredPattern(pattern),
                                        QRegularExpression::CaseInsensitiveOption
                                            | QRegularExpression::ExtendedPatternSyntaxOption);
    return expression.match(text.trimmed());
}

/// The instant at which the clocks of a named zone show `wallClock`, which is given as if it were UTC.
Time instantInNamedZone(const QDateTime &wallClock, const QTimeZone &zone, const QString &text)
{
    std::set<Time> candidates;
    for (const int days : {-1, 1}) {
        const int offset = zone.offsetFromUtc(wallClock.addDays(days));
        const QDateTime instant = wallClock.addSecs(-offset);
        if (zone.offsetFromUtc(instant) == offset) {
            candidates.emplace(Seconds(instant.toSecsSinceEpoch()));
        }
    }
    if (candidates.size() != 1) {
        throw Error(
            Text::tr("“%1” is skipped or repeated when the clocks change there. Give an offset, such as +02:00.")
                .arg(text));
    }
    return *candidates.begin();
}

} // namespace

Seconds parseDuration(const QString &text)
{
    if (text.trimmed() == u"0") {
        return Seconds(0);
    }
    const QString part = QStringLiteral(R"((?: (\d+ (?:\.\d+)?) \s* %1 \s* )?)");
    const auto match = matchWhole(part.arg("d") + part.arg("h") + part.arg("m(?:in)?") + part.arg("s"), text);
    if (!match.hasMatch() || match.capturedLength() == 0) {
        throw Error(Text::tr("“%1” is not a duration. Give it a unit, as in 90s, 15m, 1h30m or 7d.").arg(text));
    }

    constexpr std::array secondsPerUnit{86400, 3600, 60, 1};
    double seconds = 0;
    for (int unit = 0; unit < std::ssize(secondsPerUnit); ++unit) {
        seconds += match.captured(unit + 1).toDouble() * secondsPerUnit.at(unit);
    }
    if (FractionalSeconds(seconds) > std::chrono::days(longestDurationInDays)) {
        throw Error(
            Text::tr("“%1” is longer than the limit of %2d.").arg(text, QString::number(longestDurationInDays)));
    }
    if (std::abs(seconds - std::round(seconds)) > 1e-6) {
        throw Error(Text::tr("“%1” is not a whole number of seconds.").arg(text));
    }
    return Seconds(std::llround(seconds));
}

Time parseInstant(const QString &text)
{
    const auto match = matchWhole(QStringLiteral(R"(
        (?<year>\d{4}) - (?<month>\d\d?) - (?<day>\d\d?) (?:T|\s+)
        (?<hour>\d\d?) : (?<minute>\d\d) (?: : (?<second>\d\d) (?:[.,]\d+)? )? \s* (?<zone>[^\d\s:.,]\S*)? )"),
                                  text);
    if (!match.hasMatch()) {
        throw Error(Text::tr("“%1” is not a date, time and zone. Write it as 2027-01-02T01:00:00Z or "
                             "\"2027-01-02 09:00 +08:00\".")
                        .arg(text));
    }
    const auto number = [&](const char *name) {
        return match.captured(QLatin1String(name)).toInt();
    };
    const QDate date(number("year"), number("month"), number("day"));
    const QTime time(number("hour"), number("minute"), number("second"));
    if (!date.isValid() || !time.isValid()) {
        throw Error(Text::tr("“%1” is not a date and time that exists.").arg(text));
    }
    const QDateTime wallClock(date, time, QTimeZone::utc());
    const Time asUtc{Seconds(wallClock.toSecsSinceEpoch())};

    const QString zone = match.captured(u"zone");
    if (zone.isEmpty()) {
        const QDateTime local(date, time);
        const QString localSpelling = local.toOffsetFromUtc(local.offsetFromUtc()).toString(Qt::ISODate);
        throw Error(Text::tr("“%1” has no time zone, and this machine's may not be the one you mean. Add Z or an "
                             "offset. In this machine's zone it is %2.")
                        .arg(text, localSpelling));
    }
    if (matchWhole(QStringLiteral("Z|UTC|GMT"), zone).hasMatch()) {
        return asUtc;
    }
    const auto offset = matchWhole(QStringLiteral(R"((?:UTC|GMT)? ([+-]) (0?\d|1[0-4]) (?: :? ([0-5]\d) )?)"), zone);
    if (offset.hasMatch()) {
        const Seconds size =
            std::chrono::hours(offset.captured(2).toInt()) + std::chrono::minutes(offset.captured(3).toInt());
        return offset.captured(1) == u"+" ? asUtc - size : asUtc + size;
    }
    if (zone.contains(u'/') && QTimeZone::isTimeZoneIdAvailable(zone.toUtf8())) {
        return instantInNamedZone(wallClock, QTimeZone(zone.toUtf8()), text);
    }
    throw Error(Text::tr("“%1” does not name one time zone. Use Z, an offset such as +08:00, or a name such as "
                         "Asia/Shanghai.")
                    .arg(zone));
}

qint64 parseByteSize(const QString &text)
{
    const auto match = matchWhole(QStringLiteral(R"((\d+ (?:\.\d+)?) \s* (?: ([KMGT]) (i)? B? | B ))"), text);
    if (!match.hasMatch()) {
        throw Error(Text::tr("“%1” is not a size. Give it a unit, as in 500MB or 2GB.").arg(text));
    }
    const double base = match.captured(3).isEmpty() ? 1000 : 1024;
    const qsizetype power = QStringLiteral(" KMGT").indexOf(match.captured(2).toUpper());
    const double bytes = match.captured(1).toDouble() * std::pow(base, power);
    if (bytes < 1 || bytes > largestByteSize) {
        throw Error(Text::tr("“%1” is not between 1B and 1000TB.").arg(text));
    }
    return std::llround(bytes);
}

QSize parseImageSize(const QString &text)
{
    const auto match = matchWhole(QStringLiteral(R"((\d+) \s* [x×] \s* (\d+))"), text);
    if (!match.hasMatch()) {
        throw Error(Text::tr("“%1” is not a width and height, such as 1920x1080.").arg(text));
    }
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

int parseCount(const QString &text)
{
    const int count = QLocale(QLocale::English).toInt(text);
    if (count <= 0) {
        throw Error(Text::tr("“%1” is not a whole number above zero.").arg(text));
    }
    return count;
}

} // namespace joinwatch
