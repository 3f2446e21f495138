#pragma once

#include "app/counting/fanout_counter.h"
#include "tests/app/counting/model_tables.h"

#include <set>

namespace joinwatch::test {

/// A server with no sockets: a log of commits that become visible a little late, a clock that moves only when told,
/// and look-ups that fail, answer in part, or run while more commits are made.
class ModelServer
{
public:
    struct Habits
    {
        bool hasSnapshots = false;
        bool showsCommitsLate = true;
        bool failsLookUps = false;
        bool hasRandomLayout = false;
        bool relinks = false;       ///< Secondary rows come, go and change their keys.
        bool refusesRows = false;   ///< As where a key has too many.
        bool hidesMoves = false;    ///< As with binlog_row_image = MINIMAL.
        bool replacesTable = false; ///< DDL swaps other items in.
    };

    struct Commit
    {
        PreciseTime time;
        PreciseTime visible;
        std::string steps;
        int table = 0;
        qint64 documents = 0; ///< The truth.
        ModelTables after;
    };

    static constexpr Milliseconds visibilityMargin{500};

    ModelServer(quint32 seed, const Habits &habits);
    Q_DISABLE_COPY_MOVE(ModelServer)

    void commit();
    void wait(Milliseconds duration) { m_now += duration; }
    /// From now on nothing is committed and nothing fails.
    void calmDown() { m_isCalm = true; }
    /// While it is locked, every count fails.
    void setLocked(bool isLocked) { m_isLocked = isLocked; }
    void touch(ModelRole role);

    PreciseTime now() const { return m_now; }
    const std::vector<Commit> &log() const { return m_log; }
    static LogPosition positionOf(size_t commit) { return {1, 100 * (commit + 1)}; }
    Batch batchOf(size_t first, size_t end) const;
    Mark mark() const { return {positionOf(m_log.size()), m_now, {}}; }
    /// How often a key that was counted has been counted again.
    int repeatedCounts() const { return m_repeatedCounts; }

    std::unique_ptr<FanoutCounter> makeCounter(const CountedSpan &span, size_t maxKeys = 1000);

private:
    class Queries;

    using Image = std::optional<ModelRow>;

    std::string canonicalOf(int join, int key) const;
    std::string spellingOf(int join, int key);
    void change(Commit &commit, int role, int id, const Image &after);
    void changeAtRandom(Commit &commit, int role);
    void logRow(Commit &commit, int role, const Image &before, const Image &after);
    void append(Commit commit);
    size_t visibleCommits() const;
    const ModelTables &tablesAfter(size_t commits) const { return commits == 0 ? m_first : m_log[commits - 1].after; }
    /// As long as a query may take, with what others do meanwhile.
    void passQueryTime();

    QRandomGenerator m_random;
    Habits m_habits;
    ModelLayout m_layout;
    std::shared_ptr<const JoinPlan> m_plan;
    std::shared_ptr<const JoinStatistics> m_statistics;
    PreciseTime m_now{Seconds(1'800'000'000)};
    ModelTables m_first;
    std::vector<Commit> m_log;
    bool m_isCalm = false;
    bool m_isLocked = false;
    std::set<std::pair<int, int>> m_countedKeys;
    int m_repeatedCounts = 0;
};

} // namespace joinwatch::test
