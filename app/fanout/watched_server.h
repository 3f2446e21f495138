#pragma once

#include "app/binlog/transaction_reader.h"
#include "app/fanout/statistics_book.h"
#include "app/mysql/server_state.h"
#include "app/mysql/session.h"
#include "app/source.h"

namespace joinwatch {

/// What the live watch, the look-back and the census share. Every member is safe to use from any of their threads.
class WatchedServer
{
public:
    using Publisher = std::function<void(Update)>;

    WatchedServer(Pipeline pipeline, std::function<Login()> resolveLogin, ServerClock &clock, Publisher publish,
                  const std::stop_token &stop);

    const Pipeline &pipeline() const { return m_pipeline; }
    PreciseTime now() const { return m_clock.now(); }
    void publish(Update update) const { m_publish(std::move(update)); }
    bool isStopping() const { return m_stop.stop_requested(); }
    /// Returns false, and at once, when stopping.
    bool sleep(Milliseconds duration) const;

    /// For the live figures. The census and the look-back share the other, so they never hold those up.
    Session &foreground() { return m_foreground; }
    Session &background() { return m_background; }

    /// Resolves the login afresh, connects, and reads the settings, the clock and the schema.
    void connect();
    Login login() const;
    ServerSettings settings() const;
    void synchroniseClock(Connection &connection);
    Milliseconds clockOffset() const { return m_clock.offset(); }

    std::shared_ptr<const JoinPlan> plan() const;
    /// Keeps the old plan if the schema no longer fits the pipeline.
    void reloadPlan(Connection &connection);
    /// Why the last reload failed; empty if it did not.
    QString planProblem() const;
    ReadingContext readingContext(Session &session, Time skipBefore);

    /// False when files take the stream's place.
    bool readsStream() const { return m_readsStream; }
    void setReadsStream(bool readsStream) { m_readsStream = readsStream; }

    bool isBusy() const { return m_isBusy; }
    void setBusy(bool isBusy) { m_isBusy = isBusy; }

    StatisticsBook &statistics() { return m_statistics; }

private:
    const Pipeline m_pipeline;
    const std::function<Login()> m_resolveLogin;
    ServerClock &m_clock;
    const Publisher m_publish;
    const std::stop_token m_stop;
    Session m_foreground;
    Session m_background;
    StatisticsBook m_statistics;
    std::atomic<bool> m_isBusy = false;
    std::atomic<bool> m_readsStream = true;

    mutable std::mutex m_mutex;
    Login m_login;
    ServerSettings m_settings;
    std::shared_ptr<const JoinPlan> m_plan;
    PreciseTime m_planRead;
    QString m_planProblem;
};

} // namespace joinwatch
