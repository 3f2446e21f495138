#pragma once

#include "app/counting/fanout_counter.h"

#include <QRandomGenerator>

#include <set>

namespace joinwatch::test {

/// The joins of the model. Items link to tags through a table that can hold a pair twice. Brands have text keys that
/// compare without regard to case.
enum ModelRole : quint8 { Items, Sellers, Cities, Links, Tags, Brands, ModelRoleCount };

/// A tiny shop, and the brute-force join that says what N is in it.
struct ModelShop
{
    struct Item
    {
        int seller;
        int brand;
    };

    std::map<int, Item> items;
    std::map<int, int> cityOfSeller;
    std::multimap<int, int> tagsOfItem;

    std::set<int> keysReachedFrom(int firstKey, int role) const;
    int fanout(int role, int key) const;
};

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
        bool relinks = false;       ///< Rows between the items and the deeper tables change where they lead.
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
        ModelShop after;
    };

    static constexpr Milliseconds visibilityMargin{500};

    ModelServer(quint32 seed, const Habits &habits);

    void commit();
    void wait(Milliseconds duration) { m_now += duration; }
    /// From now on nothing is committed and nothing fails.
    void calmDown() { m_isCalm = true; }
    /// While it is locked, every count fails.
    void setLocked(bool isLocked) { m_isLocked = isLocked; }
    void touch(ModelRole role, int key);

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

    std::string spellingOf(int role, int key);
    void changeItem(Commit &commit);
    void moveItem(Commit &commit, int id, int rows, bool isHidden);
    void relink(Commit &commit);
    void addChange(Commit &commit, ModelRole role, int key);
    void append(Commit commit);
    size_t visibleCommits() const;
    const ModelShop &shopAfter(size_t commits) const { return commits == 0 ? m_first : m_log[commits - 1].after; }
    /// As long as a query may take, with what others do meanwhile.
    void passQueryTime();

    QRandomGenerator m_random;
    Habits m_habits;
    std::shared_ptr<const JoinPlan> m_plan;
    std::shared_ptr<const JoinStatistics> m_statistics;
    PreciseTime m_now{Seconds(1'800'000'000)};
    ModelShop m_first;
    std::vector<Commit> m_log;
    bool m_isCalm = false;
    bool m_isLocked = false;
    std::set<std::pair<int, int>> m_countedKeys;
    int m_repeatedCounts = 0;
};

} // namespace joinwatch::test
