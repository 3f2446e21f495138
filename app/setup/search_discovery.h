#pragma once

#include "app/login/secrets.h"
#include "models/setup/setup_job.h"

namespace joinwatch {

// These block, until `stop` at the latest, and throw Error.

/// The indexes and aliases of an OpenSearch or Elasticsearch cluster, without its hidden ones.
IndexList listIndexes(SearchSettings search, Secrets &secrets, const std::stop_token &stop);

/// Has the comparer hold a sample of documents against their rows. The pipeline must have a search side.
LearnedFields discoverFields(const Pipeline &pipeline, Secrets &secrets, const std::stop_token &stop);

} // namespace joinwatch
