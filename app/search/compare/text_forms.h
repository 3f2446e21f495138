#pragma once

#include "models/core/time.h"

#include <QString>

#include <optional>
#include <string_view>

namespace joinwatch::compare {

// What a text in UTF-8 may stand for. These run for millions of values, so none but the last allocates.

/// A date or a time as MySQL prints it, or in ISO 8601, since the epoch. Without a zone it is taken as UTC.
std::optional<Milliseconds> timeIn(std::string_view text);
std::optional<qint64> wholeNumberIn(std::string_view text);
/// Any that is finite.
std::optional<double> numberIn(std::string_view text);
/// Of "1", "yes", "F" and the like.
std::optional<bool> truthOf(std::string_view text);

/// The letters and digits outside markup.
qsizetype lettersIn(std::string_view text);
/// Whether those are the same but for case, or a long run of them begins both.
bool haveSameGist(std::string_view first, std::string_view second);
/// As a dictionary has them, without regard to case.
bool comesBefore(std::string_view first, std::string_view second);

/// Unset unless the text is a JSON array. NULLs are left out.
std::optional<QString> itemsOfJsonArray(const QString &text, QChar separator);

} // namespace joinwatch::compare
