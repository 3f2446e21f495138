#pragma once

#include "models/causes/cause.h"

namespace joinwatch {

/// Why a count is not exact. Recordings store these by number, so new ones go last.
enum class CountingCause : quint16 {};

/// Empty for a code that this version does not know.
QString wordingOf(CountingCause code, const QStringList &arguments);

} // namespace joinwatch
