#pragma once

#include "app/platform/system.h"

#include <QTest>

#define SKIP_ON_WINDOWS(reason)                                                                                        \
    do {                                                                                                               \
        if (joinwatch::platform::isWindows) {                                                                          \
            QSKIP(reason);                                                                                             \
        }                                                                                                              \
    } while (false)
