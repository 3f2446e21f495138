#pragma once

#include "app/search/http_client.h"
#include "app/search/secret.h"

#include <QJsonObject>

namespace joinwatch::opensearch {

/// Calls the REST API of one index, alias or pattern, and turns each way of failing into a message.
class Client : public QObject
{
    Q_OBJECT

public:
    using OnJson = std::function<void(const QJsonObject &)>;

    Client(const SearchSettings &settings, SecretProvider secret, QObject *parent);

    /// `action` follows the index in the URL, and is already encoded. With a body it is a POST. Throws Error.
    void call(const QByteArray &action, const QJsonObject &body, const OnJson &onJson, const OnFailure &onFailure);
    void cancel();

private:
    QUrl urlOf(const QByteArray &action) const;
    QJsonObject jsonOf(const HttpReply &reply, const QByteArray &action);
    SearchError errorOf(const HttpReply &reply, const QByteArray &action) const;

    SearchSettings m_settings;
    HttpClient m_http;
    SecretFetcher m_secret;
    std::optional<QString> m_password;
};

} // namespace joinwatch::opensearch
