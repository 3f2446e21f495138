#include "app/search/alibaba/alibaba_client.h"

#include "app/login/resolve_login.h"
#include "models/core/text.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QJsonDocument>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QUuid>

namespace joinwatch::alibaba {

using namespace Qt::StringLiterals;

QUrl serverOf(Service service, const SearchSettings &settings)
{
    // The region becomes part of a host name.
    static const QRegularExpression regionId(uR"(\A[a-z]{2,}(-[a-z0-9]+)+\z)"_s);
    if (!regionId.match(settings.region).hasMatch()) {
        throw Error(
            Text::tr("\"%1\" is not a region id. They look like cn-hangzhou or ap-southeast-1.").arg(settings.region));
    }
    if (settings.endpoint.isEmpty()) {
        // By Service.
        const QStringList prefixes =
            settings.vpc ? QStringList{u"opensearch-vpc."_s, u"metrics-vpc."_s, u"intranet.opensearch-"_s}
                         : QStringList{u"opensearch."_s, u"metrics."_s, u"opensearch-"_s};
        const QString &prefix = prefixes[static_cast<int>(service)];
        return QUrl(u"https://%1%2.aliyuncs.com"_s.arg(prefix, settings.region));
    }

    const QUrl server(settings.endpoint.contains(u"://") ? settings.endpoint : u"https://"_s + settings.endpoint,
                      QUrl::StrictMode);
    const bool isSafe = server.scheme() == u"https" || (server.scheme() == u"http" && isLoopbackHost(server.host()));
    if (!isSafe || server.host().isEmpty() || !server.userInfo().isEmpty() || server.path().size() > 1) {
        throw Error(Text::tr("The endpoint must look like https://host, with no login or path. Plain HTTP is allowed "
                             "only to this machine."));
    }
    return server.adjusted(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

Client::Client(SearchSettings settings, SecretProvider keychain, const std::stop_token &stop)
    : m_settings(std::move(settings))
    , m_keychain(std::move(keychain))
    , m_http({expandHome(m_settings.tlsCa), m_settings.tlsFingerprint}, Seconds(15), stop)
    , m_stop(stop)
{}

QJsonObject Client::manage(const QByteArray &action, const QStringList &path, const Query &query)
{
    const QStringList fullPath = QStringList{u"v4"_s, u"openapi"_s, u"app-groups"_s} + path;
    const HttpHeaders headers{{"x-acs-action", action}, {"x-acs-version", "2017-12-25"}};
    return send(Service::Management, {"GET", fullPath, query, headers});
}

QJsonObject Client::monitor(const QByteArray &action, const Query &query)
{
    // Without a content type, Qt would add one that is not signed.
    const HttpHeaders headers{{"x-acs-action", action},
                              {"x-acs-version", "2019-01-01"},
                              {"content-type", "application/x-www-form-urlencoded"}};
    return send(Service::CloudMonitor, {"POST", {}, query, headers});
}

QJsonObject Client::search(const Query &query)
{
    const QStringList path{u"v3"_s, u"openapi"_s, u"apps"_s, m_settings.app, u"search"_s};
    return send(Service::Search, {"GET", path, query, {{"content-type", "application/json"}}});
}

QJsonObject Client::send(Service service, const Call &call)
{
    const QUrl server = serverOf(service, m_settings);
    if (!m_credentials) {
        m_credentials = findCredentials(m_settings.profile, CredentialPlaces::ofUser(), m_keychain, m_stop);
    }
    try {
        const HttpReply reply = m_http.send(sign(service, call, server));
        const QJsonObject json = QJsonDocument::fromJson(reply.body).object();
        checkReply(reply, json, service, m_settings, *m_credentials);
        return json;
    } catch (const SearchError &error) {
        using Kind = SearchError::Kind;
        if (error.kind == Kind::Denied || error.kind == Kind::LoginRefused) {
            m_credentials.reset(); // A renewed token is picked up on the next try.
        }
        if (error.kind == Kind::UnknownHost && m_settings.endpoint.isEmpty()) {
            throw Error(tr("There is no host %1. Check the region %2, and this machine's network.")
                            .arg(server.host(), m_settings.region));
        }
        throw;
    }
}

HttpRequest Client::sign(Service service, Call call, const QUrl &server) const
{
    const QDateTime now = QDateTime::currentDateTimeUtc();
    const QByteArray date = now.toString(Qt::ISODate).toLatin1();
    const bool isSearch = service == Service::Search;
    if (!m_credentials->securityToken.isEmpty()) {
        const QByteArray header = isSearch ? "x-opensearch-security-token" : "x-acs-security-token";
        call.headers[header] = m_credentials->securityToken.toUtf8();
    }
    if (isSearch) {
        const int sixDigits = QRandomGenerator::global()->bounded(100'000, 1'000'000);
        call.headers["date"] = date;
        call.headers["x-opensearch-nonce"] = QByteArray::number(now.toSecsSinceEpoch()) + QByteArray::number(sixDigits);
        call.headers["authorization"] = searchAuthorization(call, *m_credentials);
    } else {
        call.headers["accept"] = "application/json";
        call.headers["host"] = server.authority(QUrl::FullyEncoded).toLatin1();
        call.headers["x-acs-date"] = date;
        call.headers["x-acs-signature-nonce"] = QUuid::createUuid().toByteArray(QUuid::Id128);
        call.headers["x-acs-content-sha256"] = QCryptographicHash::hash({}, QCryptographicHash::Sha256).toHex();
        call.headers["authorization"] = acs3Authorization(call, *m_credentials);
    }
    return {call.method, QUrl::fromEncoded(server.toEncoded() + resourceOf(call)), call.headers};
}

} // namespace joinwatch::alibaba
