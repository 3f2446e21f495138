#pragma once

#include "app/counting/join_statistics.h"
#include "app/mysql/join_plan.h"
#include "models/causes/cause.h"

#include <span>

namespace joinwatch {

using SteadyClock = std::chrono::steady_clock;

/// A *spelling* is a key as some row holds it. Spellings that MySQL takes for equal, such as 'abc' and 'ABC ', share
/// one *canonical* form. For integers the two are the same.
struct WantedKey
{
    int role;
    Bytes spelling;
    Bytes canonical;
};

/// Asks for the rows of a role that pass its filter and hold one of some keys.
struct WantedRows
{
    int role;
    /// Whose keys are wanted of each row: the role's own for itself, and its foreign key for a child.
    std::vector<int> joins;
    int soughtJoin; ///< The one among them that the spellings belong to.
    std::vector<Bytes> spellings;
};

/// The rows of the first so many of those keys, but for rows with a NULL in a wanted key.
struct FoundRows
{
    struct Key
    {
        std::string spelling;
        std::string canonical; ///< Empty for integers.
    };

    std::vector<bool> isReadable; ///< By key. False where no index finds the rows, or they are too many.
    std::vector<qint32> counts;   ///< Of rows with the same keys.
    std::vector<Key> keys;        ///< For each count, one for each join.
    PreciseTime started;          ///< As for a count of keys.
    bool isInSnapshot = false;
};

/// What one round of queries found.
struct CountedKeys
{
    struct Count
    {
        size_t wanted; ///< Which of the keys asked for.
        qint32 documents;
        PreciseTime started;       ///< It includes every commit that was visible by then.
        bool isInSnapshot = false; ///< It includes exactly the log before `position`.
    };

    std::vector<Count> counts;
    std::vector<std::shared_ptr<const FullPass>> passes; ///< By role, where it was cheaper to count every key.
    std::vector<FoundRows> rows;                         ///< One for each WantedRows, unless all is empty.
    LogPosition position;                                ///< Nothing from here on is included.

    bool isEmpty() const
    {
        return counts.empty() && std::ranges::all_of(rows, [](const auto &found) { return found.isReadable.empty(); });
    }
};

/// All that counting needs of the world besides the log: a server and its clocks, or a model of them in tests.
/// The queries throw only if the connection is lost.
class LookUps
{
public:
    virtual ~LookUps() = default;

    /// By the server's clock.
    virtual PreciseTime now() const = 0;
    virtual SteadyClock::time_point steadyNow() const = 0;
    virtual std::shared_ptr<const JoinPlan> plan() const = 0;
    virtual std::shared_ptr<const JoinStatistics> statistics(int role) const = 0;
    /// Null while a census is yet to count them.
    virtual std::shared_ptr<const CascadeSizes> cascadeSizes() const = 0;

    /// One for each spelling, or none at all.
    virtual std::vector<std::string> canonicalForms(const JoinPlan &plan, int role,
                                                    std::span<const Bytes> spellings) = 0;

    /// False while the server is to be left alone. Counting that is about to end is urgent.
    virtual bool mayCount(bool isUrgent) const = 0;
    /// Answers as much as one short round allows, perhaps nothing. The reader has taken in the log before `read`.
    virtual CountedKeys count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                              std::span<const WantedRows> rows, LogPosition read) = 0;
    /// Why keys are being put off; empty if they are not.
    virtual Cause problem() const = 0;
};

} // namespace joinwatch
