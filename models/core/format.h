#pragma once

#include "models/core/time.h"

#include <QString>
#include <QTimeZone>

namespace joinwatch {

/// "2,700,000"
QString formatExact(double count);
/// "6,441", "40,000", "140 k", "1.74 M"
QString formatCount(double count);
/// "212", "18 k", "1.74 M", for axes and other tight places.
QString formatShortCount(double count);
/// "0.04", "1.8", "29.1", "450", "1.74 M", for rates and ratios.
QString formatNumber(double number);
/// "55%" for 0.55. Only none is "0%" and only all is "100%".
QString formatPercent(double share);
/// "0.3" for 300,000 bytes; the caller adds "MB" or "MB/s".
QString formatMegabytes(double bytes);

/// Turns line breaks and control characters into spaces, so that a server's text cannot pose as the output around it.
QString onOneLine(QString text);

/// Patterns with %1 for the number.
struct DurationUnits
{
    QString seconds;
    QString minutes;
    QString hours;
    QString days;
};

/// "1.2 s", "45 s", "20 min", "3.5 h", "4 d", in the language of the interface.
QString formatDuration(FractionalSeconds duration);
QString formatDuration(FractionalSeconds duration, const DurationUnits &units);

QDateTime inZone(Time time, const QTimeZone &zone);
/// "01:40:02"
QString formatClock(Time time, const QTimeZone &zone);
/// "2027-01-02 01:40:02"
QString formatDateTime(Time time, const QTimeZone &zone);
/// "UTC", "UTC+8", "UTC-3:30"
QString formatZone(Time time, const QTimeZone &zone);
/// "2027-01-02 01:00:00–02:00:00 UTC+8"
QString formatRange(TimeRange range, const QTimeZone &zone);
/// "2027-01-02T01:00:00Z"
QString formatIso(Time time);

} // namespace joinwatch
