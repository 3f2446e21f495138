#include "app/watch/subscription.h"

#include <ranges>

namespace joinwatch {
namespace {

bool areCountedAlike(const Pipeline &one, const Pipeline &other)
{
    const auto isProbed = [](const Pipeline &pipeline) {
        return pipeline.search && pipeline.search->probe;
    };
    return one.mysql == other.mysql && one.roles == other.roles && isProbed(one) == isProbed(other);
}

} // namespace

void Subscription::setListener(Listener listener)
{
    const std::scoped_lock lock(m_mutex);
    m_listener = std::move(listener);
}

void Subscription::close()
{
    setListener({});
    m_isClosed = true;
}

void Subscription::publish(Update update) const
{
    m_relay ? m_relay(std::move(update)) : deliver(std::move(update));
}

void Subscription::deliver(Update update) const
{
    const std::scoped_lock lock(m_mutex);
    if (m_listener.onUpdate) {
        m_listener.onUpdate(std::move(update));
    }
}

void Subscription::publishEnd() const
{
    const std::scoped_lock lock(m_mutex);
    if (m_listener.onFinished) {
        m_listener.onFinished();
    }
}

Subscriber::Subscriber(Server &server, std::shared_ptr<Subscription> subscription, Watch watch)
    : WatchedPipeline(server, subscription->pipeline(), std::bind_front(&Subscriber::publishToAll, this))
    , m_subscriptions{std::move(subscription)}
    , m_watch(std::move(watch))
{
    setReadsStream(m_watch.binlogFiles.isEmpty());
}

bool Subscriber::adopt(const std::shared_ptr<Subscription> &subscription, const Watch &watch)
{
    if (!sharesHistory(m_watch) || !sharesHistory(watch) || !areCountedAlike(pipeline(), subscription->pipeline())) {
        return false;
    }
    m_subscriptions.push_back(subscription);
    m_watch = withHistoryOfBoth(m_watch, watch);
    return true;
}

bool Subscriber::serves(const Subscription &subscription) const
{
    return std::ranges::any_of(m_subscriptions, [&](const auto &each) { return each.get() == &subscription; });
}

bool Subscriber::isWanted() const
{
    return !std::ranges::all_of(m_subscriptions, &Subscription::isClosed);
}

void Subscriber::publishToAll(Update update) const
{
    for (const auto &subscription : m_subscriptions | std::views::drop(1)) {
        subscription->publish(update);
    }
    m_subscriptions.front()->publish(std::move(update));
}

void Subscribers::publish(const Update &update) const
{
    for (const Subscriber &subscriber : *this) {
        subscriber.publish(update);
    }
}

bool sharesHistory(const Watch &watch)
{
    return !watch.resumeFrom || watch.resumeFrom->file.isEmpty();
}

Watch withHistoryOfBoth(Watch watch, const Watch &other)
{
    if (watch.from || other.from) {
        const Time now = secondOf(localNow());
        watch.from = std::min(watch.shownFrom(now), other.shownFrom(now));
    }
    watch.lookBack = std::max(watch.lookBack, other.lookBack);
    if (watch.resumeFrom && (!other.resumeFrom || other.resumeFrom->time < watch.resumeFrom->time)) {
        watch.resumeFrom = other.resumeFrom;
    }
    return watch;
}

} // namespace joinwatch
