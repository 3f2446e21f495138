#pragma once

#include "app/search/search_error.h"
#include "models/pipeline/pipeline.h"

#include <QObject>

#include <stop_token>
#include <thread>

namespace joinwatch {

class Secrets;

/// Gives the search side's secret, or an empty string when there is none: OpenSearch's password, or Alibaba Cloud's
/// "<AccessKey id>:<AccessKey secret>". Called on a thread of its own. May block until `stop`, and may throw Error.
using SecretProvider = std::function<QString(const std::stop_token &stop)>;

/// The secret typed in this run, else that of password_env, the keychain or the prompt. `secrets` must outlive it.
SecretProvider searchSecretOf(const SearchSettings &settings, Secrets &secrets);

/// Calls a provider without blocking. Destruction stops the call, and drops its answer.
class SecretFetcher : public QObject
{
public:
    using OnSecret = std::function<void(const QString &)>;

    SecretFetcher(SecretProvider provider, QObject *parent);

    /// What `onSecret` throws goes to `onFailure`.
    void fetch(const OnSecret &onSecret, const OnFailure &onFailure);
    /// Drops the answer to the call under way.
    void cancel() { m_thread.request_stop(); }

private:
    SecretProvider m_provider;
    std::jthread m_thread;
};

} // namespace joinwatch
