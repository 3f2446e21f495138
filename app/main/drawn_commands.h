#pragma once

#include "app/commands/invocation.h"

namespace joinwatch {

// These need a QApplication, for which the offscreen platform will do. They throw Error.

ExitCode runScreenshot(const Invocation &invocation);
ExitCode runReport(const Invocation &invocation);

} // namespace joinwatch
