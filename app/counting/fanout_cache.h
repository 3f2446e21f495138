#pragma once

#include "app/counting/direct_join.h"
#include "app/counting/traced_join.h"

#include <ranges>

namespace joinwatch {

/// What counting must know of a server.
struct CountingSettings
{
    QString serverIdentity;
    Milliseconds visibilityMargin{};     ///< How long after its time in the log a small commit can still be invisible.
    bool hasSnapshots = false;           ///< Whether it tells which position of the log a look-up saw.
    size_t maxKeys = 1'000'000;          ///< More are forgotten, and looked up again when they next change.
    size_t maxTracedBytes = 100'000'000; ///< Likewise.
    /// A live trace that no change waits for is dropped past so many rows, which cost about one round of counting.
    size_t maxIdleRows = 2000;
};

/// A row whose change may have cascaded through a foreign key.
struct Cascade
{
    size_t source; ///< Index into JoinPlan::cascades.
    std::string key;
    PreciseTime visible;
    qint64 gained = 0; ///< Documents that the log has shown to join its key.
};

/// N of the keys of every join: it has them counted, ties each answer to its point in the log, and keeps it current
/// from the row events of the tables above the join.
class FanoutCache
{
public:
    FanoutCache(LookUps &lookUps, const CountingSettings &settings, PreciseTime seenFrom, bool keepsHistory);

    /// Asks the server what applying the batch will need. Changes nothing that counts, so it may throw and be repeated.
    void prepare(const Batch &batch);
    /// Notes that a change needs N of the key.
    void want(int role, KeyTable::Key key, LogEnd end);
    /// Takes in a step that is not a change.
    void applyMoves(const Step &step, LogEnd end, PreciseTime visible);
    /// For this join and those that depend on it; role 0 stands for all.
    void addDrift(int role, qint64 documents, LogEnd end, PreciseTime visible);
    Cascade noteCascade(const Step &step, LogEnd end, PreciseTime visible);
    void detachHistory();
    /// Until it ends, answers are held: it may show that nothing moved just before them, which settles them at once.
    void beginStretch() { m_isInStretch = true; }
    void endStretch(PreciseTime seenFrom);

    /// Runs one round of look-ups, if one is due. Returns how many keys had their first answer.
    qint64 lookUp(LogPosition read, bool isUrgent);
    /// The reader has taken in everything before this position.
    void advanceTo(LogPosition read)
    {
        m_read = read;
        if (!m_rounds.empty() && m_rounds.front().position <= read) {
            anchorRounds();
        }
    }

    bool hasQueuedKeys() const;
    bool hasLookUpsDue(bool isUrgent) const;
    bool areLookUpsPutOff() const { return !m_lookUps.problem().isEmpty(); }
    bool awaitsCensus() const;
    /// Grows whenever something has been learnt of any key.
    quint64 version() const { return m_version; }

    KeyTable &table(int role) { return *m_tables[role]; }
    const KeyTable &table(int role) const { return *m_tables[role]; }
    /// Null for a direct join.
    TracedJoin *traced(int role) { return m_traced[role].get(); }
    const TracedJoin *traced(int role) const { return m_traced[role].get(); }
    const JoinPlan &plan() const { return *m_plan; }
    bool isIndexed(int role) const { return m_plan->roles[role].indexed; }
    const JoinStatistics &statistics(int role) const { return *m_statistics[role]; }
    /// About the size of the primary table.
    qint64 documents() const;
    /// What N of the key, or of any key, cannot have been above.
    qint64 mostDocuments(int role, std::optional<KeyTable::Key> key) const;
    qint64 mostOfCascade(const Cascade &cascade) const;
    bool hasCascadeSizes() const { return m_cascadeSizes != nullptr; }
    void notePrimaryInserts(qint64 netRows) { m_primaryGrowth += netRows; }

    /// Takes over the server's latest plan. Returns false if keys compare differently under it: then forget them.
    bool refreshPlan();
    bool isFull() const;
    void forgetKeys(PreciseTime seenFrom);

private:
    /// What one round of look-ups found for one join.
    struct Answers
    {
        std::vector<KeyTable::Answer> keys;
        std::shared_ptr<const FullPass> pass;
    };

    struct Round
    {
        LogPosition position;
        std::vector<Answers> byRole;
    };

    auto tracedJoins() const
    {
        return m_traced | std::views::filter([](const auto &join) { return join != nullptr; });
    }
    void beginTrace(int role, PreciseTime seenFrom);
    void learnSpellings(int role, std::vector<Bytes> spellings);
    /// Runs the action once the role's key table has taken in all that has been read.
    void atReader(int role, std::function<void()> action);
    void advanceTraces();
    qint64 countQueuedKeys();
    void anchorRounds();
    void adoptPassesOfCensus();

    LookUps &m_lookUps;
    const CountingSettings m_settings;
    const bool m_keepsHistory;
    std::shared_ptr<const JoinPlan> m_plan;
    std::vector<std::shared_ptr<const JoinStatistics>> m_statistics;
    std::shared_ptr<const CascadeSizes> m_cascadeSizes;
    bool m_hasSeenCascade = false;
    qint64 m_primaryGrowth = 0; ///< Since the statistics were made.
    // By role. Each join is either direct or traced.
    KeyTables m_tables;
    std::vector<std::unique_ptr<DirectJoin>> m_direct;
    std::vector<std::unique_ptr<TracedJoin>> m_traced;
    std::vector<bool> m_isAdoptingPass;
    std::deque<Round> m_rounds; ///< That the reader has not reached.
    LogPosition m_read;
    bool m_isInStretch = false;
    PreciseTime m_now;
    PreciseTime m_firstSettledAt; ///< An answer before this could not be trusted, and so is not asked for.
    quint64 m_version = 0;
};

} // namespace joinwatch
