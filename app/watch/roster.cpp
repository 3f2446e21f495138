#include "app/watch/roster.h"

namespace joinwatch {
namespace {

/// One that takes longer to read its recording gets a look-back of its own.
constexpr Seconds longestWaitForCompany{2};

bool isAdmissible(const Subscriber &subscriber)
{
    return subscriber.plan() != nullptr;
}

} // namespace

Cohort::Cohort(Subscribers members, Watch wanted)
    : subscribers(std::move(members))
    , watch(std::move(wanted))
{}

Roster::Roster(Server &server, HealthBoard &health, const Watch &watch)
    : m_server(server)
    , m_health(health)
    , m_isOpenEnded(watch.isOpenEnded() && watch.binlogFiles.isEmpty())
    , m_waiting(server)
{}

std::shared_ptr<Subscription> Roster::expect(const Pipeline &pipeline)
{
    const std::scoped_lock lock(m_mutex);
    return m_takesMore ? m_entries.emplace_back(Entry{std::make_shared<Subscription>(pipeline)}).subscription : nullptr;
}

void Roster::takeNoMore()
{
    const std::scoped_lock lock(m_mutex);
    m_takesMore = false;
}

bool Roster::hasCompany(const Subscription &subscription) const
{
    const std::scoped_lock lock(m_mutex);
    const auto isAnotherNewcomer = [&](const Entry &entry) {
        return entry.subscription.get() != &subscription && !entry.isGathered;
    };
    return !m_waiting.empty() || std::ranges::any_of(m_entries, isAnotherNewcomer);
}

Roster::Entry &Roster::entryOf(const Subscription &subscription)
{
    return *std::ranges::find(m_entries, &subscription, [](const Entry &entry) { return entry.subscription.get(); });
}

void Roster::begin(const std::shared_ptr<Subscription> &subscription, const Watch &watch)
{
    const std::scoped_lock lock(m_mutex);
    entryOf(*subscription).watch = watch;
    m_lastBegun = SteadyClock::now();
    m_takesMore = m_takesMore && m_isOpenEnded;
}

void Roster::finish(const Subscription &subscription)
{
    const std::scoped_lock lock(m_mutex);
    entryOf(subscription).isFinishing = true;
    if (std::ranges::all_of(m_entries,
                            [](const Entry &entry) { return entry.isFinishing || entry.subscription->isClosed(); })) {
        m_takesMore = false;
        m_isFinishing = true;
        for (Cohort &cohort : m_cohorts) {
            cohort.history.cancelForGood();
        }
    }
}

void Roster::withHistoryOf(const Subscription &subscription, const std::function<void(History &)> &use)
{
    const std::scoped_lock lock(m_mutex);
    for (Cohort &cohort : m_cohorts) {
        if (std::ranges::any_of(cohort.subscribers,
                                [&](const Subscriber &each) { return each.serves(subscription); })) {
            use(cohort.history);
        }
    }
}

void Roster::publish(const Update &update) const
{
    const std::scoped_lock lock(m_mutex);
    m_waiting.publish(update);
    for (const Cohort &cohort : m_cohorts) {
        cohort.subscribers.publish(update);
    }
}

bool Roster::gather()
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_entries, [](const Entry &entry) { return entry.subscription->isClosed(); });
    for (Entry &entry : m_entries) {
        if (entry.watch && !std::exchange(entry.isGathered, true)) {
            addWaiting(entry);
        }
    }
    closeUnwanted();
    // A watch that ends by itself could be over before a latecomer has had its turn.
    const bool hasPatience = !m_isOpenEnded || SteadyClock::now() < m_lastBegun + longestWaitForCompany;
    m_awaitsMore = hasPatience && !std::ranges::all_of(m_entries, &Entry::isGathered);
    return m_awaitsMore;
}

