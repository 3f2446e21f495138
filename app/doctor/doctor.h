#pragma once

#include "app/login/secrets.h"
#include "models/setup/finding.h"

namespace joinwatch {

/// Checks all that a pipeline needs from MySQL and the search side, and only reads. A failure is a finding, not an
/// exception. Blocks for a few seconds, or until `stop`; the window calls it on a worker thread.
Findings runDoctor(const Pipeline &pipeline, Secrets &secrets, const std::stop_token &stop = {});

} // namespace joinwatch
