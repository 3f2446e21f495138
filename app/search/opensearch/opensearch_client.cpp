#include "app/search/opensearch/opensearch_client.h"

#include "app/login/resolve_login.h"
#include "app/search/opensearch/aws_signature.h"
#include "app/search/opensearch/index_stats.h"
#include "models/core/text.h"

#include <QDateTime>
#include <QJsonDocument>

namespace joinwatch::opensearch {
namespace {

TlsTrust trustOf(const SearchSettings &settings)
{
    return {expandHome(settings.tlsCa), settings.tlsFingerprint};
}

} // namespace

QUrl urlOf(const SearchSettings &settings, const QByteArray &action)
{
    // No message repeats the URL, since it may hold a password.
    const QUrl server(settings.url);
    const bool isSecure = server.scheme() == u"https";
    if (server.host().isEmpty() || (!isSecure && server.scheme() != u"http")) {
        throw Error(Text::tr("The url under [search] must look like https://host:9200."));
    }
    if (!server.userInfo().isEmpty()) {
        throw Error(Text::tr("The url under [search] must not hold a login. Use user and password_env."));
    }
    if (settings.hasLogin() && !settings.allowPlainHttp && !isSecure && !isLoopbackHost(server.host())) {
        throw SearchError(
            Text::tr(
                "A password or key is not sent to %1 over plain HTTP. Use https://, or an SSH tunnel to 127.0.0.1.")
                .arg(server.host()),
            SearchError::Kind::Passing, SearchError::Fault::PlainHttp);
    }
    if (settings.index.isEmpty()) {
        throw Error(Text::tr("The [search] section names no index."));
    }
    const QByteArray base = server.toEncoded(QUrl::RemoveQuery | QUrl::RemoveFragment);
    const QByteArray separator = base.endsWith('/') ? "" : "/";
    const QByteArray path =
        action.startsWith('/') ? action.sliced(1) : QUrl::toPercentEncoding(settings.index) + '/' + action;
    return QUrl::fromEncoded(base + separator + path);
}

Client::Client(const SearchSettings &settings, SecretProvider secret, const std::stop_token &stop)
    : m_settings(settings)
    , m_http(trustOf(settings), HttpClient::defaultTimeout, stop)
    , m_secret(std::move(secret))
    , m_stop(stop)
{}

QJsonObject Client::call(const QByteArray &action, const QJsonObject &body)
{
    const QJsonDocument document = QJsonDocument::fromJson(send(body.isEmpty() ? "GET" : "POST", action, body));
    if (!document.isObject()) {
        throw Error(tr("The reply is not OpenSearch's JSON. Check that the url is that of its REST API."));
    }
    const QJsonObject json = document.object();
    const QJsonValue shards = json[u"_shards"];
    if (const int failed = shards[u"failed"].toInt(); failed > 0 && !onlyReplicasFailed(json)) {
        throw failedShards(failed, shards[u"total"].toInt());
    }
    return json;
}

QByteArray Client::send(const QByteArray &method, const QByteArray &action, const QJsonObject &body)
{
    HttpReply reply = m_http.send(requestFor(method, action, body));
    if (reply.status != 200) {
        const SearchError error = errorOf(reply, action);
        if (error.kind == SearchError::Kind::LoginRefused) {
            m_password.reset();
        }
        throw SearchError(error);
    }
    return std::move(reply.body);
}

void Client::sendLast(const QByteArray &method, const QByteArray &action, const QJsonObject &body) noexcept
{
    constexpr Milliseconds patience{400};
    try {
        HttpClient(trustOf(m_settings), patience, {}).send(requestFor(method, action, body));
    } catch (const std::exception &) {
        return; // What could not be tidied up expires on the server.
    }
}

Error Client::failedShards(qint64 failed, qint64 all) const
{
    return Error(tr("%1 of the %2 shards of %3 failed to answer.")
                     .arg(QString::number(failed), QString::number(all), m_settings.index));
}

HttpRequest Client::requestFor(const QByteArray &method, const QByteArray &action, const QJsonObject &body)
{
    HttpRequest request{
        .method = method, .url = urlOf(m_settings, action), .headers = {{"accept", "application/json"}}};
    if (!body.isEmpty()) {
        request.headers["content-type"] = "application/json";
        request.body = QJsonDocument(body).toJson(QJsonDocument::Compact);
    }
    addLogin(request);
    return request;
}

void Client::addLogin(HttpRequest &request)
{
    if (!m_settings.awsRegion.isEmpty()) {
        signForAws(request, AwsKey::fromEnvironment(), m_settings.awsRegion, QDateTime::currentDateTimeUtc());
    } else if (!m_settings.apiKeyEnv.isEmpty()) {
        const QByteArray key = qgetenv(m_settings.apiKeyEnv.toUtf8().constData()).trimmed();
        if (key.isEmpty()) {
            throw SearchError(tr("The variable %1, which api_key_env names, is not set.").arg(m_settings.apiKeyEnv),
                              SearchError::Kind::Denied, SearchError::Fault::Secret);
        }
        request.headers["authorization"] = "ApiKey " + key;
    } else if (!m_settings.user.isEmpty()) {
        if (!m_password) {
            m_password = m_secret ? m_secret(m_stop) : QString();
        }
        request.headers["authorization"] = "Basic " + QString(m_settings.user + u':' + *m_password).toUtf8().toBase64();
    }
}

/// Each engine words a refusal in its own way, which says whose fix is needed. None is quoted: Amazon's repeats the
/// request, security token included.
SearchError Client::refusalIn(const HttpReply &reply, const QByteArray &action) const
{
    const bool isStatistics = action.startsWith("_stats");
    using Kind = SearchError::Kind;
    using Fault = SearchError::Fault;
    const QString &index = m_settings.index;
    const bool isSigned = !m_settings.awsRegion.isEmpty();
    if (reply.body.contains("is unauthorized for")) {
        const QString privilege = QString::fromLatin1(isStatistics ? "monitor" : "read");
        return SearchError(tr("Elasticsearch denies access to %1. Grant the privilege %2 on it.").arg(index, privilege),
                           Kind::Denied, Fault::ElasticsearchPrivilege);
    }
    if (isSigned && (reply.body.contains("Signature expired") || reply.body.contains("not yet current"))) {
        return SearchError(tr("Amazon refuses this machine's clock as too far off. Set the clock."), Kind::Denied,
                           Fault::Clock);
    }
    if (isSigned
        && (reply.status == 401 || reply.body.contains("security token") || reply.body.contains("signature")
            || reply.body.contains("valid region"))) {
        return SearchError(
            tr("Amazon refused the key in the AWS_* variables as wrong or expired, or aws_region is wrong."),
            Kind::Denied, Fault::Secret);
    }
    if (reply.body.contains("not authorized to perform") || (isSigned && !reply.body.contains("security_exception"))) {
        return SearchError(tr("Amazon's access policy denies access to %1.").arg(index), Kind::Denied,
                           Fault::AwsPolicy);
    }
    if (reply.status == 403 && action.startsWith('/')) {
        return SearchError(tr("OpenSearch denies scrolling. Grant the cluster permission indices:data/read/scroll*."),
                           Kind::Denied, Fault::Permission);
    }
    if (reply.status == 403) {
        const QString permission = QString::fromLatin1(isStatistics ? "indices:monitor/stats" : "read");
        return SearchError(tr("OpenSearch denies access to %1. Grant the permission %2 on it.").arg(index, permission),
                           Kind::Denied, Fault::Permission);
    }
    if (!m_settings.apiKeyEnv.isEmpty()) {
        return SearchError(tr("The server refused the API key in %1.").arg(m_settings.apiKeyEnv), Kind::Denied,
                           Fault::Secret);
    }
    if (m_settings.user.isEmpty()) {
        return SearchError(tr("OpenSearch asks for a login. Set user under [search]."), Kind::Denied, Fault::NoUser);
    }
    return SearchError(tr("OpenSearch refused the password of %1.").arg(m_settings.user), Kind::LoginRefused,
                       Fault::Secret);
}

SearchError Client::errorOf(const HttpReply &reply, const QByteArray &action) const
{
    using Kind = SearchError::Kind;
    using Fault = SearchError::Fault;
    // The error's type only: its reason can quote the values that were searched for.
    const QString type = QJsonDocument::fromJson(reply.body)[u"error"][u"type"].toString().left(80);
    const QString &index = m_settings.index;
    const QString endpoint =
        QString::fromLatin1(action).section(u'?', 0, 0).section(u'/', 0, 0, QString::SectionSkipEmpty);
    const bool isStatistics = endpoint == u"_stats";

    if (reply.status == 401 || reply.status == 403) {
        return refusalIn(reply, action);
    }
    if (reply.status == 429) {
        return SearchError(tr("OpenSearch is rejecting requests as overloaded."), Kind::Throttled,
                           Seconds(reply.headers["retry-after"].toInt()));
    }
    if (type == u"index_not_found_exception") {
        return SearchError(tr("OpenSearch has no index or alias named %1.").arg(index), Kind::Passing, Fault::NoIndex);
    }
    if (type == u"index_closed_exception") {
        return SearchError(tr("The index %1 is closed.").arg(index), Kind::Passing, Fault::ClosedIndex);
    }
    const bool isNotOffered = reply.status == 404 || reply.status == 405 || reply.status == 410;
    if (isStatistics && isNotOffered) {
        return SearchError(tr("The server has no statistics API (HTTP %1), so delivered writes are unknown. Serverless "
                              "offerings have none; otherwise check the url.")
                               .arg(reply.status),
                           Kind::Rejected);
    }
    // A scroll that has expired is not found either, but that error has a type.
    const bool isRejected =
        (reply.status == 400 && !isStatistics) || (action.contains("scroll") && isNotOffered && type.isEmpty());
    const QString status = QStringLiteral("%1 %2").arg(QString::number(reply.status), type).trimmed();
    return SearchError(tr("OpenSearch answered %1 with HTTP %2.").arg(endpoint, status),
                       isRejected ? Kind::Rejected : Kind::Passing);
}

} // namespace joinwatch::opensearch
