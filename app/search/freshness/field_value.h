#pragma once

#include "models/timeline/samples.h"

#include <QJsonValue>

namespace joinwatch {

using ValueKind = RowChange::Column::Kind;

/// Whether a document's field holds a value, given as MySQL prints it. A number may have become text, a float or a
/// boolean on the way; a time may have become ISO 8601 text or epoch time, and lost its fraction.
bool holdsValue(const QJsonValue &field, ValueKind kind, const QString &value);

/// Reads a date or a time as MySQL prints it, or in ISO 8601. Without a zone it is UTC.
std::optional<qint64> epochMillisecondsOf(const QString &time);

} // namespace joinwatch
