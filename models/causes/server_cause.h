#pragma once

#include "models/causes/cause.h"

namespace joinwatch {

/// Why MySQL or part of its log could not be read. Recordings store these by number, so new ones go last.
enum class ServerCause : quint16 {};

/// Empty for a code that this version does not know.
QString wordingOf(ServerCause code, const QStringList &arguments);

} // namespace joinwatch
