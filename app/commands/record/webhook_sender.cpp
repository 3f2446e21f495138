#include "app/commands/record/webhook_sender.h"

#include "app/commands/record/condition_log.h"
#include "app/search/backoff.h"
#include "app/search/http_client.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// The client's own messages name the host, and the path after a redirect.
HttpReply exchange(const WebhookPost &post, const std::stop_token &stop)
{
    try {
        return HttpClient({}, Seconds(10), stop)
            .send({"POST", post.url, {{"content-type", "application/json; charset=utf-8"}}, post.json});
    } catch (const SearchError &error) {
        throw SearchError(error.kind == SearchError::Kind::UnknownHost ? Text::tr("The webhook's host is not known.")
                          : error.fault == SearchError::Fault::Certificate
                              ? Text::tr("The webhook's certificate is not trusted.")
                              : Text::tr("The webhook cannot be reached."));
    } catch (const Error &) {
        throw SearchError(Text::tr("The webhook did not answer in time, or sent a redirect, which is not followed."));
    }
}

} // namespace

Webhook webhookFrom(const QString &variable, WebhookFormat format)
{
    if (variable.contains(u'/')) {
        throw Error(Text::tr("--webhook-env takes the name of an environment variable, since the URL is a secret."));
    }
    const QString secretVariable = variable + "_SECRET";
    const Webhook webhook{format, QUrl(qEnvironmentVariable(qPrintable(variable)).trimmed(), QUrl::StrictMode),
                          qgetenv(qPrintable(secretVariable)).trimmed()};
    const bool isHttp = webhook.url.scheme() == u"https" || webhook.url.scheme() == u"http";
    if (!isHttp || !webhook.url.isValid() || webhook.url.host().isEmpty()) {
        throw Error(
            Text::tr("The environment variable %1 must hold the webhook's URL, from https:// on.").arg(variable));
    }
    if (!webhook.signingSecret.isEmpty() && format != WebhookFormat::DingTalk && format != WebhookFormat::Feishu) {
        throw Error(Text::tr("%1 is set, but only the formats dingtalk and feishu are signed.").arg(secretVariable));
    }
    return webhook;
}

void deliver(const Webhook &webhook, const Alert &alert, const std::stop_token &stop)
{
    const HttpReply reply = exchange(postOf(webhook, alert, localNow()), stop);
    if (const QString refusal = refusalIn(webhook, reply.status, reply.body); !refusal.isEmpty()) {
        const bool isServersFault = reply.status / 100 == 5;
        throw SearchError(refusal, isServersFault ? SearchError::Kind::Passing : SearchError::Kind::Throttled,
                          Seconds(reply.headers.value("retry-after").toInt()));
    }
}

WebhookSender::WebhookSender(Webhook webhook)
    : m_webhook(std::move(webhook))
    , m_thread(std::bind_front(&WebhookSender::run, this))
{}

void WebhookSender::post(Alert alert)
{
    const std::scoped_lock lock(m_mutex);
    m_queue.push_back(std::move(alert));
    m_posted.notify_one();
}

bool WebhookSender::hasUndelivered() const
{
    const std::scoped_lock lock(m_mutex);
    return !m_queue.empty();
}

void WebhookSender::run(const std::stop_token &stop)
{
    ConditionLog log(Text::tr("The webhook takes messages again."));
    Backoff backoff;
    std::unique_lock lock(m_mutex);
    while (m_posted.wait(lock, stop, [this] { return !m_queue.empty(); }) && !stop.stop_requested()) {
        const Alert alert = m_queue.front();
        lock.unlock();
        std::optional<Milliseconds> rest;
        try {
            deliver(m_webhook, alert, stop);
            log.note({});
            backoff.reset();
        } catch (const std::exception &failure) {
            if (stop.stop_requested()) {
                return;
            }
            const SearchError error = asSearchError(failure);
            log.note(error.message());
            if (localNow() - alert.time < std::chrono::hours(1)) {
                rest = backoff.after(error);
            } else {
                printMessage(Text::tr("An alert could not be posted for an hour, and is given up."));
            }
        }
        lock.lock();
        if (!rest) {
            m_queue.pop_front();
        }
        m_posted.wait_for(lock, stop, std::max(rest.value_or(Milliseconds()), leastTimeBetweenPosts(m_webhook.format)),
                          [] { return false; });
    }
}

} // namespace joinwatch
