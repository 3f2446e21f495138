#pragma once

#include "app/mysql/login.h"

#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <stop_token>

namespace joinwatch {

/// The names that secrets are kept under. Each holds its server, so that a pipeline cannot send a secret to another.
QString accountOf(const Login &login);
QString accountOf(const SearchSettings &search);
bool isAlibabaAccount(const QString &account);

/// The secrets of one run: those typed since it started, and those in the keychain. Any thread may call.
/// An Alibaba Cloud secret is "<AccessKey id>:<AccessKey secret>".
class Secrets
{
public:
    /// Blocks until the user has answered. Yields nothing when nobody can be asked.
    using Prompt = std::function<std::optional<QString>(const QString &account)>;

    /// Enough for a keychain that is unlocked. Where somebody is there to unlock it, pass a longer time.
    static constexpr std::chrono::seconds unattendedPatience{2};

    /// The window passes no prompt: it asks when a login is refused, and calls remember().
    explicit Secrets(Prompt prompt = {}, std::chrono::milliseconds keychainPatience = unattendedPatience);

    /// A copy, in which a password can be tried without disturbing the logins that use this one.
    std::unique_ptr<Secrets> fork() const;

    /// Keeps a typed secret until the program ends. It then wins over every other source.
    void remember(const QString &account, const QString &secret);
    std::optional<QString> remembered(const QString &account) const;

    /// The remembered secret, else the keychain's, else the prompt's. Blocks, until `stop` at the latest.
    /// The keychain and the user are asked once for each account, however often a login is retried.
    std::optional<QString> find(const QString &account, const std::stop_token &stop = {});

private:
    struct Lookup
    {
        std::shared_future<std::optional<QString>> answer;
        std::chrono::steady_clock::time_point deadline;
    };

    std::optional<QString> fromKeychain(const QString &account, const std::stop_token &stop);

    Prompt m_prompt;
    std::chrono::milliseconds m_keychainPatience;
    std::mutex m_promptMutex;
    mutable std::mutex m_mutex;
    std::map<QString, QString> m_remembered;
    std::map<QString, Lookup> m_lookups;
};

} // namespace joinwatch
