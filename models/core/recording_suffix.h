#pragma once

#include <QString>

namespace joinwatch {

constexpr QLatin1StringView recordingSuffix(".jwrec");

} // namespace joinwatch
