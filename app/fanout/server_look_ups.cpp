#include "app/fanout/server_look_ups.h"

#include "app/fanout/commit_visibility.h"
#include "app/fanout/join_counter.h"
#include "models/causes/counting_cause.h"

namespace joinwatch {
namespace {

constexpr Milliseconds longestRound{120};
constexpr int roundTripsPerRound = 4;
constexpr Milliseconds liveInterval{400};
constexpr Milliseconds restWhenNothingToAsk{200};
constexpr int restPerWorkWhenBusy = 20;
/// A live watch keeps to 4% of the time, once it has used up a second's work that it may do at once.
constexpr int livePeriodPerWork = 25;
constexpr Seconds liveCredit{livePeriodPerWork};
constexpr Seconds longestLiveRest{5};

/// Decides when the server is asked, and ties each round of queries to the log.
class ServerLookUps : public LookUps
{
public:
    ServerLookUps(WatchedPipeline &watched, Session &session, bool isLive)
        : m_watched(watched)
        , m_session(session)
        , m_isLive(isLive)
        , m_joins(watched.pipeline().roles.size())
    {}

    PreciseTime now() const override { return m_watched.now(); }
    SteadyClock::time_point steadyNow() const override { return SteadyClock::now(); }
    std::shared_ptr<const JoinPlan> plan() const override { return m_watched.plan(); }
    std::shared_ptr<const JoinStatistics> statistics(int role) const override
    {
        return m_watched.statistics().of(plan(), role);
    }

    std::vector<std::string> canonicalForms(const JoinPlan &plan, int role, std::span<const Bytes> spellings) override;
    std::optional<Routes> routes(const JoinPlan &plan, int role, std::span<const Bytes> firstSpellings) override;
    bool mayCount(bool isUrgent) const override;
    CountedKeys count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                      LogPosition read) override;
    Cause problem() const override;

private:
    /// Returns false if the server refused the work.
    bool attempt(const std::function<void(Connection &)> &work);
    void runRound(Connection &connection, JoinCounter::Round &round, LogPosition read);
    void rest(SteadyClock::time_point started, SteadyClock::duration work, bool hasMoreToAsk);

    WatchedPipeline &m_watched;
    Session &m_session;
    const bool m_isLive;
    std::vector<JoinCounter> m_joins;
    SemiSyncWatch m_semiSync;
    SteadyClock::time_point m_restUntil;
    SteadyClock::time_point m_pacedUntil; ///< Unless it is urgent.
    SteadyClock::time_point m_workPaidUntil;
    SteadyClock::time_point m_routesRestUntil;
    bool m_hasPutOffKeys = false;
};

bool ServerLookUps::attempt(const std::function<void(Connection &)> &work)
{
    try {
        m_session.use(work);
        return true;
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
        return false;
    }
}

std::vector<std::string> ServerLookUps::canonicalForms(const JoinPlan &plan, int role, std::span<const Bytes> spellings)
{
    std::vector<std::string> forms;
    attempt([&](Connection &connection) { forms = KeyQueries(plan, role).canonicalForms(connection, spellings); });
    return forms;
}

std::optional<Routes> ServerLookUps::routes(const JoinPlan &plan, int role, std::span<const Bytes> firstSpellings)
{
    const KeyQueries queries(plan, role);
    if (!queries.canRoute() || m_watched.isBusy() || SteadyClock::now() < m_routesRestUntil) {
        return std::nullopt;
    }
    std::optional<Routes> routes;
    const bool succeeds = attempt([&](Connection &connection) {
        if (!m_semiSync.isCommitStalled(connection)) {
            routes = Routes{queries.routes(connection, firstSpellings), readPositionIfPermitted(connection)};
        }
    });
    if (!succeeds) {
        m_routesRestUntil = SteadyClock::now() + longestLiveRest; // Each batch would wait for the same lock.
    }
    return routes;
}

bool ServerLookUps::mayCount(bool isUrgent) const
{
    return SteadyClock::now() >= (isUrgent ? m_restUntil : std::max(m_restUntil, m_pacedUntil));
}

Cause ServerLookUps::problem() const
{
    for (const JoinCounter &join : m_joins) {
        if (!join.problem().isEmpty()) {
            return join.problem();
        }
    }
    return m_hasPutOffKeys && m_watched.isBusy() ? Cause(CountingCause::ServerBusy) : Cause();
}

CountedKeys ServerLookUps::count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                                 LogPosition read)
{
    const auto started = SteadyClock::now();
    JoinCounter::Round round{.plan = plan, .keys = keys};
    round.counted.passes.resize(m_joins.size());
    bool hasKeysToAsk = false;
    for (int role = 1; role < std::ssize(m_joins); ++role) {
        m_joins[role].beginRound(role, *statistics(role), round);
        hasKeysToAsk |= m_joins[role].hasMoreToAsk();
    }
    SteadyClock::duration waitedForNetwork{};
    const auto run = [&](Connection &connection) {
        const qint64 statementsBefore = connection.statementCount();
        runRound(connection, round, read);
        waitedForNetwork = (connection.statementCount() - statementsBefore) * connection.roundTrip();
    };
    if (!hasKeysToAsk || !attempt(run)) {
        m_restUntil = started + (hasKeysToAsk ? Seconds(1) : restWhenNothingToAsk);
        return {};
    }
    m_hasPutOffKeys = round.counted.counts.size() < keys.size();
    rest(started, SteadyClock::now() - started - waitedForNetwork,
         std::ranges::any_of(m_joins, &JoinCounter::hasMoreToAsk));
    return std::move(round.counted);
}

