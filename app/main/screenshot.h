#pragma once

#include "app/commands/invocation.h"

namespace joinwatch {

/// Needs a QApplication, for which the offscreen platform will do. Throws Error.
ExitCode runScreenshot(const Invocation &invocation);

} // namespace joinwatch
