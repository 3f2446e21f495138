#include "app/fanout/server_look_ups.h"

namespace joinwatch {
namespace {

constexpr Milliseconds longestRound{120};
constexpr Milliseconds slowRound{400};
constexpr int roundTripsPerRound = 4;
constexpr Milliseconds liveInterval{400};
constexpr Milliseconds restWhenNothingToAsk{200};
constexpr int restPerWorkWhenBusy = 20;
/// A live watch keeps to 4% of the time, once it has used up a second's work that it may do at once.
constexpr int livePeriodPerWork = 25;
constexpr Seconds liveCredit{livePeriodPerWork};
constexpr Seconds longestLiveRest{5};

} // namespace

bool attemptOn(Session &session, const std::function<void(Connection &)> &work)
{
    try {
        session.use(work);
        return true;
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
        return false;
    }
}

ServerLookUps::ServerLookUps(WatchedPipeline &watched, bool isLive)
    : m_watched(watched)
    , m_isLive(isLive)
    , m_joins(watched.pipeline().roles.size())
{}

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

CountedKeys ServerLookUps::count(Session &session, const std::shared_ptr<const JoinPlan> &plan,
                                 std::span<const WantedKey> keys, std::span<const WantedRows> rows, LogPosition read)
{
    const auto started = SteadyClock::now();
    JoinCounter::Round round{.plan = plan, .keys = keys, .rows = rows};
    round.counted.rows.resize(rows.size());
    m_rowFinders.resize(rows.size());
    round.counted.passes.resize(m_joins.size());
    for (int role = 1; role < std::ssize(m_joins); ++role) {
        m_joins[role].beginRound(role, *m_watched.statistics().of(m_watched.plan(), role), round);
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
    if (!hasKeysToAsk) {
        m_restUntil = started + restWhenNothingToAsk;
        return {};
    }
    m_isSlow = false; // A session that fails is no place to stay.
    if (!attemptOn(session, run)) {
        m_restUntil = started + Seconds(1);
        return {};
    }
    const SteadyClock::duration work = SteadyClock::now() - started - waitedForNetwork;
    m_isSlow = work > slowRound;
    const bool hasMore = hasMoreToAsk(round);
    m_hasPutOffKeys = round.counted.counts.size() < keys.size() || hasMore;
    rest(started, work, hasMore);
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
    round.started = isStalled ? PreciseTime() : m_watched.now();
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

} // namespace joinwatch
