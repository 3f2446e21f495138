#pragma once

#include "models/core/time.h"

#include <thread>

namespace joinwatch::test {

/// Sleeps until a second has begun after this call. A window of time starts and ends on whole seconds.
inline void awaitNextSecond()
{
    std::this_thread::sleep_until(secondOf(localNow()) + Milliseconds(1020));
}

} // namespace joinwatch::test
