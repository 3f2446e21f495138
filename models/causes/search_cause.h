#pragma once

#include "models/causes/cause.h"

namespace joinwatch {

/// Why search could not be read or compared. Recordings store these by number, so new ones go last.
enum class SearchCause : quint16 {};

/// Empty for a code that this version does not know.
QString wordingOf(SearchCause code, const QStringList &arguments);

} // namespace joinwatch
