#pragma once

#include "app/login/secrets.h"

#include <span>

namespace joinwatch {

/// Asks on the terminal for the passwords that are found nowhere else, before the clock starts and threads would.
std::unique_ptr<Secrets> secretsFor(const Pipeline &pipeline);
std::unique_ptr<Secrets> secretsFor(std::span<const Pipeline> pipelines);
std::unique_ptr<Secrets> secretsFor(const SearchSettings &search);

} // namespace joinwatch
