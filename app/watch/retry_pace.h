#pragma once

#include "models/core/error.h"
#include "models/core/time.h"

namespace joinwatch {

/// Spaces out attempts to connect, so that a failing login does no harm at the server.
class RetryPace
{
public:
    /// The pause after an attempt that ran for `lasted` and then failed.
    Milliseconds pauseAfter(const Error &error, Milliseconds lasted);

private:
    Milliseconds m_lastPause{};
};

} // namespace joinwatch
