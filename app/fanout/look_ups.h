#pragma once

#include "app/fanout/key_table.h"
#include "app/fanout/pacing.h"
#include "app/fanout/watched_server.h"

namespace joinwatch {

/// By role; the primary table's entry is unused.
using KeyTables = std::vector<std::unique_ptr<KeyTable>>;

/// Asks the server for N of queued keys, and ties each answer to its point in the log.
class LookUps
{
public:
    LookUps(WatchedServer &server, Session &session, KeyTables &tables, Milliseconds leastInterval);

    /// Runs one short round, unless it is time to rest. Throws only if the connection is lost.
    void run(const JoinPlan &plan, LogPosition read);
    /// The reader has taken in everything before this position.
    void advanceTo(LogPosition read)
    {
        if (!m_rounds.empty() && m_rounds.front().before <= read) {
            applyRounds(read);
        }
    }

    bool hasQueuedKeys() const;
    bool isDue() const { return hasQueuedKeys() && SteadyClock::now() >= m_restUntil; }
    /// How many keys have had their first answer.
    qint64 firstAnswers() const { return m_firstAnswers; }
    /// Why the last round failed; empty if it did not.
    const QString &problem() const { return m_problem; }
    /// Queues again the keys of every answer that does not count yet.
    void askAgain();
    void forgetAnswers() { m_rounds.clear(); }

private:
    struct Answer
    {
        int role;
        KeyTable::Key key;
        qint32 count;
    };

    /// The answers saw all of the log up to about `before`, and none of it from `after`.
    struct Round
    {
        PreciseTime started;
        LogPosition before;
        LogPosition after;
        bool isSnapshot = false; ///< Then they saw exactly the log up to `before`.
        bool isAnchored = false;
        std::vector<Answer> answers;
    };

    void runRound(Connection &connection, const JoinPlan &plan, LogPosition read);
    void askOnce(Connection &connection, const JoinPlan &plan, int role, Round &round);
    void keep(Round round);
    void applyRounds(LogPosition read);

    WatchedServer &m_server;
    Session &m_session;
    KeyTables &m_tables;
    Milliseconds m_leastInterval;
    std::vector<ChunkSize> m_chunkSizes;
    std::deque<Round> m_rounds;
    SteadyClock::time_point m_restUntil;
    Milliseconds m_restAfterFailure{};
    qint64 m_firstAnswers = 0;
    QString m_problem;
};

} // namespace joinwatch
