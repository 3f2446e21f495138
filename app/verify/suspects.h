#pragma once

#include "app/search/compare/comparer.h"
#include "app/verify/row_histories.h"
#include "app/verify/sync_progress.h"
#include "models/verify/verification.h"

namespace joinwatch::verify {

/// The documents that were seen to differ from their rows, until each has become right or is known to be wrong.
class Suspects
{
public:
    using Examined = compare::Comparer::Examined;
    using Subject = compare::Comparer::Subject;

    /// What they turn out to be is added to `result`.
    Suspects(const compare::Comparer &comparer, Verification &result);

    qsizetype count() const { return std::ssize(m_suspects); }
    std::vector<Subject> subjects() const;
    RowHistories &histories() { return m_histories; }

    /// At the first look. `seen` is not earlier than that.
    void add(const compare::Name &name, const Examined &examined, LogMoment seen);
    /// At each later one.
    void update(const compare::Name &name, const Examined &examined, LogMoment seen);
    /// Ends those whose changes the sync had passed for `grace` when they were last looked at, which was at `now`.
    /// `log` has been read past that look, and is null where there is none. Then nothing is ever passed.
    void judge(SyncProgress &progress, const ChangeReader *log, PreciseTime now, Milliseconds grace);
    /// Ends all: what is not known to be wrong is late.
    void giveUp();

    /// Sentences on what the wrong ones have in common, where the pipeline may be what is wrong.
    QStringList hints() const;

private:
    /// Of one field, or of the document as a whole.
    struct Difference
    {
        compare::ColumnId column;
        size_t field = 0; ///< Hashes of what each side held,
        size_t row = 0;
        LogMoment since; ///< and since when the field has.
        std::optional<PreciseTime> passedSince;
        bool isWrong = false;
        std::optional<LostChange> lost;
        int blamed = column.role; ///< The role whose change the document fails to show.
    };

    struct Suspect
    {
        WrongDocument::Kind kind = WrongDocument::Kind::Stale;
        std::vector<Difference> differences;
        std::vector<compare::ColumnId> following;
        std::vector<compare::ColumnId> mixedUp;
        std::vector<RowHistories::Row> rows;
        std::vector<compare::ColumnId> excuses; ///< Why a sync might make no document: a value, or an absent row.
        bool isFollowed = false;                ///< A field was seen to move on, and its row too.
    };

    /// A difference that has gone.
    struct Arrived
    {
        std::vector<RowHistories::Row> rows;
        PreciseTime differedSince;
    };

    void noteArrivals(SyncProgress &progress, const ChangeReader *log, PreciseTime now);
    std::vector<Difference> differencesIn(const Examined &examined, LogMoment seen) const;
    bool hasPassed(Difference &difference, const Suspect &suspect, const SyncProgress &progress,
                   const ChangeReader &log, PreciseTime now) const;
    WrongDocument documentOf(const compare::Name &name, const Suspect &suspect) const;
    void report(const compare::Name &name, const Suspect &suspect);

    const compare::Comparer &m_comparer;
    Verification &m_result;
    RowHistories m_histories;
    std::map<compare::Name, Suspect> m_suspects;
    std::vector<Arrived> m_arrived; ///< Since the last judge().
    std::map<compare::ColumnId, qint64> m_excuses;
};

} // namespace joinwatch::verify
