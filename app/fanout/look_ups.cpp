#include "app/fanout/look_ups.h"

#include "app/fanout/key_queries.h"
#include "models/core/text.h"

#include <QScopeGuard>

namespace joinwatch {
namespace {

constexpr Milliseconds longestRound{120};
constexpr Milliseconds longestRoundWhenBusy{20};
constexpr int restPerWorkWhenBusy = 20;
constexpr Milliseconds firstRestAfterFailure{1000};
constexpr Milliseconds longestRestAfterFailure{16000};
constexpr Seconds restOfCostlyKey{600};

/// MariaDB tells which position a snapshot belongs to. MySQL does not.
LogPosition beginSnapshot(Connection &connection)
{
    connection.execute("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
    QMap<QByteArray, QByteArray> status;
    for (const QByteArrayList &row : connection.rows("SHOW STATUS LIKE 'binlog\\_snapshot\\_%'")) {
        status.insert(row[0], row[1]);
    }
    return LogPosition::in(QString::fromUtf8(status["Binlog_snapshot_file"]),
                           status["Binlog_snapshot_position"].toULongLong());
}

} // namespace

LookUps::LookUps(WatchedServer &server, Session &session, KeyTables &tables, Milliseconds leastInterval)
    : m_server(server)
    , m_session(session)
    , m_tables(tables)
    , m_leastInterval(leastInterval)
    , m_chunkSizes(server.pipeline().roles.size(), ChunkSize(64, maxKeysPerQuery))
{}

bool LookUps::hasQueuedKeys() const
{
    return std::ranges::any_of(m_tables, [](const auto &table) { return !table->queue().empty(); });
}

void LookUps::run(const JoinPlan &plan, LogPosition read)
{
    const auto started = SteadyClock::now();
    if (started < m_restUntil) {
        return;
    }
    for (const auto &table : m_tables) {
        table->queueDueKeys(m_server.now());
    }
    if (!hasQueuedKeys()) {
        return;
    }
    try {
        m_session.use([&](Connection &connection) { runRound(connection, plan, read); });
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
        // The server's own words can quote the statement, and so keys.
        m_problem = error.isTimeLimit() ? Text::tr("the server did not answer in time")
                                        : Text::tr("the server answered with error %1").arg(error.code());
        m_restAfterFailure = std::clamp(m_restAfterFailure * 2, firstRestAfterFailure, longestRestAfterFailure);
        m_restUntil = SteadyClock::now() + m_restAfterFailure;
        return;
    }
    m_problem.clear();
    m_restAfterFailure = {};
    const auto ended = SteadyClock::now();
    if (m_server.isBusy()) {
        m_restUntil = ended + std::max<SteadyClock::duration>((ended - started) * restPerWorkWhenBusy, Seconds(1));
    } else {
        m_restUntil = hasQueuedKeys() ? ended : started + m_leastInterval;
    }
    advanceTo(read);
}

void LookUps::runRound(Connection &connection, const JoinPlan &plan, LogPosition read)
{
    const auto deadline = SteadyClock::now() + (m_server.isBusy() ? longestRoundWhenBusy : longestRound);
    const bool hasSnapshots = connection.version().isMariaDb;

    for (int role = 1; role < std::ssize(m_tables); ++role) {
        if (m_tables[role]->queue().size() > m_chunkSizes[role].value()) {
            m_tables[role]->sortQueue();
        }
    }

    Round round{.started = m_server.now()};
    auto requeue = qScopeGuard([&] {
        for (const Answer &answer : round.answers) {
            m_tables[answer.role]->queue().push_front(answer.key);
        }
    });
    const auto endSnapshot = [&] {
        if (hasSnapshots) {
            connection.execute("COMMIT");
        }
    };
    try {
        round.before = hasSnapshots ? beginSnapshot(connection) : readPositionIfPermitted(connection);
        while (hasQueuedKeys() && (round.answers.empty() || SteadyClock::now() < deadline)) {
            for (int role = 1; role < std::ssize(m_tables); ++role) {
                askOnce(connection, plan, role, round);
            }
        }
    } catch (const MysqlError &error) {
        if (!error.isConnectionLost()) {
            endSnapshot();
        }
        throw;
    }
    endSnapshot();

    // The stream can be ahead of a snapshot, by a commit that is logged and not yet visible.
    round.isSnapshot = hasSnapshots && round.before >= read;
    round.after = round.isSnapshot ? round.before : readPositionIfPermitted(connection);
    requeue.dismiss();
    keep(std::move(round));
}

void LookUps::askOnce(Connection &connection, const JoinPlan &plan, int role, Round &round)
{
    KeyTable &table = *m_tables[role];
    std::deque<KeyTable::Key> &queue = table.queue();
    if (!plan.roles[role].indexed) {
        queue.clear(); // Its index has just been dropped.
    }
    const size_t count = std::min(queue.size(), m_chunkSizes[role].value());
    if (count == 0) {
        return;
    }
    std::vector<Bytes> spellings;
    spellings.reserve(count);
    absl::flat_hash_map<Bytes, qint32> counts; // By canonical form.
    counts.reserve(count);
    for (size_t index = 0; index < count; ++index) {
        spellings.push_back(table.spellingOf(queue[index]));
        counts.emplace(table.canonicalOf(queue[index]), 0);
    }

    const auto started = SteadyClock::now();
    try {
        KeyQueries(plan, role).count(connection, spellings, [&](Bytes canonical, qint64 rows) {
            if (const auto asked = counts.find(canonical); asked != counts.end()) {
                asked->second += static_cast<qint32>(rows);
            }
        });
    } catch (const MysqlError &error) {
        if (error.ranTooLong()) {
            m_chunkSizes[role].adaptTo(count, SteadyClock::now() - started);
            if (count == 1) {
                table.postpone(queue.front(), m_server.now() + restOfCostlyKey);
                queue.pop_front();
            }
        }
        throw;
    }
    m_chunkSizes[role].adaptTo(count, SteadyClock::now() - started);
    for (size_t index = 0; index < count; ++index) {
        round.answers.push_back({role, queue.front(), counts[table.canonicalOf(queue.front())]});
        queue.pop_front();
    }
}

void LookUps::keep(Round round)
{
    for (const Answer &answer : round.answers) {
        KeyTable::State &state = (*m_tables[answer.role])[answer.key];
        m_firstAnswers += state.counted < 0 ? 1 : 0;
        state.counted = answer.count;
        state.askedAt = static_cast<quint32>(secondOf(round.started).time_since_epoch().count());
        state.trust = KeyTable::Trust::Answered;
        state.isQueued = false;
    }
    m_rounds.push_back(std::move(round));
}

void LookUps::askAgain()
{
    for (const Round &round : std::exchange(m_rounds, {})) {
        for (const Answer &answer : round.answers) {
            KeyTable &table = *m_tables[answer.role];
            table[answer.key].trust = KeyTable::Trust::Unasked;
            table.want(answer.key, round.started);
        }
    }
}

void LookUps::applyRounds(LogPosition read)
{
    for (; !m_rounds.empty() && m_rounds.front().before <= read; m_rounds.pop_front()) {
        Round &round = m_rounds.front();
        if (!std::exchange(round.isAnchored, true)) {
            for (const Answer &answer : round.answers) {
                m_tables[answer.role]->anchor(answer.key, answer.count);
            }
        }
        if (round.after > read) {
            return;
        }
        for (const Answer &answer : round.answers) {
            KeyTable &table = *m_tables[answer.role];
            table.settle(answer.key, round.isSnapshot || table.isQuiet(answer.key, round.started));
        }
    }
}

} // namespace joinwatch
