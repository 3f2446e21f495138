#pragma once

#include "app/doctor/checks.h"

namespace joinwatch {
class SearchBackend;
}

namespace joinwatch::doctor {

/// Learns the fields as a watch would, and says of each table whether its changes can be followed into search.
/// The back end must have been polled.
Findings checkJoinsInSearch(const Pipeline &pipeline, Secrets &secrets, SearchBackend &backend,
                            const std::stop_token &stop);

Finding explainRefreshOff(const Cause &cause);

} // namespace joinwatch::doctor
