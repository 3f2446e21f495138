#pragma once

#include "app/counting/key_table.h"

namespace joinwatch {

/// Why N of a change is not exact, from the least doubt to the most.
enum class Inexact : quint8 {
    No,
    Unsettled,
    Paths,
    Drifted,
    Untraced,
    Overflowed,
    Unindexed,
    Unanswered,
    Keyless,
    Misread,
};

/// `lookUpProblem` says why look-ups are being put off, if they are.
Cause causeOf(Inexact inexact, const Cause &lookUpProblem);

/// How far the truth can be below and above an estimate.
struct Margin
{
    double below = 0;
    double above = 0;
};

/// N of one change, as far as it is known.
struct Estimate
{
    double documents = 0;
    Inexact inexact = Inexact::No;
    qint64 most = 0;        ///< What N of its key cannot have been above.
    qint64 drift = 0;       ///< How many documents moved unseen between the change and its look-up.
    qint64 driftBefore = 0; ///< Where in the join's running sum that drift begins.
    Margin margin;          ///< In place of those three, for doubt that it shares with no other key.

    /// Then N can be anything from zero to `most`.
    bool isGuess() const { return inexact >= Inexact::Unindexed && drift == 0 && most > 0; }
};

/// Shares out the doubt that drift casts on many changes.
///
/// A document that moved unseen belonged to one key, so it cannot be missing from N of them all: the first changes of
/// all keys together are off by the drift at most, and so are the second changes, and so on. Without that, one partial
/// row image a second would put every change of the hour in doubt by thousands.
class DriftBudget
{
public:
    Margin take(int role, KeyTable::Key key, const Estimate &estimate);

private:
    /// For the first changes of a join's keys, or the second, and so on.
    struct Share
    {
        qint64 driftFrom = std::numeric_limits<qint64>::max();
        qint64 driftTo = std::numeric_limits<qint64>::min();
        Margin taken;
    };

    absl::flat_hash_map<std::pair<int, KeyTable::Key>, quint32> m_changesOfKey;
    absl::flat_hash_map<std::pair<int, quint32>, Share> m_shares; ///< By role, and number of the change.
};

} // namespace joinwatch
