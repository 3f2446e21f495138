#pragma once

#include "app/counting/key_moves.h"
#include "app/counting/look_ups.h"

namespace joinwatch {

/// What is known of N for the keys of one join.
///
/// The log tells how N *moves*; a look-up tells what it *is*, at one point of the log. Once the reader has passed that
/// point the two give a base, and N at any moment, earlier or later, is the base plus the moves up to it.
///
/// Some moves the log hints at without naming their key. The *drift* sums how many documents those can have concerned.
/// N is exact where the drift is the same as at the look-up, and otherwise off by the difference at most.
class KeyTable
{
public:
    using Key = quint32;

    enum class Trust : quint8 {
        None,
        Unsettled, ///< It moved so near the look-up that the answer may or may not include the move.
        Settled,
    };

    struct State
    {
        qint64 drift = 0; ///< At the base's look-up.
        qint32 base = 0;
        qint32 counted = -1; ///< The last answer.
        quint32 askedAt = 0; ///< Unix time.
        quint32 spelling = 0;
        Trust trust = Trust::None;
        bool isAsked = false; ///< It waits to be counted, or for the reader to reach its answer.
    };

    struct Answer
    {
        Key key;
        CountedKeys::Count count;
    };

    /// Moves that became visible before `seenFrom` may not have been read.
    KeyTable(bool spellingsAreCanonical, PreciseTime seenFrom);

    size_t size() const { return m_states.size(); }
    const State &operator[](Key key) const { return m_states[key]; }
    KeyMoves &moves() { return m_moves; }
    const KeyMoves &moves() const { return m_moves; }

    bool needsCanonicalForm(Bytes spelling) const { return !m_isLocal && !m_spellings.find(spelling); }
    /// The canonical form is not needed where spellings are canonical.
    Key learnSpelling(Bytes spelling, Bytes canonical);
    /// Unset if the canonical form has not been learnt.
    std::optional<Key> keyOf(Bytes spelling);
    /// The same for a changed row, whose spelling then names the key, however the rows that join it spell it.
    std::optional<Key> keyOfRow(Bytes spelling);
    Key keyOfCanonical(Bytes canonical);
    Bytes canonicalOf(Key key) const { return m_canonical[key]; }
    Bytes spellingOf(Key key) const { return m_isLocal ? m_canonical[key] : m_spellings[m_states[key].spelling]; }

    const RunningSum<qint64> &drift() const { return m_drift; }
    void addDrift(LogEnd end, qint64 documents, PreciseTime visible);
    /// Something unknown lies between what has been read and all history that is yet to come.
    void detachHistory() { --m_drift.earlier; }
    /// Moves that became visible by then were passed over.
    void missMovesUntil(PreciseTime visible) { m_lastDrift = std::max(m_lastDrift, visible); }
    void endStretch(PreciseTime seenFrom);
    bool isExact(Key key) const
    {
        return m_states[key].trust == Trust::Settled && m_states[key].drift == m_drift.later;
    }

    /// Queues a look-up if a change at that end of the log can gain from one.
    void want(Key key, LogEnd end, PreciseTime now);
    /// Moves keys whose time has come to the queue.
    void queueDueKeys(PreciseTime now);
    std::deque<Key> &queue() { return m_queue; }
    /// The server counts neighbouring keys about a third faster than scattered ones.
    void sortQueue();
    void noteAnswer(Key key, qint32 documents, PreciseTime now);
    /// The reader has reached the position of the answer.
    void anchor(Key key, const CountedKeys::Count &count);
    /// For an answer that is not to be anchored after all.
    void askAgain(Key key) { m_queue.push_back(key); }

    /// Takes every key's N from a pass.
    void adopt(std::shared_ptr<const FullPass> pass, bool readerHasPassedIt);
    const FullPass *anchoredPass() const { return m_isPassAnchored ? m_pass.get() : nullptr; }
    const FullPass *pass() const { return m_pass.get(); }

private:
    bool isQuiet(Key key, PreciseTime at) const;
    void setBase(Key key, qint32 documents, qint64 drift, bool isCertain);
    void takeFromPass(Key key);

    bool m_isLocal;
    StringPool m_canonical;
    StringPool m_spellings;
    std::vector<Key> m_keyOfSpelling;
    std::deque<State> m_states;
    KeyMoves m_moves;
    RunningSum<qint64> m_drift;
    PreciseTime m_lastDrift;
    PreciseTime m_seenFrom;

    std::deque<Key> m_queue;
    std::vector<Key> m_outdated;  ///< To be asked again soon.
    std::vector<Key> m_unsettled; ///< To be asked again when they are quiet.

    std::shared_ptr<const FullPass> m_pass;
    bool m_isPassAnchored = false;
    qint64 m_passDrift = 0;
    bool m_isPassUndisturbed = false;
};

/// By role; the primary table's entry is unused.
using KeyTables = std::vector<std::unique_ptr<KeyTable>>;

/// Takes half the room of a Time.
quint32 unixTimeOf(PreciseTime time);

} // namespace joinwatch
