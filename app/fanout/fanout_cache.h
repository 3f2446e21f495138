#pragma once

#include "app/fanout/look_ups.h"

namespace joinwatch {

/// N of the keys of every join, kept current from the primary table's own row events.
class FanoutCache
{
public:
    /// More keys than this are forgotten, and looked up again when they next change.
    static constexpr size_t maxKeys = 1'000'000;

    FanoutCache(WatchedServer &server, Session &session, PreciseTime seenFrom, Milliseconds leastLookUpInterval);

    /// Asks the server what applying the batch will need. Changes nothing that counts, so it may throw and be repeated.
    void prepare(const Batch &batch);
    /// Notes that a change needs N of the key.
    void want(int role, KeyTable::Key key, PreciseTime now)
    {
        m_joins[m_joins[role].first].hasChanged = true;
        if (isIndexed(role)) {
            table(role).want(key, now);
        }
    }
    void move(const Step &step, PreciseTime visible);
    void breakJoins(int role, PreciseTime visible);
    /// Takes in passes that the census has finished.
    void adoptPasses(LogPosition read);

    KeyTable &table(int role) { return *m_tables[role]; }
    const KeyTable &table(int role) const { return *m_tables[role]; }
    bool isIndexed(int role) const { return m_plan->roles[role].indexed; }
    double meanFanout(int role) const { return m_server.meanFanout(role); }
    const JoinPlan &plan() const { return *m_plan; }
    LookUps &lookUps() { return m_lookUps; }
    const LookUps &lookUps() const { return m_lookUps; }

    /// Takes over the server's latest plan. Returns false if keys compare differently under it: then forget them.
    bool refreshPlan();
    bool isFull() const;
    void forgetKeys(PreciseTime visible);

private:
    /// For a deeper join: its key for each key of the first join on its path.
    struct Routes
    {
        static constexpr KeyTable::Key unknown = ~0U;
        static constexpr KeyTable::Key nowhere = ~1U;

        int role;
        std::vector<KeyTable::Key> targets;
    };

    struct Join
    {
        int first = 0;              ///< The first-level join on its path.
        std::vector<Routes> routes; ///< Of the joins below a first-level one.
        bool hasChanged = false;    ///< A row of it or of a join below has, so its moves matter.
    };

    bool ignoresMove(int role, PreciseTime visible) const;
    void learnSpellings(Connection &connection, int role, std::span<const Bytes> spellings);
    void learnRoutes(Connection &connection, int role, Routes &routes, std::span<const Bytes> spellings);

    WatchedServer &m_server;
    Session &m_session;
    std::shared_ptr<const JoinPlan> m_plan;
    KeyTables m_tables;
    std::vector<Join> m_joins;
    LookUps m_lookUps;
    PreciseTime m_recently; ///< An older move cannot be near a look-up.
};

} // namespace joinwatch
