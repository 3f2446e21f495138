#pragma once

#include "app/search/alibaba/api_errors.h"
#include "app/search/alibaba/signature.h"
#include "app/search/background_call.h"

namespace joinwatch::alibaba {

/// The scheme and host of a service. Throws Error for a region or an endpoint that is not safe to send keys to.
QUrl serverOf(Service service, const SearchSettings &settings);

/// Signs and sends calls, one at a time. Each function answers once, or throws Error.
class Client : public QObject
{
    Q_OBJECT

public:
    using Query = QMap<QString, QString>;
    using OnJson = std::function<void(const QJsonObject &)>;

    Client(SearchSettings settings, SecretProvider keychain, QObject *parent = nullptr);

    /// `path` follows /v4/openapi/app-groups.
    void manage(const QByteArray &action, const QStringList &path, const Query &query, const OnJson &onJson,
                const OnFailure &onFailure);
    void monitor(const QByteArray &action, const Query &query, const OnJson &onJson, const OnFailure &onFailure);
    void search(const Query &query, const OnJson &onJson, const OnFailure &onFailure);
    void cancel();

    const SearchSettings &settings() const { return m_settings; }

private:
    void send(Service service, const Call &call, const OnJson &onJson, const OnFailure &onFailure);
    HttpRequest sign(Service service, Call call, const QUrl &server) const;

    SearchSettings m_settings;
    SecretProvider m_keychain;
    HttpClient m_http;
    BackgroundCall m_background{this};
    std::optional<Credentials> m_credentials;
};

} // namespace joinwatch::alibaba
