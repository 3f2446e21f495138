#pragma once

#include "models/core/masking.h"
#include "models/timeline/observation.h"

namespace joinwatch {

/// Writes the range, and the lead-in that its status depends on, as a recording that opens with no server. It says
/// nothing of how to log in. An existing file is replaced only once the new one is whole. Blocks, and throws Error.
void saveIncident(const Observation &observation, TimeRange range, const QString &path, Masking masking);

} // namespace joinwatch
