#include "app/search/alibaba/api_errors.h"

#include "models/core/text.h"

#include <QDateTime>
#include <QJsonArray>
#include <QVariant>

namespace joinwatch::alibaba {
namespace {

enum class Cause { Throttled, Clock, Token, Secret, Key, Permission, NoApplication, Other };

/// Keys are capitalised in some replies, and values are numbers in some.
QString eitherCase(const QJsonObject &json, QStringView lower, QStringView upper)
{
    constexpr qsizetype longest = 80;
    return (json.contains(lower) ? json[lower] : json[upper]).toVariant().toString().left(longest);
}

QString errorCodeIn(const QJsonObject &json)
{
    // The search API lists warnings among its errors.
    constexpr int rankingWarning = 2112;
    for (const QJsonValue error : json[u"errors"].toArray()) {
        const QString code = eitherCase(error.toObject(), u"code", u"Code");
        if (code.toInt() != rankingWarning) {
            return code;
        }
    }
    return eitherCase(json, u"code", u"Code");
}

Cause causeOf(const QString &code, int status)
{
    struct Sign
    {
        const char *inCode;
        Cause cause;
    };
    static constexpr Sign named[] = {
        {"Throttling", Cause::Throttled}, {"TimeStamp", Cause::Clock},         {"RequestTime", Cause::Clock},
        {"SecurityToken", Cause::Token},  {"Signature", Cause::Secret},        {"AccessKey", Cause::Key},
        {"Forbidden", Cause::Permission}, {"NoPermission", Cause::Permission}, {"App.NotFound", Cause::NoApplication},
    };
    for (const Sign &sign : named) {
        if (code.contains(QLatin1String(sign.inCode), Qt::CaseInsensitive)) {
            return sign.cause;
        }
    }
    // The search API has numbers of its own, and CloudMonitor puts an HTTP status in the code of a 200 reply.
    static const QHash<int, Cause> numbered{
        {6015, Cause::Throttled}, {429, Cause::Throttled},      {4010, Cause::Clock},
        {4003, Cause::Secret},    {5001, Cause::Key},           {5008, Cause::Key},
        {403, Cause::Permission}, {2001, Cause::NoApplication}, {404, Cause::NoApplication},
    };
    return numbered.value(code.toInt(), numbered.value(status, Cause::Other));
}

QString clockMessage(const HttpReply &reply)
{
    const QString date =
        QString::fromLatin1(reply.headers["date"]).replace(QLatin1String("GMT"), QLatin1String("+0000"));
    const QDateTime serverTime = QDateTime::fromString(date, Qt::RFC2822Date);
    if (!serverTime.isValid()) {
        return Text::tr("Alibaba Cloud refuses this machine's clock as more than 15 minutes off. Set the clock.");
    }
    const double minutes = std::abs(serverTime.secsTo(QDateTime::currentDateTimeUtc())) / 60.0;
    return Text::tr("This machine's clock is %1 minutes off Alibaba Cloud's, which allows 15. Set the clock.")
        .arg(qRound64(minutes));
}

} // namespace

void checkReply(const HttpReply &reply, const QJsonObject &json, Service service, const SearchSettings &settings,
                const Credentials &credentials)
{
    const QString code = errorCodeIn(json);
    const bool isCleanReply = reply.status == 200 && (code.isEmpty() || code == u"200");
    if (isCleanReply && json[u"Success"].toBool(true) && json[u"status"].toString() != u"FAIL") {
        if (json.isEmpty()) {
            throw Error(Text::tr("The reply is not Alibaba Cloud's JSON."));
        }
        return;
    }

    using Kind = SearchError::Kind;
    using Fault = SearchError::Fault;
    const bool isTyped = credentials.origin.isEmpty();
    const Kind refusal = isTyped ? Kind::LoginRefused : Kind::Denied;
    const QString origin = isTyped ? Text::tr("the keychain or the login dialog") : credentials.origin;
    const bool isMetrics = service == Service::CloudMonitor;
    const QString name = QString::fromLatin1(isMetrics ? "CloudMonitor" : "OpenSearch");
    const QString policy = QStringLiteral("Aliyun%1ReadOnlyAccess").arg(name);
    const QString shownCode = code.isEmpty() ? QStringLiteral("HTTP %1").arg(reply.status) : code;

    switch (causeOf(code, reply.status)) {
    case Cause::Throttled:
        throw SearchError(
            Text::tr("Alibaba Cloud %1 is throttling calls (%2), so JoinWatch waits.").arg(name, shownCode),
            Kind::Throttled, Milliseconds(reply.headers["x-acs-retry-after"].toLongLong()));
    case Cause::Clock:
        throw SearchError(clockMessage(reply), Kind::Denied, Fault::Clock);
    case Cause::Token:
        throw SearchError(Text::tr("The security token from %1 has expired or is not valid (%2).").arg(origin, code),
                          refusal, Fault::Secret);
    case Cause::Secret:
        throw SearchError(Text::tr("The AccessKey secret from %1 is wrong (%2).").arg(origin, code), refusal,
                          Fault::Secret);
    case Cause::Key:
        throw SearchError(Text::tr("The AccessKey id from %1 is unknown or disabled (%2).").arg(origin, code), refusal,
                          Fault::Secret);
    case Cause::Permission:
        throw SearchError(Text::tr("The AccessKey from %1 lacks a permission (%2). Attach the policy %3 to its user.")
                              .arg(origin, shownCode, policy),
                          Kind::Denied, Fault::Permission, policy);
    case Cause::NoApplication:
        if (!isMetrics && !code.isEmpty() && !settings.app.isEmpty()) {
            throw SearchError(
                Text::tr("There is no application %1 in the region %2. Check both.").arg(settings.app, settings.region),
                Kind::Denied, Fault::NoIndex);
        }
        break;
    case Cause::Other:
        break;
    }
    constexpr int searchTimeout = 1000;
    const bool isBadSearch = service == Service::Search && code.toInt() > searchTimeout;
    throw SearchError(Text::tr("Alibaba Cloud %1 answered with the error %2.").arg(name, shownCode),
                      isBadSearch ? Kind::Rejected : Kind::Passing);
}

} // namespace joinwatch::alibaba
