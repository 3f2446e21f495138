#pragma once

#include "app/search/background_call.h"
#include "app/search/http_client.h"
#include "app/search/secret_provider.h"

#include <QJsonObject>

namespace joinwatch::opensearch {

/// `action` follows the index, and is already encoded. Throws Error for settings that are not safe to use.
QUrl urlOf(const SearchSettings &settings, const QByteArray &action);

/// Calls the REST API of one index, alias or pattern, and turns each way of failing into a message.
class Client : public QObject
{
    Q_OBJECT

public:
    using OnJson = std::function<void(const QJsonObject &)>;

    Client(const SearchSettings &settings, SecretProvider secret, QObject *parent);

    /// With a body it is a POST. Throws Error.
    void call(const QByteArray &action, const QJsonObject &body, const OnJson &onJson, const OnFailure &onFailure);
    void cancel();

private:
    QJsonObject jsonOf(const HttpReply &reply, const QByteArray &action);
    SearchError errorOf(const HttpReply &reply, const QByteArray &action) const;

    SearchSettings m_settings;
    HttpClient m_http;
    SecretProvider m_secret;
    BackgroundCall m_background{this};
    std::optional<QString> m_password;
};

} // namespace joinwatch::opensearch
