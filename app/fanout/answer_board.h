#pragma once

#include "app/counting/look_ups.h"

#include <deque>
#include <map>

namespace joinwatch {

/// What a counter wants to know, with the signatures under which other pipelines know the same joins.
struct Question
{
    std::span<const WantedKey> keys;
    std::span<const QByteArray> signaturesByRole;
    std::span<const WantedRows> rows;
    std::vector<QByteArray> signaturesOfRows;
};

/// The latest rounds of look-ups of the pipelines that read one log in step, for each other to take. An answer holds
/// for any of them, since it says when and where in the log it was found. For one thread.
class AnswerBoard
{
public:
    /// Each reader sees a round once, so a key that is asked for again gets a new answer.
    struct Bookmark
    {
        qint64 nextRound = 0;
    };

    Bookmark end() const { return {m_posted}; }
    /// A poster that has seen all other rounds skips its own.
    void post(const Question &question, const CountedKeys &counted, Bookmark &poster);
    bool hasNewsFor(const Bookmark &reader) const { return reader.nextRound < m_posted; }
    /// From the first unseen round that answers anything. The reader has taken in the log before `read`.
    CountedKeys take(const Question &question, LogPosition read, Bookmark &reader);

    /// Look-ups that count this table's rows have just been slow, as they all are while it is locked.
    void noteSlow(const QByteArray &table);
    bool isSlow(const QByteArray &table) const;

    int pipelines = 0; ///< Those that use it.

private:
    struct Rows
    {
        std::vector<std::string> spellings;
        FoundRows found;
    };

    struct Round
    {
        qint64 number = 0;
        SteadyClock::time_point posted;
        LogPosition position;
        std::map<QByteArray, absl::flat_hash_map<std::string, CountedKeys::Count>> counts; ///< By canonical form.
        std::map<QByteArray, Rows> rows;
    };

    static CountedKeys answersIn(const Round &round, const Question &question, LogPosition read);
    void forgetOldRounds();

    std::deque<Round> m_rounds;
    qint64 m_posted = 0;
    std::map<QByteArray, SteadyClock::time_point> m_slowUntil;
};

} // namespace joinwatch
