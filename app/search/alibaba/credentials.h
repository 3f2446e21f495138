#pragma once

#include "app/search/secret_provider.h"

#include <QProcessEnvironment>

namespace joinwatch::alibaba {

struct Credentials
{
    QString accessKeyId;
    QString accessKeySecret;
    QString securityToken; ///< For temporary (STS) keys.
    QString origin;        ///< Where they were found, for messages. Empty: typed, or from the keychain.
};

/// Where Alibaba Cloud's own tools keep keys.
struct CredentialPlaces
{
    QProcessEnvironment environment;
    QString configFile;

    /// This process's environment, and ~/.aliyun/config.json.
    static CredentialPlaces ofUser();
};

/// The named profile, if any. Otherwise the first of: the ALIBABA_CLOUD_ACCESS_KEY_* variables, the current profile,
/// and `keychain`. It never runs a program or asks a metadata service. Blocks, and throws Error.
Credentials findCredentials(const QString &profile, const CredentialPlaces &places, const SecretProvider &keychain,
                            const std::stop_token &stop = {});

} // namespace joinwatch::alibaba
