#pragma once

#include "app/watch/binlog_watch.h"

namespace joinwatch {

struct ChosenMethod
{
    Method method = Method::Auto;
    std::unique_ptr<LiveWatch> watch;
    QStringList advice;
};

/// Starts the watch that is wanted, or the best that the server allows.
/// Throws Error with the grant or setting that is missing if there is none.
ChosenMethod chooseMethod(Method wanted, Roster &roster, HealthBoard &health, const Watch &watch);

} // namespace joinwatch
