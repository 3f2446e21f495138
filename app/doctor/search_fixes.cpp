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

/// Each index gets a role of its own, since a PUT replaces what another pipeline may need.
QString roleRequests(const SearchSettings &search)
{
    const auto put = [](const QString &path, const QJsonObject &body) {
        const QString json = QString::fromUtf8(QJsonDocument(body).toJson(QJsonDocument::Compact));
        return u"PUT /_plugins/_security/api/%1\n%2"_s.arg(path, json);
    };
    const QString role = u"joinwatch_"_s + QString(search.index).replace(QRegularExpression(u"\\W"_s), u"_"_s);
    const QJsonObject permission{{u"index_patterns"_s, QJsonArray::fromStringList(search.index.split(u','))},
                                 {u"allowed_actions"_s, QJsonArray{u"indices:monitor/stats"_s, u"read"_s}}};
    return put(u"roles/"_s + role, {{u"index_permissions"_s, QJsonArray{permission}}}) + u'\n'
           + put(u"rolesmapping/"_s + role, {{u"users"_s, QJsonArray{search.user}}});
}

Remedy remedyForOpenSearch(const SearchError &error, const SearchSettings &search)
{
    // A url that was refused may hold a password.
    QUrl server =
        QUrl(search.url)
            .adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::StripTrailingSlash);
    const bool lacksLogin = error.fault == Fault::NoUser || (error.fault == Fault::Permission && search.user.isEmpty());
    if (lacksLogin) {
        return {Text::tr("Under [search], name an account and the variable that holds its password, such as:"),
                u"user = \"joinwatch\"\npassword_env = \"SEARCH_PASSWORD\""_s};
    }
    switch (error.fault) {
    case Fault::PlainHttp:
        server.setScheme(u"https"_s);
        return {Text::tr("In the pipeline, under [search]:"), tomlSetting(u"url"_s, server.toString())};
    case Fault::Secret:
        if (search.passwordEnv.isEmpty()) {
            return {Text::tr("Put the right password in a variable, and name it under [search]:"),
                    u"password_env = \"SEARCH_PASSWORD\""_s};
        }
        return {Text::tr("Check the user. Then run this in your shell, and type the password:"),
                u"read -rs %1 && export %1"_s.arg(shellWord(search.passwordEnv))};
    case Fault::Permission:
        return {Text::tr("As an administrator, send these to OpenSearch:"), roleRequests(search)};
    case Fault::NoIndex:
        return {Text::tr("Under [search], set index to one of the names that this lists:"), u"GET /_resolve/index/*"_s};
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
    case Fault::Clock:
        return {Text::tr("On this machine, run:"), QString::fromLatin1(setClockCommand)};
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
    return search.kind == SearchKind::Alibaba ? remedyForAlibaba(error, search) : remedyForOpenSearch(error, search);
}

} // namespace

Finding explainSearchError(Level level, const SearchError &error, const SearchSettings &search)
{
    const auto [advice, fix] = remedyFor(error, search);
    return {level, Text::tr("Search"), error.message(), advice, fix};
}

} // namespace joinwatch::doctor
