#pragma once

#include <QtGlobal>

namespace joinwatch::platform {

/// For a choice that needs no call of the system's own. Both sides of it are then compiled everywhere.
#ifdef Q_OS_WIN
constexpr bool isWindows = true;
#else
constexpr bool isWindows = false;
#endif

/// The plugin with which Qt draws when no window is shown. On Windows, only the usual one finds the system's fonts.
constexpr const char *pluginForDrawing = isWindows ? "windows" : "offscreen";

} // namespace joinwatch::platform
