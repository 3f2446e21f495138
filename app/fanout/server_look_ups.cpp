#include "app/fanout/server_look_ups.h"

#include "app/fanout/commit_visibility.h"
#include "app/fanout/join_counter.h"
#include "app/fanout/row_finder.h"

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
    std::shared_ptr<const CascadeSizes> cascadeSizes() const override { return m_watched.statistics().ofCascades(); }

    std::vector<std::string> canonicalForms(const JoinPlan &plan, int role, std::span<const Bytes> spellings) override;
    bool mayCount(bool isUrgent) const override;
    CountedKeys count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                      std::span<const WantedRows> rows, LogPosition read) override;
    Cause problem() const override;

private:
    /// Returns false if the server refused the work.
    bool attempt(const std::function<void(Connection &)> &work);
    bool hasMoreToAsk(const JoinCounter::Round &round) const;
    void askEachOnce(Connection &connection, JoinCounter::Round &round);
    void runRound(Connection &connection, JoinCounter::Round &round, LogPosition read);
    void rest(SteadyClock::time_point started, SteadyClock::duration work, bool hasMore);

    WatchedPipeline &m_watched;
    Session &m_session;
    const bool m_isLive;
    std::vector<JoinCounter> m_joins;
    std::vector<RowFinder> m_rowFinders; ///< One for each of a round's WantedRows.
    SemiSyncWatch m_semiSync;
    SteadyClock::time_point m_restUntil;
    SteadyClock::time_point m_pacedUntil; ///< Unless it is urgent.
    SteadyClock::time_point m_workPaidUntil;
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
    for (const RowFinder &finder : m_rowFinders) {
        if (!finder.problem().isEmpty()) {
            return finder.problem();
        }
    }
    return m_hasPutOffKeys && m_watched.isBusy() ? Cause(CountingCause::ServerBusy) : Cause();
}

CountedKeys ServerLookUps::count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                                 std::span<const WantedRows> rows, LogPosition read)
{
    const auto started = SteadyClock::now();
    JoinCounter::Round round{.plan = plan, .keys = keys, .rows = rows};
    round.counted.rows.resize(rows.size());
    m_rowFinders.resize(rows.size());
    round.counted.passes.resize(m_joins.size());
    for (int role = 1; role < std::ssize(m_joins); ++role) {
        m_joins[role].beginRound(role, *statistics(role), round);
    }
    for (size_t index = 0; index < rows.size(); ++index) {
        if (rows[index].spellings.empty()) {
            m_rowFinders[index].forgetProblem();
        }
    }
    const bool hasKeysToAsk = hasMoreToAsk(round);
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
    const bool hasMore = hasMoreToAsk(round);
    m_hasPutOffKeys = round.counted.counts.size() < keys.size() || hasMore;
    rest(started, SteadyClock::now() - started - waitedForNetwork, hasMore);
    return std::move(round.counted);
}

bool ServerLookUps::hasMoreToAsk(const JoinCounter::Round &round) const
{
    for (size_t index = 0; index < round.rows.size(); ++index) {
        if (m_rowFinders[index].hasMoreToAsk(round.rows[index], round.counted.rows[index])) {
            return true;
        }
    }
    return std::ranges::any_of(m_joins, &JoinCounter::hasMoreToAsk);
}

void ServerLookUps::askEachOnce(Connection &connection, JoinCounter::Round &round)
{
    for (JoinCounter &join : m_joins) {
        if (join.hasMoreToAsk()) {
            join.askOnce(connection, round);
        }
    }
    for (size_t index = 0; index < round.rows.size(); ++index) {
        FoundRows &found = round.counted.rows[index];
        found.started = round.started;
        found.isInSnapshot = round.isSnapshot;
        if (m_rowFinders[index].hasMoreToAsk(round.rows[index], found)) {
            m_rowFinders[index].askOnce(connection, *round.plan, round.rows[index], found);
        }
    }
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
        askEachOnce(connection, round);
    } while (hasMoreToAsk(round) && SteadyClock::now() < deadline);

    if (hasSnapshots) {
        connection.execute("COMMIT");
    }
    if (!round.isSnapshot && !round.counted.isEmpty()) {
        round.counted.position = readPositionIfPermitted(connection);
    }
    for (const std::shared_ptr<FullPass> &pass : round.passes) {
        pass->endedAt = round.counted.position;
    }
}

void ServerLookUps::rest(SteadyClock::time_point started, SteadyClock::duration work, bool hasMore)
{
    const auto ended = SteadyClock::now();
    if (m_watched.isBusy()) {
        m_restUntil = ended + std::clamp<SteadyClock::duration>(work * restPerWorkWhenBusy, Seconds(1), Seconds(30));
    }
    if (m_isLive) {
        m_workPaidUntil =
            std::min(std::max(m_workPaidUntil, ended - liveCredit) + work * livePeriodPerWork, ended + longestLiveRest);
        m_pacedUntil = hasMore ? ended : std::max(started + liveInterval, m_workPaidUntil);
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
