#pragma once

#include "app/watch/census_thread.h"
#include "app/watch/health_board.h"
#include "app/watch/history.h"

namespace joinwatch {

/// Pipelines that began to be counted at the same place in the log. They share their look-backs and their census.
struct Cohort
{
    Cohort(Subscribers members, Watch wanted);

    Subscribers subscribers;
    const Watch watch;
    History history{subscribers};
    CensusThread census{subscribers};
};

/// Who is watching a server, as pipelines are opened and closed.
///
///     expect() --> expected -- begin() --> waiting -- admit() --> in a cohort
///
/// Those that are expected together are admitted together. One that does not fit the schema waits until it does.
class Roster
{
public:
    Roster(Server &server, HealthBoard &health, const Watch &watch);

    // For any thread.

    /// Null once it takes no more.
    std::shared_ptr<Subscription> expect(const Pipeline &pipeline);
    void takeNoMore();
    /// Whether another could be admitted together with this one.
    bool hasCompany(const Subscription &subscription) const;
    void begin(const std::shared_ptr<Subscription> &subscription, const Watch &watch);
    /// The watch ends when all that are open have asked for that.
    void finish(const Subscription &subscription);
    const std::atomic<bool> &isFinishing() const { return m_isFinishing; }
    void withHistoryOf(const Subscription &subscription, const std::function<void(History &)> &use);
    void publish(const Update &update) const;

    // For the watch's own thread.

    Server &server() const { return m_server; }
    /// Takes note of those that have begun or closed. Returns whether it is worth waiting for more.
    bool gather();
    /// Reads the schema for all.
    void reloadPlans();
    bool hasAnyToAdmit() const;
    std::vector<Cohort *> admit();
    std::list<Cohort> &cohorts() { return m_cohorts; }
    /// Call when nothing else counts their pipelines any more. Those still at work are left for the next call.
    void dropClosedCohorts(const std::function<bool(const WatchedPipeline &)> &isStillCounted);
    void publishEnd();

private:
    struct Entry
    {
        std::shared_ptr<Subscription> subscription;
        std::optional<Watch> watch; ///< Set when it begins.
        bool isGathered = false;
        bool isFinishing = false;
    };

    Entry &entryOf(const Subscription &subscription);
    void addWaiting(const Entry &entry);
    void closeUnwanted();
    Cohort &addCohort(const std::function<bool(const Subscriber &)> &belongs);

    Server &m_server;
    HealthBoard &m_health;
    const bool m_isOpenEnded;
    std::atomic<bool> m_isFinishing = false;
    bool m_awaitsMore = false;

    /// Only the watch's thread changes the two lists, so it reads them without the lock.
    mutable std::mutex m_mutex;
    std::vector<Entry> m_entries;
    SteadyClock::time_point m_lastBegun;
    bool m_takesMore = true;
    Subscribers m_waiting;
    std::list<Cohort> m_cohorts;
};

} // namespace joinwatch
