#pragma once

#include <QStringList>

namespace joinwatch {

// The first two leave out the parts that are empty.

/// With a space between them, except after the full stop of Chinese, which holds its own.
QString joinSentences(const QStringList &sentences);
/// "binlog · measured · complete"
QString joinWithDots(QStringList parts);
/// "name, logo, rank, tier, …"
QString joinFirstFew(const QStringList &names);

} // namespace joinwatch
