#pragma once

#include "models/alerts/webhook.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace joinwatch {

/// Reads the URL from the environment variable, and any signing secret from VARIABLE_SECRET. Throws Error.
Webhook webhookFrom(const QString &variable, WebhookFormat format);

/// Tries once. Throws SearchError, which names no part of the URL.
void deliver(const Webhook &webhook, const Alert &alert, const std::stop_token &stop = {});

/// Posts alerts in order on a thread of its own, and keeps trying each for up to an hour.
class WebhookSender
{
public:
    explicit WebhookSender(Webhook webhook);

    void post(Alert alert);
    bool hasUndelivered() const;

private:
    void run(const std::stop_token &stop);

    const Webhook m_webhook;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_posted;
    std::deque<Alert> m_queue;
    std::jthread m_thread;
};

} // namespace joinwatch
