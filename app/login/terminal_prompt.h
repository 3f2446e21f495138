#pragma once

#include <QString>

#include <optional>

namespace joinwatch {

/// A Secrets::Prompt for commands: asks on standard error, and reads a line without showing it.
/// Yields nothing, at once, unless standard input is a terminal.
std::optional<QString> askOnTerminal(const QString &account);

} // namespace joinwatch
