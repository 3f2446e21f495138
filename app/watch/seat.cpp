#include "app/watch/seat.h"

#include "app/watch/server_watch.h"

namespace joinwatch {

std::unique_ptr<Seat> Seat::atNewWatch(const Pipeline &pipeline, LoginProvider login, const Watch &watch)
{
    return at(std::make_shared<ServerWatch>(std::move(login), pipeline.mysql.method, watch), pipeline);
}

std::unique_ptr<Seat> Seat::at(std::shared_ptr<ServerWatch> server, const Pipeline &pipeline)
{
    std::shared_ptr<Subscription> subscription = server->roster().expect(pipeline);
    return subscription ? std::unique_ptr<Seat>(new Seat(std::move(server), std::move(subscription))) : nullptr;
}

Seat::Seat(std::shared_ptr<ServerWatch> server, std::shared_ptr<Subscription> subscription)
    : m_server(std::move(server))
    , m_subscription(std::move(subscription))
{}

Seat::~Seat()
{
    m_subscription->close();
}

const ServerClock &Seat::clock() const
{
    return m_server->clock();
}

bool Seat::hasCompany() const
{
    return m_server->roster().hasCompany(*m_subscription);
}

void Seat::begin(const Watch &watch, std::function<void(Update)> onUpdate, std::function<void()> onFinished)
{
    m_subscription->setListener({std::move(onUpdate), std::move(onFinished)});
    if (watch.binlogFiles.isEmpty()) { // Files can be any server's.
        m_subscription->setRelay(m_server->authors().following([weak = std::weak_ptr(m_subscription)](Update update) {
            if (const std::shared_ptr<Subscription> subscription = weak.lock()) {
                subscription->deliver(std::move(update));
            }
        }));
    }
    m_server->roster().begin(m_subscription, watch);
    m_server->start();
}

void Seat::finish()
{
    m_server->roster().finish(*m_subscription);
    m_server->cancelFiles();
}

void Seat::lookFurtherBack(Time from, qint64 byteBudget)
{
    const Watch &watch = m_server->watch();
    const LookBackRequest request{.from = from,
                                  .to = watch.to,
                                  .byteBudget = byteBudget,
                                  .waitsForAnswers = watch.isOpenEnded(),
                                  .isFurther = true};
    m_server->roster().withHistoryOf(*m_subscription, [&](History &history) { history.read(request); });
}

void Seat::cancelLookBack()
{
    m_server->cancelFiles();
    m_server->roster().withHistoryOf(*m_subscription, &History::cancel);
}

void Seat::retryLogin()
{
    m_server->retryNow();
}

Connection Seat::openConnection() const
{
    return m_server->server().openAnew();
}

} // namespace joinwatch
