#pragma once

#include "app/search/alibaba/api_errors.h"
#include "app/search/alibaba/signature.h"

namespace joinwatch::alibaba {

/// The scheme and host of a service. Throws Error for a region or an endpoint that is not safe to send keys to.
QUrl serverOf(Service service, const SearchSettings &settings);

/// Signs and sends calls. Each blocks, and throws Error.
class Client
{
    Q_DECLARE_TR_FUNCTIONS(joinwatch::alibaba::Client)

public:
    using Query = QMap<QString, QString>;

    Client(SearchSettings settings, SecretProvider keychain, const std::stop_token &stop);

    /// `path` follows /v4/openapi/app-groups.
    QJsonObject manage(const QByteArray &action, const QStringList &path, const Query &query = {});
    QJsonObject monitor(const QByteArray &action, const Query &query);
    QJsonObject search(const Query &query);
    void pause(Milliseconds duration) const { m_http.pause(duration); }

    const SearchSettings &settings() const { return m_settings; }

private:
    QJsonObject send(Service service, const Call &call);
    HttpRequest sign(Service service, Call call, const QUrl &server) const;

    SearchSettings m_settings;
    SecretProvider m_keychain;
    HttpClient m_http;
    std::stop_token m_stop;
    std::optional<Credentials> m_credentials;
};

} // namespace joinwatch::alibaba
