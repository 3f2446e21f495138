#pragma once

#include "app/counting/join_family.h"

namespace joinwatch {

/// What counting must know of a server.
struct CountingSettings
{
    QString serverIdentity;
    Milliseconds visibilityMargin{}; ///< How long after its time in the log a small commit can still be invisible.
    bool hasSnapshots = false;       ///< Whether it tells which position of the log a look-up saw.
    size_t maxKeys = 1'000'000;      ///< More are forgotten, and looked up again when they next change.
};

/// N of the keys of every join: it has them counted, ties each answer to its point in the log, and keeps it current
/// from the primary table's own row events.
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
    /// For this join and those below it; role 0 stands for all.
    void addDrift(int role, qint64 documents, LogEnd end, PreciseTime visible);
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
    bool awaitsPass() const;
    /// Grows whenever something has been learnt of any key.
    quint64 version() const { return m_version; }
    LogPosition read() const { return m_read; }
    LogPosition routedUpTo() const;

    KeyTable &table(int role) { return *m_tables[role]; }
    const KeyTable &table(int role) const { return *m_tables[role]; }
    const JoinPlan &plan() const { return *m_plan; }
    bool isIndexed(int role) const { return m_plan->roles[role].indexed; }
    bool isDeep(int role) const { return m_plan->pipeline.roles[role].parent > 0; }
    const JoinStatistics &statistics(int role) const { return *m_statistics[role]; }
    /// About the size of the primary table.
    qint64 documents() const;
    void notePrimaryInserts(qint64 netRows) { m_primaryGrowth += netRows; }

    /// Takes over the server's latest plan. Returns false if keys compare differently under it: then forget them.
    bool refreshPlan();
    bool isFull() const;
    void forgetKeys(PreciseTime seenFrom);

private:
    struct Answer
    {
        int role;
        KeyTable::Key key;
        CountedKeys::Count count;
    };

    struct Round
    {
        LogPosition position;
        std::vector<Answer> answers;
        std::vector<std::shared_ptr<const FullPass>> passes;
    };

    JoinFamily &familyOf(int role) { return m_families[m_familyOfRole[role]]; }
    void relink(const Step &step, LogEnd end, PreciseTime visible);
    qint64 countQueuedKeys();
    void anchorRounds();
    void adoptPassesOfCensus();

    LookUps &m_lookUps;
    const CountingSettings m_settings;
    const bool m_keepsHistory;
    std::shared_ptr<const JoinPlan> m_plan;
    std::vector<std::shared_ptr<const JoinStatistics>> m_statistics;
    qint64 m_primaryGrowth = 0; ///< Since the statistics were made.
    KeyTables m_tables;
    std::vector<JoinFamily> m_families;
    std::vector<size_t> m_familyOfRole;
    std::vector<std::vector<int>> m_subtrees;
    std::deque<Round> m_rounds; ///< That the reader has not reached.
    LogPosition m_read;
    bool m_isInStretch = false;
    PreciseTime m_now;
    PreciseTime m_firstSettledAt; ///< An answer before this could not be trusted, and so is not asked for.
    quint64 m_version = 0;
};

} // namespace joinwatch
