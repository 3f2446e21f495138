#pragma once

#include "app/counting/key_table.h"

namespace joinwatch {

/// The rows of one role that lie near changes, each reduced to the keys that join it. Rows with the same keys are one
/// *row* here, with a count. Those with a NULL among the keys are left out.
///
/// The rows that hold one key in one column are a *group*. Groups are known as N is in a KeyTable: the log tells how
/// their counts move, a look-up tells what they are at one point of it, and the two give a base.
class RowSet
{
public:
    using Key = KeyTable::Key;
    using Row = quint32;

    static constexpr Row noRow = std::numeric_limits<Row>::max();

    enum class Trust : quint8 {
        None,
        Unreadable, ///< No index finds the rows, or they are too many.
        Unsettled,  ///< Rows came or went so near the look-up that it may or may not have seen them.
        Shaken,     ///< Likewise, but those were changes whose rows the log does not show.
        Settled,
    };

    struct Group
    {
        PreciseTime lastVisible;
        Row first = noRow;
        qint32 epoch = 0;           ///< How many unseen changes preceded its look-up.
        quint32 unsettledSince = 0; ///< Unix time of the first of its look-ups that were not settled.
        Trust trust = Trust::None;
        bool isQueued = false;
        bool isAnswered = false; ///< The answer waits for the reader.
    };

    /// A look-up, from when it is back until the reader reaches it.
    struct Answer
    {
        size_t column;
        std::vector<Key> keys;
        std::vector<std::pair<Row, qint32>> counts;
        PreciseTime started;
        bool isInSnapshot;
        qint64 firstAnswers = 0;
    };

    /// What the log has shown of all groups alike.
    struct Reader
    {
        PreciseTime now;
        PreciseTime seenFrom;   ///< Rows that became visible before then may not have been read.
        PreciseTime lastUnseen; ///< When the last unseen change can have become visible.
        qint32 epoch = 0;       ///< How many of those the later log has had.
    };

    /// Each column holds keys of one of these joins, as numbered by its table.
    RowSet(int role, std::vector<int> joins, KeyTables &tables);

    const std::vector<int> &joins() const { return m_joins; }
    size_t columnOf(int join) const { return std::ranges::find(m_joins, join) - m_joins.begin(); }
    size_t bytes() const;

    Row rowOf(std::span<const Key> keys);
    Key keyOf(Row row, size_t column) const;
    Group &group(size_t column, Key key);
    Row nextInGroup(Row row, size_t column) const { return cell(row, column).next; }

    /// The reader has come to so many more of the row, or fewer.
    void noteLogged(Row row, qint32 count, LogEnd end, PreciseTime visible);
    /// The trace that moves away from the origin at that end has come to them.
    void notePassed(Row row, qint32 count, LogEnd end) { m_tallies[row].passed[static_cast<size_t>(end)] += count; }
    /// Where that trace stands, by the look-up of the row's group in that column.
    qint32 countOf(Row row, size_t column, LogEnd end) const
    {
        return cell(row, column).base + m_tallies[row].passed[static_cast<size_t>(end)];
    }

    void ask(size_t column, Key key);
    bool hasQueuedGroups() const;
    WantedRows wanted(size_t column) const;
    /// Takes what was found for wanted() off the queue.
    Answer take(size_t column, const FoundRows &found, qint32 epoch);
    /// Where the only column is that join's, N of its keys says all that a look-up of their rows would.
    Answer take(std::span<const KeyTable::Answer> counted);
    /// The reader has reached the answer.
    void anchor(const Answer &answer, const Reader &reader);
    /// Asks again for the groups that were not settled, once they are quiet.
    void askForQuietGroups(const Reader &reader);
    /// For an answer that is not to be anchored after all.
    void askAgain(const Answer &answer);

private:
    struct Cell
    {
        Row next;
        qint32 base = 0;
    };

    struct Tally
    {
        qint32 logged = 0; ///< In the later log.
        std::array<qint32, 2> passed{};
    };

    struct Column
    {
        std::deque<Group> groups; ///< By key.
        std::deque<Key> queue;
        std::vector<Key> unsettled;
    };

    Cell &cell(Row row, size_t column) { return m_cells[row * m_joins.size() + column]; }
    const Cell &cell(Row row, size_t column) const { return m_cells[row * m_joins.size() + column]; }
    KeyTable &tableOf(size_t column) const { return *m_tables[m_joins[column]]; }

    int m_role;
    std::vector<int> m_joins;
    KeyTables &m_tables;
    StringPool m_keysOfRows;
    std::deque<Cell> m_cells;
    std::deque<Tally> m_tallies;
    std::vector<Column> m_columns;
};

} // namespace joinwatch
