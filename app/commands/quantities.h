#pragma once

#include "models/core/time.h"

#include <QSize>
#include <QString>

namespace joinwatch {

// Values as people type them on a command line. Each throws an Error that shows the right form.

/// "90s", "15m", "1h30m", "1.5h", "7d".
Seconds parseDuration(const QString &text);

/// "2027-01-02T01:00:00Z", "2027-01-02 09:00 +08:00", "2027-01-02 09:00 UTC+8", "2027-01-02 09:00 Asia/Shanghai".
Time parseInstant(const QString &text);

/// "500MB", "2GB", "1.5GiB".
qint64 parseByteSize(const QString &text);

/// "1920x1080".
QSize parseImageSize(const QString &text);

/// "2000" or "2,000".
int parseCount(const QString &text);

} // namespace joinwatch
