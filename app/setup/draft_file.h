#pragma once

#include "models/setup/setup_job.h"

namespace joinwatch {

// These block, and throw Error.

SetupDraft readDraft(const QString &path, Milliseconds clockOffset);

/// The draft with its relative paths resolved, as readPipeline() would resolve them.
SetupDraft withAbsolutePaths(SetupDraft draft);

/// Sets tls = "off" in a pipeline file, and leaves the rest of its text as it is.
void allowPlainTextIn(const QString &path);

/// Writes the pipeline, or returns the SaveQuestion to ask first unless `mayReplace`.
/// A file whose settings have not changed is left as it is.
SetupAnswer::Result saveDraft(SetupDraft draft, bool mayReplace);

} // namespace joinwatch
