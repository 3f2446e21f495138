#pragma once

#include "app/commands/invocation.h"
#include "app/recording/recording.h"

namespace joinwatch {

class Secrets;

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

/// Asks on the terminal for the passwords that are found nowhere else, before the clock starts and threads would.
std::unique_ptr<Secrets> secretsFor(const Pipeline &pipeline);
std::unique_ptr<Secrets> secretsFor(const SearchSettings &search);

/// For the commands that take no recording. Throws Error.
Pipeline pipelineFor(const Invocation &invocation);

/// Starts the source, and returns when it has finished. SIGINT and SIGTERM finish it early, and it is then
/// waited for no longer than `patience`.
void runUntilFinished(Source &source, std::optional<Milliseconds> patience = {});

} // namespace joinwatch
