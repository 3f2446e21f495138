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

/// The same for one source among several, which may fail by itself.
struct ObservedSource
{
    QString source;
    std::optional<Observed> observed;
    QString error; ///< Why there is none.

    /// The pipeline's, or else the file's.
    QString name() const;
};

/// One for each of the sources, in their order. The pipelines are watched at the same time, and share their servers.
std::vector<ObservedSource> observeEach(const Invocation &invocation);

/// What to read of a pipeline, or of a recording.
Watch watchFor(const Invocation &invocation);
Excerpt excerptFor(const QString &source, const Invocation &invocation);

/// For the commands that take no recording. Throws Error.
Pipeline pipelineIn(const QString &source);

/// "shop" for pipelines/shop.toml.
QString stemOf(const QString &source);
/// For metrics and alerts, which tell pipelines apart by name alone. There is a name for each source. Throws Error.
void requireDistinctNames(const QStringList &sources, const QStringList &names);

} // namespace joinwatch
