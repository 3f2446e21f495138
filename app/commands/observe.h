#pragma once

#include "app/commands/invocation.h"
#include "app/recording/recording.h"

namespace joinwatch {

/// What a command has seen of its SOURCE.
struct Observed
{
    Observation observation;
    TimeRange window; ///< What the source answered for, cut to the window of time that was asked for.
    PreciseTime now;  ///< The end of all that it answered for.
};

/// Reads the recording, or watches the pipeline until its time is up or the user interrupts. Throws Error.
Observed observe(const Invocation &invocation);

/// What to read of a pipeline, or of a recording.
Watch watchFor(const Invocation &invocation);
Excerpt excerptFor(const Invocation &invocation);

/// For the commands that take no recording. Throws Error.
Pipeline pipelineFor(const Invocation &invocation);

} // namespace joinwatch
