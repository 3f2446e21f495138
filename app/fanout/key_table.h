#pragma once

#include "app/fanout/census.h"

#include <deque>
#include <memory>

namespace joinwatch {

/// What is known of N for the keys of one join.
///
/// The log tells how N *moves*; a look-up tells what it *is*, at one point of the log. Once the reader has passed that
/// point the two give a base, and N at any moment, earlier or later, is the base plus the moves up to it. That holds
/// within one *epoch*: a stretch of log in which every move was seen.
class KeyTable
{
public:
    using Key = quint32;

    enum class Trust : quint8 {
        Unasked,
        Answered,  ///< The reader has not reached the point of the look-up yet.
        Unsettled, ///< It moved so near the look-up that the answer may or may not include the move.
        Settled,
    };

    struct State
    {
        PreciseTime lastMove; ///< The latest time at which the move can have become visible to queries.
        qint32 moved = 0;
        qint32 base = 0;
        qint32 counted = -1; ///< The last answer.
        quint32 epoch = 0;   ///< Of the base.
        quint32 askedAt = 0; ///< Unix time.
        quint32 spelling = 0;
        Trust trust = Trust::Unasked;
        bool isQueued = false;
    };

    KeyTable(bool spellingsAreCanonical, PreciseTime seenFrom);

    size_t size() const { return m_states.size(); }
    State &operator[](Key key) { return m_states[key]; }
    const State &operator[](Key key) const { return m_states[key]; }

    bool needsCanonicalForm(Bytes spelling) const { return !m_isLocal && !m_spellings.find(spelling); }
    void learnSpelling(Bytes spelling, Bytes canonical);
    /// Unset if the canonical form has not been learnt.
    std::optional<Key> keyOf(Bytes spelling);
    /// The same for a changed row, whose spelling then names the key, however the rows that join it spell it.
    std::optional<Key> keyOfRow(Bytes spelling);
    std::optional<Key> findSpelling(Bytes spelling) const;
    Key keyOfCanonical(Bytes canonical);
    std::optional<Key> findCanonical(Bytes canonical) const { return m_canonical.find(canonical); }
    Bytes canonicalOf(Key key) const { return m_canonical[key]; }
    Bytes spellingOf(Key key) const { return m_isLocal ? m_canonical[key] : m_spellings[m_states[key].spelling]; }

    quint32 epoch() const { return m_epoch; }
    void breakEpoch(PreciseTime visible);
    void move(Key key, int rows, PreciseTime visible);
    bool isQuiet(Key key, PreciseTime at) const { return std::max(m_states[key].lastMove, m_lastBreak) < at; }
    bool isExact(Key key) const { return m_states[key].trust == Trust::Settled && m_states[key].epoch == m_epoch; }

    /// Queues a look-up if N of the key is unknown, in doubt or old.
    void want(Key key, PreciseTime now);
    /// Moves keys whose time has come to the queue.
    void queueDueKeys(PreciseTime now);
    std::deque<Key> &queue() { return m_queue; }
    /// The server counts neighbouring keys about a third faster than scattered ones.
    void sortQueue();
    /// For a key that takes too long to count.
    void postpone(Key key, PreciseTime until);
    /// The reader is at the point of the look-up.
    void anchor(Key key, qint32 counted);
    /// The reader is past all that the look-up can have seen.
    void settle(Key key, bool isCertain);

    /// Takes every key's N from a pass, where no index allows look-ups.
    void adopt(std::shared_ptr<const FullPass> pass, bool readerHasPassedIt);
    const FullPass *anchoredPass() const { return m_isPassAnchored ? m_pass.get() : nullptr; }
    const FullPass *pass() const { return m_pass.get(); }

private:
    void takeFromPass(Key key);

    bool m_isLocal;
    StringPool m_canonical;
    StringPool m_spellings;
    std::vector<Key> m_keyOfSpelling;
    std::deque<State> m_states;
    quint32 m_epoch = 0;
    PreciseTime m_lastBreak;
    std::deque<Key> m_queue;
    std::vector<Key> m_waiting;

    std::shared_ptr<const FullPass> m_pass;
    bool m_isPassAnchored = false;
    quint32 m_passEpoch = 0;
    bool m_isPassUnbroken = false;
};

} // namespace joinwatch
