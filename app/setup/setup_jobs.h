#pragma once

#include "app/login/secrets.h"
#include "models/setup/setup_job.h"

namespace joinwatch {

/// Does one job for the set-up dialog. A failure is an answer, not an exception. Blocks, until `stop` at the latest.
/// Typed secrets are only tried, and `secrets` does not learn them.
SetupAnswer runSetupJob(const SetupRequest &request, const Secrets &secrets, const std::stop_token &stop = {});

/// What was typed into a draft, by account. Blocks, and throws Error.
std::map<QString, QString> typedSecretsOf(const SetupDraft &draft);

} // namespace joinwatch
