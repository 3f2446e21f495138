#include "app/search/secret_provider.h"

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

} // namespace joinwatch
