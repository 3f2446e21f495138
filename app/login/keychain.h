#pragma once

#include <QString>

#include <future>
#include <optional>

/// The system keychain. Any thread may call; the work is done on a thread of its own.
namespace joinwatch::keychain {

/// False where there can be none, as in a service or an SSH session. True is no promise that one answers.
bool mayExist();

/// Yields nothing when there is no such entry, no keychain, or the user refuses to unlock it.
std::future<std::optional<QString>> read(const QString &account);

/// Yields why the secret could not be saved, or nothing when it was. It is never saved anywhere else instead.
std::future<std::optional<QString>> write(const QString &account, const QString &secret);

} // namespace joinwatch::keychain
