#pragma once

#include "app/watch/binlog_watch.h"

namespace joinwatch {

struct ChosenMethod
{
    Method method = Method::Auto;
    std::unique_ptr<LiveWatch> watch;
    QStringList advice;
};

/// Starts the watch that the pipeline asks for, or the best that the server allows.
/// Throws Error with the grant or setting that is missing if there is none.
ChosenMethod chooseMethod(Subscribers &subscribers, HealthBoard &health, History &history, const Watch &watch);

} // namespace joinwatch