void ServerLookUps::runRound(Connection &connection, JoinCounter::Round &round, LogPosition read)
{
    const bool isStalled = m_semiSync.isCommitStalled(connection);
    if (isStalled) {
        m_restUntil = SteadyClock::now() + Seconds(1);
    }
    round.started = isStalled ? PreciseTime() : now();
    const bool hasSnapshots = connection.version().isMariaDb;
    if (hasSnapshots) {
        round.counted.position = beginSnapshot(connection);
        // The stream can be ahead of a snapshot, by a commit that is logged and not yet visible.
        round.isSnapshot = round.counted.position >= read && round.counted.position != LogPosition();
    }

    const auto length = std::max<SteadyClock::duration>(longestRound, roundTripsPerRound * connection.roundTrip());
    const auto deadline = SteadyClock::now() + (m_watched.isBusy() ? SteadyClock::duration() : length);
    do {
        for (JoinCounter &join : m_joins) {
            if (join.hasMoreToAsk()) {
                join.askOnce(connection, round);
            }
        }
    } while (std::ranges::any_of(m_joins, &JoinCounter::hasMoreToAsk) && SteadyClock::now() < deadline);

    if (hasSnapshots) {
        connection.execute("COMMIT");
    }
    if (!round.isSnapshot && !round.counted.counts.empty()) {
        round.counted.position = readPositionIfPermitted(connection);
    }
    for (const std::shared_ptr<FullPass> &pass : round.passes) {
        pass->endedAt = round.counted.position;
    }
}

void ServerLookUps::rest(SteadyClock::time_point started, SteadyClock::duration work, bool hasMoreToAsk)
{
    const auto ended = SteadyClock::now();
    if (m_watched.isBusy()) {
        m_restUntil = ended + std::clamp<SteadyClock::duration>(work * restPerWorkWhenBusy, Seconds(1), Seconds(30));
    }
    if (m_isLive) {
        m_workPaidUntil =
            std::min(std::max(m_workPaidUntil, ended - liveCredit) + work * livePeriodPerWork, ended + longestLiveRest);
        m_pacedUntil = hasMoreToAsk ? ended : std::max(started + liveInterval, m_workPaidUntil);
    }
}

} // namespace

std::unique_ptr<FanoutCounter> makeCounter(WatchedPipeline &watched, Session &session, const CountedSpan &span)
{
    const ServerSettings settings = watched.settings();
    return std::make_unique<FanoutCounter>(
        std::make_unique<ServerLookUps>(watched, session, span.isLive),
        CountingSettings{settings.identity, visibilityMargin(settings), watched.plan()->hasSnapshots}, span);
}

} // namespace joinwatch
