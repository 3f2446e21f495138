#pragma once

#include "app/binlog/batch.h"
#include "app/binlog/row_keys.h"
#include "app/counting/journal.h"
#include "app/counting/path_walk.h"

namespace joinwatch {

/// A join whose N depends on other rows than the primary table's: one below another, or beside an inner join.
///
/// The log says that a link row came, but not how many documents that brings to its key. That depends on the rows
/// around it at the time, which are known only once they have been looked up and the reader has passed the look-up. So
/// what is read waits in a journal, and a *trace* follows the reader, turning rows into moves of the join's KeyTable:
///
///     history  ....... trace <----- origin -----> trace ....... reader
///              journal      (moves are known)           journal
///
/// A trace goes only as far as some change needs it, so a join whose own rows never change costs no queries.
class TracedJoin
{
public:
    using Key = KeyTable::Key;
    /// The most documents that a key of a join, or any key of it, can have.
    using Bound = std::function<qint64(int join, std::optional<Key>)>;

    TracedJoin(const JoinPlan &plan, int role, KeyTables &tables, Bound mostDocuments, PreciseTime seenFrom);

    /// Whether the role's rows, or the keys by which they are joined, bear on it.
    bool dependsOn(int role) const { return m_graph.rows[role] != nullptr; }
    /// Adds, by join, the spellings whose canonical forms addRow() will need.
    void addSpellings(int role, const Relinking &row, std::vector<std::vector<Bytes>> &spellings) const;

    // In the order of the log.
    void addRow(int role, const Relinking &row, qint32 count, LogEnd end, PreciseTime visible);
    /// Follows its row's addRow(), if it has inner joins.
    void addChange(const Journal::Change &change, LogEnd end);
    void addUnseen(qint64 documents, LogEnd end, PreciseTime visible);
    /// Runs the action once the key table stands where the reader does now.
    void atReader(std::function<void()> action);
    void detachHistory();
    void endStretch(PreciseTime seenFrom);

    /// Takes both traces as far as the look-ups allow. Returns whether either has moved.
    bool advance(PreciseTime now);
    bool hasQueuedGroups() const;
    /// Adds one for each column of each role, in the order in which takeRows() takes them.
    void addWantedRows(std::vector<WantedRows> &wanted) const;
    /// Takes its share off the front. Returns how many groups had their first answer.
    qint64 takeRows(std::span<const FoundRows> &found, LogPosition position);
    /// The join of the primary table on its path.
    int firstJoin() const { return m_graph.nextOnPath[0]; }
    /// Spares itself look-ups with N of keys of that join, where it can.
    void takeCounts(std::span<const KeyTable::Answer> counted, LogPosition position);
    void anchorRows(LogPosition read, PreciseTime now);
    /// Drops the answers that the reader has not reached.
    void askAgain();

    /// The key table's drift after the latest unseen change, which may have come before any look-up of rows.
    qint64 driftAtLastUnseen() const;
    /// Whether a document that moved unseen can have been missed at one key only.
    bool keysShareDrift() const { return !m_hasManyKeys && !m_hasPassedJoinedRows; }
    /// How much of the later log it has yet to trace, if no change waits for it.
    size_t idleRows() const;
    PreciseTime lastVisible() const { return m_lastVisible; }
    size_t bytes() const;

private:
    struct Trace
    {
        LogEnd end;
        Journal journal;
        size_t needed = 0;  ///< The entries up to the last one that something waits for.
        size_t scouted = 0; ///< Those that have asked for all their groups.
        qint32 epoch = 0;   ///< The unseen changes that it has passed in the later log.
    };

    struct PendingRows
    {
        LogPosition position;
        RowSet *rows;
        RowSet::Answer answer;
    };

    /// What some rows do to N.
    struct Effect
    {
        absl::InlinedVector<std::pair<Key, qint32>, 8> moves;
        std::optional<qint64> documents; ///< How many it can concern, if that is certain.
    };

    KeyTable &table() const { return *m_tables[m_graph.target]; }
    Journal &journalAt(LogEnd end) { return end == LogEnd::Later ? m_later.journal : m_openStretch; }
    const RowKeys::Key &spellingOf(int role, int join, const RowKeys &image) const;
    bool keepsKeys(int role, const Relinking &row) const;
    RowSet::Row rowOf(int role, const RowKeys &image);

    void awaitReader(PendingRows pending);
    void scout(Trace &trace);
    bool advance(Trace &trace);
    // Those with a walk change nothing if it is blocked.
    void pass(const Journal::Rows &rows, LogEnd end, PathWalk &walk);
    void pass(TracedChange &change, LogEnd end, PathWalk &walk);
    void pass(const Journal::Unseen &unseen, Trace &trace);
    Effect effectOf(const Journal::Rows &rows, LogEnd end, PathWalk &walk);
    bool isInDocuments(const TracedChange &change, Key key, PathWalk &walk) const;
    qint32 documentsOfBothKeys(const TracedChange &change, PathWalk &walk) const;

    KeyTables &m_tables;
    RowGraph m_graph;
    Bound m_mostDocuments;
    std::vector<size_t> m_placeInParent; ///< By join: its place among the keys of its parent's rows.
    bool m_hasManyKeys;
    bool m_hasManyPaths;
    bool m_tracesAll; ///< N comes from a pass, which needs every move.

    Trace m_later{LogEnd::Later};
    Trace m_earlier{LogEnd::Earlier};
    Journal m_openStretch;
    std::array<RowSet::Row, 2> m_lastImages{RowSet::noRow, RowSet::noRow};
    std::vector<std::weak_ptr<TracedChange>> m_waitingLists;
    std::deque<PendingRows> m_pendingRows;
    RowSet::Reader m_reader;
    qint64 m_driftAhead = 0; ///< Between the later trace and the reader.
    qint64 m_driftAtLastUnseen = std::numeric_limits<qint64>::min();
    bool m_hasPassedJoinedRows = false;
    PreciseTime m_lastVisible;
};

} // namespace joinwatch
