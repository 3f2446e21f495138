#include "app/doctor/checks.h"
#include "app/search/search_error.h"
#include "models/core/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

namespace joinwatch::doctor {
namespace {

using namespace Qt::StringLiterals;
using Fault = SearchError::Fault;

struct Remedy
{
    QString advice;
    QString fix;
};

QString shellWord(QString text)
{
    return u'\'' + text.replace(u'\'', uR"('\'')"_s) + u'\'';
}

QString indexInPath(const SearchSettings &search)
{
    return QString::fromLatin1(QUrl::toPercentEncoding(search.index, "*,"));
}

QString requestText(const QString &line, const QJsonObject &body)
{
    return line + u'\n' + QString::fromUtf8(QJsonDocument(body).toJson(QJsonDocument::Compact));
}

/// Each index gets a role of its own, since a PUT replaces what another pipeline may need.
QString roleNameOf(const SearchSettings &search)
{
    return u"joinwatch_"_s + QString(search.index).replace(QRegularExpression(u"\\W"_s), u"_"_s);
}

Remedy openSearchRole(const SearchSettings &search)
{
    const QString put = u"PUT /_plugins/_security/api/%1/"_s + roleNameOf(search);
    const QJsonArray actions{u"indices:monitor/stats"_s, u"indices:monitor/settings/get"_s, u"read"_s};
    const QJsonObject permission{{u"index_patterns"_s, QJsonArray::fromStringList(search.index.split(u','))},
                                 {u"allowed_actions"_s, actions}};
    const bool isSigned = !search.awsRegion.isEmpty();
    const QJsonObject holders = isSigned ? QJsonObject{{u"backend_roles"_s, QJsonArray{u"ARN"_s}}}
                                         : QJsonObject{{u"users"_s, QJsonArray{search.user}}};
    return {isSigned ? Text::tr("As the domain's master user, send these with the ARN of the key's IAM role:")
                     : Text::tr("As an administrator, send these to OpenSearch:"),
            requestText(put.arg(u"roles"), {{u"cluster_permissions"_s, QJsonArray{u"indices:data/read/scroll*"_s}},
                                            {u"index_permissions"_s, QJsonArray{permission}}})
                + u'\n' + requestText(put.arg(u"rolesmapping"), holders)};
}

Remedy elasticsearchRole(const SearchSettings &search)
{
    const QString name = roleNameOf(search);
    const QJsonObject privilege{{u"names"_s, QJsonArray::fromStringList(search.index.split(u','))},
                                {u"privileges"_s, QJsonArray{u"monitor"_s, u"read"_s}}};
    const QJsonObject role{{u"indices"_s, QJsonArray{privilege}}};
    if (search.apiKeyEnv.isEmpty()) {
        return {Text::tr("As an administrator, send this to Elasticsearch, and add the role to the user %1:")
                    .arg(search.user),
                requestText(u"PUT /_security/role/"_s + name, role)};
    }
    return {Text::tr("As an administrator, send this to Elasticsearch, and put the reply's `encoded` in %1:")
                .arg(search.apiKeyEnv),
            requestText(u"POST /_security/api_key"_s,
                        {{u"name"_s, name}, {u"role_descriptors"_s, QJsonObject{{name, role}}}})};
}

Remedy awsPolicy(const SearchSettings &search)
{
    if (search.awsRegion.isEmpty()) {
        return {Text::tr("If the domain takes IAM logins, name its region under [search] in place of user, such as:"),
                u"aws_region = \"eu-west-1\""_s};
    }
    return {Text::tr("Allow the key's IAM role these actions on the domain. A serverless collection needs "
                     "aoss:APIAccessAll, and aoss:DescribeIndex and aoss:ReadDocument in its data access policy."),
            uR"("Action": ["es:ESHttpGet", "es:ESHttpPost"])"_s};
}

Remedy newSecret(const SearchSettings &search)
{
    if (!search.awsRegion.isEmpty()) {
        return {Text::tr("Check aws_region under [search]. Then run this in your shell:"),
                uR"sh(eval "$(aws configure export-credentials --format env)")sh"_s};
    }
    const QString readInto = u"read -rs %1 && export %1"_s;
    if (!search.apiKeyEnv.isEmpty()) {
        return {Text::tr("Run this in your shell, and paste the API key in its encoded form:"),
                readInto.arg(shellWord(search.apiKeyEnv))};
    }
    if (search.passwordEnv.isEmpty()) {
        return {Text::tr("Put the right password in a variable, and name it under [search]:"),
                u"password_env = \"SEARCH_PASSWORD\""_s};
    }
    return {Text::tr("Check the user. Then run this in your shell, and type the password:"),
            readInto.arg(shellWord(search.passwordEnv))};
}

Remedy remedyForOpenSearch(const SearchError &error, const SearchSettings &search)
{
    // A url that was refused may hold a password.
    QUrl server =
        QUrl(search.url)
            .adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::StripTrailingSlash);
    const bool isDenied = error.fault == Fault::Permission || error.fault == Fault::ElasticsearchPrivilege;
    const bool lacksLogin = error.fault == Fault::NoUser || (isDenied && !search.hasLogin());
    if (lacksLogin) {
        return {Text::tr("Under [search], name an account and the variable that holds its password, such as:"),
                u"user = \"joinwatch\"\npassword_env = \"SEARCH_PASSWORD\""_s};
    }
    switch (error.fault) {
    case Fault::PlainHttp:
        server.setScheme(u"https"_s);
        return {Text::tr("If the server has no HTTPS and you trust the network, set allow_plain_http = true under "
                         "[search]. Otherwise set:"),
                tomlSetting(u"url"_s, server.toString())};
    case Fault::Secret:
        return newSecret(search);
    case Fault::Permission:
        return openSearchRole(search);
    case Fault::ElasticsearchPrivilege:
        return elasticsearchRole(search);
    case Fault::AwsPolicy:
        return awsPolicy(search);
    case Fault::NoIndex:
        return {Text::tr("Under [search], set index to one of the names that this lists:"), u"GET /_alias"_s};
    case Fault::ClosedIndex:
        return {Text::tr("As an administrator, send this to OpenSearch:"),
                u"POST /%1/_open"_s.arg(indexInPath(search))};
    default:
        const QString login = search.user.isEmpty() ? QString() : u"-u %1 "_s.arg(shellWord(search.user));
        const QString statistics = u"%1/%2/_stats/docs"_s.arg(server.toString(QUrl::FullyEncoded), indexInPath(search));
        return {Text::tr("Check url under [search], that OpenSearch runs, and that its firewall admits this machine. "
                         "This must print statistics:"),
                u"curl "_s + login + shellWord(statistics)};
    }
}

Remedy remedyForAlibaba(const SearchError &error, const SearchSettings &search)
{
    const QString profile = search.profile.isEmpty() ? QString() : u" --profile "_s + shellWord(search.profile);
    switch (error.fault) {
    case Fault::Secret:
        if (search.profile.isEmpty()) {
            return {Text::tr("Run this in your shell, and type a valid AccessKey's id and then its secret:"),
                    u"read -r ALIBABA_CLOUD_ACCESS_KEY_ID && read -rs ALIBABA_CLOUD_ACCESS_KEY_SECRET\n"
                    "export ALIBABA_CLOUD_ACCESS_KEY_ID ALIBABA_CLOUD_ACCESS_KEY_SECRET\n"
                    "unset ALIBABA_CLOUD_SECURITY_TOKEN"_s};
        }
        return {Text::tr("Give the profile a valid AccessKey:"), u"aliyun configure"_s + profile};
    case Fault::Permission:
        return {
            Text::tr("As an administrator, run this with the name of the AccessKey's RAM user:"),
            u"aliyun ram AttachPolicyToUser --PolicyType System --PolicyName %1 --UserName NAME"_s.arg(error.subject)};
    default:
        return {Text::tr("Check region and app under [search]. This lists the region's applications:"),
                u"joinwatch import --region "_s + shellWord(search.region) + profile};
    }
}

Remedy remedyFor(const SearchError &error, const SearchSettings &search)
{
    if (error.fault == Fault::Certificate) {
        return {Text::tr("On the server, `openssl x509 -noout -fingerprint -sha256 -in CERTIFICATE` shows its "
                         "fingerprint. If that is the same, set under [search]:"),
                tomlSetting(u"tls_fingerprint"_s, error.subject)};
    }
    if (error.fault == Fault::Clock) {
        return {Text::tr("On this machine, run:"), QString::fromLatin1(setClockCommand)};
    }
    return search.kind == SearchKind::Alibaba ? remedyForAlibaba(error, search) : remedyForOpenSearch(error, search);
}

} // namespace

Finding explainSearchError(Level level, const SearchError &error, const SearchSettings &search)
{
    const auto [advice, fix] = remedyFor(error, search);
    return {level, Text::tr("Search"), error.message(), advice, fix};
}

} // namespace joinwatch::doctor