void Roster::addWaiting(const Entry &entry)
{
    for (Subscriber &subscriber : m_waiting) {
        if (subscriber.adopt(entry.subscription, *entry.watch)) {
            return;
        }
    }
    m_health.add(m_waiting.emplace_back(m_server, entry.subscription, *entry.watch));
}

void Roster::closeUnwanted()
{
    m_waiting.remove_if([this](const Subscriber &subscriber) {
        const bool isWanted = subscriber.isWanted();
        if (!isWanted) {
            m_health.remove(subscriber);
        }
        return !isWanted;
    });
    for (Cohort &cohort : m_cohorts) {
        for (Subscriber &subscriber : cohort.subscribers) {
            if (!subscriber.isWanted()) {
                subscriber.close();
            }
        }
        if (std::ranges::all_of(cohort.subscribers, &Subscriber::isClosed)) {
            cohort.history.cancelForGood();
        }
    }
}

void Roster::reloadPlans()
{
    const auto reload = [this](Subscribers &subscribers) {
        for (Subscriber &subscriber : subscribers) {
            m_server.foreground().use([&](Connection &connection) { subscriber.reloadPlan(connection); });
        }
    };
    reload(m_waiting);
    for (Cohort &cohort : m_cohorts) {
        reload(cohort.subscribers);
    }
}

bool Roster::hasAnyToAdmit() const
{
    const auto isYetToBePlanned = [](const Subscriber &subscriber) {
        return !subscriber.plan() && subscriber.planProblem().isEmpty();
    };
    return !m_awaitsMore && std::ranges::any_of(m_waiting, isAdmissible)
           && std::ranges::none_of(m_waiting, isYetToBePlanned);
}

std::vector<Cohort *> Roster::admit()
{
    const std::scoped_lock lock(m_mutex);
    std::vector<Cohort *> admitted;
    while (std::ranges::any_of(m_waiting, isAdmissible)) {
        const Subscriber &first = *std::ranges::find_if(m_waiting, isAdmissible);
        admitted.push_back(&addCohort([&first](const Subscriber &each) {
            return &each == &first
                   || (isAdmissible(each) && sharesHistory(each.watch()) && sharesHistory(first.watch()));
        }));
    }
    return admitted;
}

Cohort &Roster::addCohort(const std::function<bool(const Subscriber &)> &belongs)
{
    Subscribers members(m_server);
    std::optional<Watch> watch;
    for (auto next = m_waiting.begin(); next != m_waiting.end();) {
        if (const auto subscriber = next++; belongs(*subscriber)) {
            watch = watch ? withHistoryOfBoth(*watch, subscriber->watch()) : subscriber->watch();
            m_health.setAdmitted(*subscriber);
            members.splice(members.end(), m_waiting, subscriber);
        }
    }
    Cohort &cohort = m_cohorts.emplace_back(std::move(members), *watch);
    if (m_isFinishing) {
        cohort.history.cancelForGood();
    }
    return cohort;
}

void Roster::dropClosedCohorts(const std::function<bool(const WatchedPipeline &)> &isStillCounted)
{
    std::list<Cohort> dropped; // Their threads are joined once the lock is free.
    const std::scoped_lock lock(m_mutex);
    for (auto next = m_cohorts.begin(); next != m_cohorts.end();) {
        const auto cohort = next++;
        if (std::ranges::all_of(cohort->subscribers, &Subscriber::isClosed)
            && std::ranges::none_of(cohort->subscribers, isStillCounted) && cohort->history.waitUntilIdle({})
            && cohort->census.isResting()) {
            for (const Subscriber &subscriber : cohort->subscribers) {
                m_health.remove(subscriber);
            }
            dropped.splice(dropped.end(), m_cohorts, cohort);
        }
    }
}

void Roster::publishEnd()
{
    const std::scoped_lock lock(m_mutex);
    m_takesMore = false;
    for (const Entry &entry : m_entries) {
        entry.subscription->publishEnd();
    }
}

} // namespace joinwatch
