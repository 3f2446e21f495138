#pragma once

#include "models/core/time.h"

#include <QString>

#include <optional>

namespace joinwatch::compare {

// What a text may stand for. These run for millions of values, so none but the last allocates.

/// A date or a time as MySQL prints it, or in ISO 8601, since the epoch. Without a zone it is taken as UTC.
std::optional<Milliseconds> timeIn(QStringView text);
/// False for most words, at a glance.
bool mayBeNumber(QStringView text);
/// Of "1", "yes", "F" and the like.
std::optional<bool> truthOf(QStringView text);

/// The letters and digits outside markup.
qsizetype lettersIn(QStringView text);
/// Whether those are the same but for case, or a long run of them begins both.
bool haveSameGist(QStringView first, QStringView second);

/// Unset unless the text is a JSON array. NULLs are left out.
std::optional<QString> itemsOfJsonArray(const QString &text, QChar separator);

} // namespace joinwatch::compare
