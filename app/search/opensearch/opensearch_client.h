#pragma once

#include "app/search/http_client.h"
#include "app/search/secret_provider.h"

#include <QJsonObject>

namespace joinwatch::opensearch {

/// `action` is already encoded, and follows the index unless it begins with a slash. Throws Error for settings that are
/// not safe to use.
QUrl urlOf(const SearchSettings &settings, const QByteArray &action);

/// Calls the REST API of one index, alias or pattern, and turns each way of failing into a message.
class Client
{
    Q_DECLARE_TR_FUNCTIONS(joinwatch::opensearch::Client)

public:
    Client(const SearchSettings &settings, SecretProvider secret, const std::stop_token &stop);

    /// With a body it is a POST. Blocks, and throws Error.
    QJsonObject call(const QByteArray &action, const QJsonObject &body = {});
    /// The same, with a reply that is left as it came.
    QByteArray send(const QByteArray &method, const QByteArray &action, const QJsonObject &body);
    /// For tidying up: it is sent even after a stop request, waits only briefly, and throws nothing.
    void sendLast(const QByteArray &method, const QByteArray &action, const QJsonObject &body) noexcept;
    /// For a reply that says so.
    Error failedShards(qint64 failed, qint64 all) const;

private:
    HttpRequest requestFor(const QByteArray &method, const QByteArray &action, const QJsonObject &body);
    void addLogin(HttpRequest &request);
    SearchError refusalIn(const HttpReply &reply, const QByteArray &action) const;
    SearchError errorOf(const HttpReply &reply, const QByteArray &action) const;

    SearchSettings m_settings;
    HttpClient m_http;
    SecretProvider m_secret;
    std::stop_token m_stop;
    std::optional<QString> m_password;
};

} // namespace joinwatch::opensearch
