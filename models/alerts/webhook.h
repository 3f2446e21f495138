#pragma once

#include "models/alerts/alert.h"
#include "models/alerts/webhook_format.h"

#include <QUrl>

namespace joinwatch {

/// Whoever has the URL can post, so no part of it is ever shown.
struct Webhook
{
    WebhookFormat format = WebhookFormat::Json;
    QUrl url;
    QByteArray signingSecret; ///< DingTalk and Feishu can ask for one.
};

struct WebhookPost
{
    QUrl url;
    QByteArray json;
};

/// A signature lapses, so each try needs its own.
WebhookPost postOf(const Webhook &webhook, const Alert &alert, PreciseTime now);

/// Why the service did not take the post, as a sentence. Empty if it did.
QString refusalIn(const Webhook &webhook, int httpStatus, const QByteArray &reply);

/// A server that goes down has every one of its pipelines post at once.
Milliseconds leastTimeBetweenPosts(WebhookFormat format);

} // namespace joinwatch
