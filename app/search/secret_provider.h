#pragma once

#include "models/pipeline/pipeline.h"

#include <functional>
#include <stop_token>

namespace joinwatch {

class Secrets;

/// Gives the search side's secret, or an empty string when there is none: OpenSearch's password, or Alibaba Cloud's
/// "<AccessKey id>:<AccessKey secret>". Called on a worker thread. May block until `stop`, and may throw Error.
using SecretProvider = std::function<QString(const std::stop_token &stop)>;

/// The secret typed in this run, else that of password_env, the keychain or the prompt. `secrets` must outlive it.
SecretProvider searchSecretOf(const SearchSettings &settings, Secrets &secrets);

} // namespace joinwatch
