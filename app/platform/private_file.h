#pragma once

#include <QFileDevice>

namespace joinwatch::platform {

/// Keeps other users out of a file that is open for writing. Gives false if that fails.
[[nodiscard]] bool restrictToOwner(QFileDevice &file);

} // namespace joinwatch::platform
