#pragma once

#include "app/search/http_client.h"
#include "app/search/secret_provider.h"

#include <QJsonObject>

namespace joinwatch::opensearch {

/// `action` follows the index, and is already encoded. Throws Error for settings that are not safe to use.
QUrl urlOf(const SearchSettings &settings, const QByteArray &action);

/// Calls the REST API of one index, alias or pattern, and turns each way of failing into a message.
class Client
{
    Q_DECLARE_TR_FUNCTIONS(joinwatch::opensearch::Client)

public:
    Client(const SearchSettings &settings, SecretProvider secret, const std::stop_token &stop);

    /// With a body it is a POST. Blocks, and throws Error.
    QJsonObject call(const QByteArray &action, const QJsonObject &body = {});
    qsizetype lastReplySize() const { return m_lastReplySize; }

private:
    void addLogin(HttpRequest &request);
    SearchError refusalIn(const HttpReply &reply, bool isStatistics) const;
    QJsonObject jsonOf(const HttpReply &reply, const QByteArray &action);
    SearchError errorOf(const HttpReply &reply, const QByteArray &action) const;

    SearchSettings m_settings;
    HttpClient m_http;
    SecretProvider m_secret;
    std::stop_token m_stop;
    qsizetype m_lastReplySize = 0;
    std::optional<QString> m_password;
};

} // namespace joinwatch::opensearch
