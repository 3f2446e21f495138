#pragma once

#include "app/fanout/watched_pipeline.h"

#include <list>

namespace joinwatch {

/// One listener's wish to have a pipeline watched. Any thread may call.
class Subscription
{
public:
    struct Listener
    {
        WatchedPipeline::Publisher onUpdate;
        std::function<void()> onFinished;
    };

    explicit Subscription(Pipeline pipeline)
        : m_pipeline(std::move(pipeline))
    {}

    const Pipeline &pipeline() const { return m_pipeline; }
    void setListener(Listener listener);
    /// Before it begins: what is published passes through this, which is to deliver it.
    void setRelay(WatchedPipeline::Publisher relay) { m_relay = std::move(relay); }
    /// Once it returns, the listener is not called again.
    void close();
    bool isClosed() const { return m_isClosed; }

    void publish(Update update) const;
    void deliver(Update update) const;
    void publishEnd() const;

private:
    const Pipeline m_pipeline;
    WatchedPipeline::Publisher m_relay;
    mutable std::mutex m_mutex;
    Listener m_listener;
    std::atomic<bool> m_isClosed = false;
};

/// A pipeline that is counted once for all who began to watch the same tables and joins together.
class Subscriber : public WatchedPipeline
{
public:
    Subscriber(Server &server, std::shared_ptr<Subscription> subscription, Watch watch);

    /// The history that its subscriptions want between them.
    const Watch &watch() const { return m_watch; }
    /// Before it is counted. Returns false, and does nothing, if the subscription needs other counts.
    bool adopt(const std::shared_ptr<Subscription> &subscription, const Watch &watch);
    bool serves(const Subscription &subscription) const;
    bool isWanted() const;

private:
    void publishToAll(Update update) const;

    std::vector<std::shared_ptr<Subscription>> m_subscriptions;
    Watch m_watch;
};

/// Pipelines whose history is read together.
class Subscribers : public std::list<Subscriber>
{
public:
    explicit Subscribers(Server &server)
        : m_server(server)
    {}

    Server &server() const { return m_server; }
    /// For what holds of the server or its log, whatever the pipeline.
    void publish(const Update &update) const;

private:
    Server &m_server;
};

/// A watch that goes on from an exact place in the log must be told of nothing before it, so it shares no history.
bool sharesHistory(const Watch &watch);
/// One that reads all the history that either wants.
Watch withHistoryOfBoth(Watch watch, const Watch &other);

} // namespace joinwatch
