#include "app/search/secret.h"

#include "app/login/resolve_login.h"

namespace joinwatch {

SecretProvider searchSecretOf(const SearchSettings &settings, Secrets &secrets)
{
    return [account = accountOf(settings), variable = settings.passwordEnv, &secrets](const std::stop_token &stop) {
        if (!variable.isEmpty() && !secrets.remembered(account)) {
            return passwordFromEnvironment(variable);
        }
        return secrets.find(account, stop).value_or(QString());
    };
}

SecretFetcher::SecretFetcher(SecretProvider provider, QObject *parent)
    : QObject(parent)
    , m_provider(std::move(provider))
{}

void SecretFetcher::fetch(const OnSecret &onSecret, const OnFailure &onFailure)
{
    m_thread = std::jthread([this, onSecret, onFailure](const std::stop_token &stop) {
        OnDone answer;
        try {
            answer = [onSecret, secret = m_provider ? m_provider(stop) : QString()] {
                onSecret(secret);
            };
        } catch (const Error &error) {
            answer = [message = error.message()] {
                throw SearchError(message, SearchError::Kind::LoginRefused);
            };
        }
        const auto deliver = [answer, onFailure, stop] {
            if (!stop.stop_requested()) {
                attempt(answer, onFailure);
            }
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

} // namespace joinwatch
