#include "models/alerts/webhook.h"

#include "models/core/format.h"
#include "models/core/text.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QMessageAuthenticationCode>
#include <QRegularExpression>

namespace joinwatch {
namespace {

QByteArray signatureOf(const QByteArray &message, const QByteArray &key)
{
    return QMessageAuthenticationCode::hash(message, key, QCryptographicHash::Sha256).toBase64();
}

QJsonObject fieldsOf(const Alert &alert)
{
    const auto unlessTest = [&alert](const QString &id) {
        return alert.isTest ? QJsonValue() : id;
    };
    return {{"pipeline", alert.pipeline},
            {"time", formatIso(alert.time)},
            {"status", unlessTest(idOf(alert.status))},
            {"previous_status", unlessTest(idOf(alert.previous))},
            {"diagnosis", unlessTest(idOf(alert.diagnosis))},
            {"verdict", alert.verdict},
            {"action", alert.action.isEmpty() ? QJsonValue() : alert.action},
            {"test", alert.isTest},
            {"text", describe(alert)}};
}

/// A server may quote the request in its complaint.
QString withoutSecrets(QString text, const Webhook &webhook)
{
    static const QRegularExpression longWord(QStringLiteral(R"([\w-]{8,})"));
    const QString secrets = webhook.url.toString() + u' ' + QString::fromUtf8(webhook.signingSecret);
    for (const QRegularExpressionMatch &word : longWord.globalMatch(secrets)) {
        text.replace(word.captured(), QStringLiteral("…"));
    }
    constexpr int longest = 200;
    return onOneLine(text.left(longest));
}

} // namespace

WebhookPost postOf(const Webhook &webhook, const Alert &alert, PreciseTime now)
{
    // WeCom takes 2,048 bytes, which is the least of them, and a unit of UTF-16 needs up to three.
    constexpr int longestText = 2048 / 3;
    QString text = withoutMarkup(describe(alert)).left(longestText);
    const QByteArray &secret = webhook.signingSecret;
    QUrl url = webhook.url;
    QJsonObject body;
    switch (webhook.format) {
    case WebhookFormat::Json:
        body = fieldsOf(alert);
        break;
    case WebhookFormat::Slack:
        body = {{"text", text.replace(u'&', QStringLiteral("&amp;"))}, {"mrkdwn", false}};
        break;
    case WebhookFormat::DingTalk:
        if (!secret.isEmpty()) {
            const QByteArray milliseconds = QByteArray::number(qint64{now.time_since_epoch().count()});
            const QByteArray signature = signatureOf(milliseconds + '\n' + secret, secret).toPercentEncoding();
            url.setQuery(url.query(QUrl::FullyEncoded) + "&timestamp=" + milliseconds + "&sign=" + signature);
        }
        [[fallthrough]];
    case WebhookFormat::WeCom:
        body = {{"msgtype", "text"}, {"text", QJsonObject{{"content", text}}}};
        break;
    case WebhookFormat::Feishu:
        body = {{"msg_type", "text"}, {"content", QJsonObject{{"text", text}}}};
        if (!secret.isEmpty()) {
            // Unlike DingTalk, it makes that string the key, and signs nothing with it.
            const QByteArray seconds = QByteArray::number(qint64{secondOf(now).time_since_epoch().count()});
            body["timestamp"] = QString::fromLatin1(seconds);
            body["sign"] = QString::fromLatin1(signatureOf({}, seconds + '\n' + secret));
        }
        break;
    }
    return {url, QJsonDocument(body).toJson(QJsonDocument::Compact)};
}

Milliseconds leastTimeBetweenPosts(WebhookFormat format)
{
    switch (format) {
    case WebhookFormat::Json:
        return {};
    case WebhookFormat::Slack:
    case WebhookFormat::Feishu:
        return Seconds(1);
    case WebhookFormat::DingTalk:
    case WebhookFormat::WeCom:
        return Milliseconds(3200); // They take 20 a minute, and one more silences a DingTalk bot for ten minutes.
    }
    Q_UNREACHABLE();
}

QString refusalIn(const Webhook &webhook, int httpStatus, const QByteArray &reply)
{
    // The three Chinese services answer 200 whatever they did, and put the outcome in the body.
    const bool isFeishu = webhook.format == WebhookFormat::Feishu;
    const bool repliesWithCode = webhook.format != WebhookFormat::Json && webhook.format != WebhookFormat::Slack;
    const QJsonObject fields = QJsonDocument::fromJson(reply).object();
    // Feishu has also been seen to answer a success with its older name for the code alone.
    const QJsonValue code = fields.value(!isFeishu ? u"errcode" : fields.contains(u"code") ? u"code" : u"StatusCode");
    if (code.toInteger() != 0 && repliesWithCode) {
        return Text::tr("The webhook refused the message with code %1: %2")
            .arg(code.toInteger())
            .arg(withoutSecrets(fields.value(isFeishu ? u"msg" : u"errmsg").toString(), webhook));
    }
    if (httpStatus / 100 != 2) {
        return Text::tr("The webhook answered with HTTP status %1: %2")
            .arg(httpStatus)
            .arg(withoutSecrets(QString::fromUtf8(reply), webhook));
    }
    return repliesWithCode && !code.isDouble()
               ? Text::tr("The webhook's reply is not that of this service. Check --webhook-format.")
               : QString();
}

} // namespace joinwatch
